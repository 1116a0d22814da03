/* What the checks of FINN's implementation limits share. */
#ifndef HWGATE_DIALECTS_FINN_RULES_LIMITS_H
#define HWGATE_DIALECTS_FINN_RULES_LIMITS_H

#include "dialects/finn/datatype.h"
#include "dialects/finn/release.h"
#include "rules/checker.h"

/* "'fc' has <key> = <value>, but <operator> <lack>" */
struct finding *report_limit(struct checker *c, const struct node *node, const char *key,
                             const char *lack);

/* All the limits, for one layer. */
void check_layer_limits(struct checker *c, const struct node *node);

void check_widths(struct checker *c, const struct node *node); /* widths.c */
void check_window(struct checker *c, const struct node *node); /* window_limits.c */

#endif
