/* hwgate fix and hwgate fold */
#include "cli/cli.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hwgate/fix.h"

static hwgate_result *run_task(const struct command_line *line,
                               hwgate_result *(*task)(const char *, const hwgate_options *))
{
    cancel_on_interrupt(line->options);
    hold_interrupts();
    struct progress_line progress;
    progress_begin(&progress, line->options);
    hwgate_result *result = task(line->operands[0], line->options);
    progress_end(&progress, line->options);
    release_interrupts();
    return result;
}

static bool prints_file(const struct command_line *line)
{
    return line->output && strcmp(line->output, "-") == 0;
}

static bool has_usable_format(const struct command_line *line)
{
    if (line->format != HWGATE_FORMAT_TEXT && line->format != HWGATE_FORMAT_JSON)
        return complain("--format: %s prints text or json only", line->command->name);
    return line->format == HWGATE_FORMAT_TEXT || !prints_file(line) ||
           complain("'-o -' and '--format json' both need standard output");
}

static bool write_output(const char *path, const char *text, size_t size)
{
    if (strcmp(path, "-") == 0) {
        fwrite(text, 1, size, stdout);
        return flush_output();
    }
    char *trouble;
    hold_interrupts();
    bool is_written = hwgate_write_file(path, text, size, &trouble);
    release_interrupts();
    return is_written || complain_of(trouble);
}

/* The report gives way to a file or a diff on standard output. It frees the result. */
static enum hwgate_status finish(const struct command_line *line, hwgate_result *result,
                                 bool is_written, bool has_used_stdout)
{
    enum hwgate_status status = is_written ? hwgate_result_status(result) : HWGATE_UNCHECKED;
    const hwgate_result *results[] = {result};
    if (is_written && has_used_stdout) {
        char *report = hwgate_render(
            results, 1, line->is_verbose ? HWGATE_FORMAT_VERBOSE_TEXT : HWGATE_FORMAT_TEXT);
        fputs(report ? report : "", stderr);
        free(report);
    } else if (is_written && !print_rendered(hwgate_render(results, 1, format_for(line)))) {
        status = HWGATE_UNCHECKED;
    }
    if (hwgate_result_trouble(result))
        complain("%s", hwgate_result_trouble(result));
    hwgate_result_free(result);
    return status;
}

static bool write_in_place(const struct hwgate_repair *repair)
{
    if (!repair->file)
        return complain("--in-place needs --folding on a FINN model; or give -o for a new file");
    return !repair->change_count || write_output(repair->file, repair->text, repair->size);
}

/* The diff holds the user's text as it is, which a terminal must not obey. */
static bool print_diff(const char *diff)
{
    if (!takes_escapes(fileno(stdout)))
        return write_output("-", diff, strlen(diff));
    for (size_t size; *diff; diff += size + (diff[size] != '\0')) {
        size = strcspn(diff, "\n");
        char *raw = strndup(diff, size), *shown = raw ? hwgate_printable(raw) : NULL;
        free(raw);
        if (!print_rendered(shown))
            return false;
        putchar('\n');
    }
    return flush_output();
}

enum hwgate_status run_fix(const struct command_line *line)
{
    const char *changed = line->folding ? line->folding : line->operands[0];
    bool is_usable =
        has_usable_format(line) &&
        (!line->in_place || !line->output || complain("give either -o or --in-place, not both")) &&
        (!line->in_place || strcmp(changed, "-") != 0 ||
         complain("--in-place needs a file, not standard input"));
    if (!is_usable)
        return HWGATE_UNCHECKED;

    hwgate_result *result = run_task(line, hwgate_fix_file);
    const struct hwgate_repair *repair = hwgate_result_repair(result);
    bool prints_diff = !line->output && !line->in_place && line->format == HWGATE_FORMAT_TEXT;
    bool is_written = true;
    if (repair && line->output)
        is_written = write_output(line->output, repair->text, repair->size);
    else if (repair && line->in_place)
        is_written = write_in_place(repair);
    else if (repair && prints_diff)
        is_written = print_diff(repair->diff);
    return finish(line, result, is_written, prints_diff || prints_file(line));
}

enum hwgate_status run_fold(const struct command_line *line)
{
    if (!has_usable_format(line))
        return HWGATE_UNCHECKED;
    hwgate_result *result = run_task(line, hwgate_fold_file);
    const struct hwgate_folding *folding = hwgate_result_folding(result);
    bool writes = line->output && hwgate_result_status(result) == HWGATE_PASSED;
    return finish(line, result,
                  !writes || write_output(line->output, folding->text, strlen(folding->text)),
                  prints_file(line));
}
