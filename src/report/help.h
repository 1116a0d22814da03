/* What the rule table says of each rule, for people. */
#ifndef HWGATE_REPORT_HELP_H
#define HWGATE_REPORT_HELP_H

#include "base/text.h"
#include "diag/rule.h"

void help_explain(struct text *out, enum rule which, bool has_color);

/* Every rule, in Markdown. */
void help_manual(struct text *out);

#endif
