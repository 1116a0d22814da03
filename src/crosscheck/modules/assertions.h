/* The checks in RTL that a node's parameters must meet. */
#ifndef HWGATE_CROSSCHECK_MODULES_ASSERTIONS_H
#define HWGATE_CROSSCHECK_MODULES_ASSERTIONS_H

#include "crosscheck/modules/comparison.h"

/* The nodes' modules in other forms, which are elaborated only for their checks. */
struct other_forms {
    struct probe_instance **simulated; /* without SYNTHESIS; by the number of the instance */
    struct probe_instance **stubs;     /* with the known limits of a flow's library; by node */
};

/* The probe has been elaborated. */
struct other_forms elaborate_other_forms(struct comparison *c, const struct probe *probe);

/* A stub's checks restate the rules, so once those have spoken it would only repeat them. */
void check_assertions(struct comparison *c, const struct other_forms *forms,
                      const struct node *node, bool has_other_findings);

/* The node may be NULL. */
void list_undecided_check(struct comparison *c, const struct node *node, struct loc loc,
                          const struct failed_check *check);

#endif
