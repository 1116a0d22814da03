/* hwgate convert */
#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>

static bool convert(const struct command_line *line)
{
    const char *input = line->operands[0], *output = line->output;
    bool prints = !output || strcmp(output, "-") == 0;
    char *trouble;
    char *yaml = hwgate_convert_file(input, line->options, &trouble);
    if (!yaml)
        return complain_of(trouble);
    if (prints)
        return print_rendered(yaml);
    hold_interrupts();
    bool is_written = hwgate_write_file(output, yaml, strlen(yaml), &trouble);
    release_interrupts();
    free(yaml);
    return is_written || complain_of(trouble);
}

enum hwgate_status run_convert(const struct command_line *line)
{
    return convert(line) ? HWGATE_PASSED : HWGATE_UNCHECKED;
}
