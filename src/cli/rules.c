/* hwgate rules */
#include "cli/cli.h"

#include <stdio.h>

enum hwgate_status run_rules(const struct command_line *line)
{
    static const char *const severities[] = {"note", "warning", "error"};
    (void)line;
    for (size_t i = 0; i < hwgate_rule_count(); i++)
        printf("%-24s %-8s %s\n", hwgate_rule_name(i), severities[hwgate_rule_severity(i)],
               hwgate_rule_summary(i));
    return HWGATE_PASSED;
}
