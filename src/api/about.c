/* What the library can say of itself. */
#include "diag/rule.h"
#include "hwgate/hwgate.h"

const char *hwgate_version(void)
{
    return HWGATE_VERSION;
}

size_t hwgate_rule_count(void)
{
    return RULE_COUNT;
}

const char *hwgate_rule_name(size_t index)
{
    return index < RULE_COUNT ? rule_info((enum rule)index)->name : NULL;
}

const char *hwgate_rule_summary(size_t index)
{
    return index < RULE_COUNT ? rule_info((enum rule)index)->summary : NULL;
}

enum hwgate_severity hwgate_rule_severity(size_t index)
{
    return index < RULE_COUNT ? (enum hwgate_severity)rule_info((enum rule)index)->severity
                              : HWGATE_NOTE;
}
