/* hwgate rules and hwgate explain */
#include "cli/cli.h"

#include <stdio.h>

enum hwgate_status run_rules(const struct command_line *line)
{
    static const char *const severities[] = {"note", "warning", "error"};
    if (line->wants_manual)
        return print_rendered(hwgate_rule_manual()) ? HWGATE_PASSED : HWGATE_UNCHECKED;
    for (size_t i = 0; i < hwgate_rule_count(); i++)
        printf("%-25s %-8s %s\n", hwgate_rule_name(i), severities[hwgate_rule_severity(i)],
               hwgate_rule_summary(i));
    return HWGATE_PASSED;
}

enum hwgate_status run_explain(const struct command_line *line)
{
    for (size_t i = 0; i < line->operand_count; i++) {
        char *trouble;
        char *text = hwgate_explain(line->operands[i], wants_color(line->color), &trouble);
        if (text && i > 0)
            putchar('\n');
        if (!(text ? print_rendered(text) : complain_of(trouble)))
            return HWGATE_UNCHECKED;
    }
    return HWGATE_PASSED;
}
