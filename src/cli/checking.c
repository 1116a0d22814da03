/* What the subcommands that read graphs have in common. */
#include "cli/cli.h"

#include <stdlib.h>

enum hwgate_format format_for(const struct command_line *line)
{
    if (line->format != HWGATE_FORMAT_TEXT)
        return line->format;
    if (wants_color(line->color))
        return line->is_verbose ? HWGATE_FORMAT_VERBOSE_COLOR_TEXT : HWGATE_FORMAT_COLOR_TEXT;
    return line->is_verbose ? HWGATE_FORMAT_VERBOSE_TEXT : HWGATE_FORMAT_TEXT;
}

static bool print_results(const struct command_line *line, struct checked *checked)
{
    enum hwgate_format format = format_for(line);
    bool is_printed = print_rendered(hwgate_render(checked->results, checked->count, format));
    for (size_t i = 0; i < checked->count; i++) {
        const hwgate_result *result = checked->results[i];
        if (hwgate_result_trouble(result))
            complain("%s", hwgate_result_trouble(result));
        if (hwgate_result_status(result) > checked->status)
            checked->status = hwgate_result_status(result);
    }
    return is_printed;
}

enum hwgate_status check_and_print(const struct command_line *line,
                                   enum hwgate_status (*finish)(const struct command_line *line,
                                                                const struct checked *checked))
{
    size_t count = line->operand_count ? line->operand_count : 1;
    hwgate_result **results = calloc(count, sizeof(hwgate_result *));
    if (!results) {
        complain("out of memory");
        return HWGATE_UNCHECKED;
    }
    cancel_on_interrupt(line->options);
    hold_interrupts();
    struct progress_line progress;
    progress_begin(&progress, line->options);
    if (line->operand_count)
        hwgate_check_files(line->operands, count, line->options, results);
    else
        results[0] = hwgate_check_top(line->options);
    progress_end(&progress, line->options);
    release_interrupts();

    struct checked checked = {(const hwgate_result *const *)results, count};
    enum hwgate_status status = print_results(line, &checked) ? checked.status : HWGATE_UNCHECKED;
    if (finish && status == checked.status) {
        hold_interrupts();
        status = finish(line, &checked);
        release_interrupts();
    }
    for (size_t i = 0; i < count; i++)
        hwgate_result_free(results[i]);
    free((void *)results);
    return status;
}
