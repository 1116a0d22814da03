/* hwgate fifo and hwgate sim */
#include "cli/cli.h"

static enum hwgate_status run_flow_task(const struct command_line *line, unsigned tasks)
{
    if (line->format != HWGATE_FORMAT_TEXT && line->format != HWGATE_FORMAT_JSON) {
        complain("--format: %s prints text or json only", line->command->name);
        return HWGATE_UNCHECKED;
    }
    hwgate_options_flow(line->options, tasks);
    hwgate_options_stubs(line->options, false);
    return check_and_print(line, NULL);
}

enum hwgate_status run_fifo(const struct command_line *line)
{
    return run_flow_task(line, HWGATE_FIND_DEADLOCKS | HWGATE_SIZE_FIFOS);
}

enum hwgate_status run_sim(const struct command_line *line)
{
    return run_flow_task(line, HWGATE_SIMULATE);
}
