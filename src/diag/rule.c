#include "diag/rule.h"

static const struct rule_info rules[RULE_COUNT] = {
#define RULE(id, name, severity, passes, summary) {name, SEVERITY_##severity, passes, summary},
#include "diag/rules.def"
#undef RULE
};

const struct rule_info *rule_info(enum rule rule)
{
    return &rules[rule];
}
