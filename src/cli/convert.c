/* hwgate convert and hwgate draft, which write a native graph. */
#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>

/* Frees the YAML. If that is NULL, the trouble says why. */
static enum hwgate_status deliver(const char *output, char *yaml, char *trouble)
{
    bool is_done;
    if (!yaml) {
        is_done = complain_of(trouble);
    } else if (!output || strcmp(output, "-") == 0) {
        is_done = print_rendered(yaml);
    } else {
        hold_interrupts();
        is_done = hwgate_write_file(output, yaml, strlen(yaml), &trouble) || complain_of(trouble);
        release_interrupts();
        free(yaml);
    }
    return is_done ? HWGATE_PASSED : HWGATE_UNCHECKED;
}

enum hwgate_status run_convert(const struct command_line *line)
{
    char *trouble = NULL;
    char *yaml = hwgate_convert_file(line->operands[0], line->options, &trouble);
    return deliver(line->output, yaml, trouble);
}

enum hwgate_status run_draft(const struct command_line *line)
{
    char *trouble = NULL;
    if (!line->top) {
        complain("draft needs --top; see 'hwgate draft --help'");
        return HWGATE_UNCHECKED;
    }
    cancel_on_interrupt(line->options);
    hold_interrupts();
    char *yaml = hwgate_draft(line->options, &trouble);
    release_interrupts();
    return deliver(line->output, yaml, trouble);
}
