/* Holding values against FINN's types: what ranges.c and thresholds.c share. */
#ifndef HWGATE_DIALECTS_FINN_RULES_VALUE_CHECKS_H
#define HWGATE_DIALECTS_FINN_RULES_VALUE_CHECKS_H

#include "dialects/finn/constants.h"
#include "dialects/finn/datatype.h"
#include "dialects/finn/release.h"
#include "rules/checker.h"

/* Where the model stands to step_minimize_bit_width, which follows the folding. */
enum sizing {
    SIZING_TO_COME,
    SIZING_UNKNOWN, /* no layer tells */
    SIZING_DONE
};

/* One of a layer's constant inputs. */
struct stored {
    size_t input;
    const char *noun;
    bool is_rounded_up; /* by a step that may be still to come, so it may have fractions */
};

const char *type_holding(struct checker *c, struct range range);

/* Unknown if a rule has doubted the port's format. */
struct format trusted_format(const struct checker *c, const struct port *port);
struct range trusted_range(const struct checker *c, const struct port *port);

/* Each returns the finding, or NULL if the values fit the type or are listed as unchecked. */
struct finding *report_misfit(struct checker *c, const struct node *node, struct stored stored,
                              const char *key, const struct format *type);
struct finding *check_holds(struct checker *c, const struct node *node, const char *noun,
                            struct range range, const char *key, const struct format *type);
struct finding *check_output_holds(struct checker *c, const struct node *node, const char *noun,
                                   struct range range);

/* Returns false if the stored tensor does not fit the type, and that holds off further checks. */
bool check_stored(struct checker *c, const struct node *node, struct stored stored, const char *key,
                  const struct format *type);

void soften_for_sizing(struct finding *finding);

/* thresholds.c */
void check_thresholding(struct checker *c, const struct node *node, enum sizing sizing);
void check_unit_thresholds(struct checker *c, const struct node *node, enum sizing sizing,
                           const struct format *accumulator, struct range sums);

#endif
