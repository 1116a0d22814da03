/* hwgate check */
#include "cli/cli.h"

enum hwgate_status run_check(const struct command_line *line)
{
    return check_operands(line, NULL);
}
