#include "diag/rule.h"

#include "base/text.h"

static const struct rule_info rules[RULE_COUNT] = {
#define RULE(id, name, severity, passes, ...) {name, SEVERITY_##severity, passes, __VA_ARGS__},
#include "diag/rules.def"
#undef RULE
};

const struct rule_info *rule_info(enum rule rule)
{
    return &rules[rule];
}

enum rule rule_named(const char *name)
{
    size_t rule = 0;
    while (rule < RULE_COUNT && !str_equal(rules[rule].name, name))
        rule++;
    return (enum rule)rule;
}

const char *rule_refusal(struct arena *arena, const char *name)
{
    /* Failing a typo, part of a name is a better guess than a short name that is nothing like. */
    struct nearest any = {.word = name}, longer = {.word = name};
    for (size_t rule = 0; rule < RULE_COUNT; rule++) {
        nearest_offer(&any, rules[rule].name);
        if (strstr(rules[rule].name, name))
            nearest_offer(&longer, rules[rule].name);
    }
    return str_format(arena, "unknown rule '%s'; the nearest is '%s', and 'hwgate rules' lists all",
                      name, nearest_typo(&any) || !longer.best ? any.best : longer.best);
}
