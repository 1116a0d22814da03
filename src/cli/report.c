/* hwgate report */
#include "cli/cli.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "hwgate/picture.h"

/* -1 if the name's ending is none of them. */
static int format_of(const char *path)
{
    static const char *const endings[] = {[HWGATE_PICTURE_DOT] = ".dot",
                                          [HWGATE_PICTURE_SVG] = ".svg",
                                          [HWGATE_PICTURE_HTML] = ".html",
                                          NULL};
    const char *ending = strrchr(path, '.');
    for (int format = 0; ending && endings[format]; format++)
        if (strcasecmp(ending, endings[format]) == 0)
            return format;
    return -1;
}

static enum hwgate_status write_picture(const struct command_line *line,
                                        const struct checked *checked)
{
    if (hwgate_result_has_read(checked->results[0], line->output)) {
        complain("%s: is an input of the check; write to another file", line->output);
        return HWGATE_UNCHECKED;
    }
    char *trouble;
    enum hwgate_picture_format format = (enum hwgate_picture_format)format_of(line->output);
    char *picture = hwgate_draw(checked->results[0], format, line->options, &trouble);
    bool is_written =
        picture && hwgate_write_file(line->output, picture, strlen(picture), &trouble);
    free(picture);
    if (!is_written)
        complain_of(trouble);
    return is_written ? checked->status : HWGATE_UNCHECKED;
}

static bool accepts_output(const struct command_line *line)
{
    if (!line->output)
        return complain("report needs -o FILE, ending in .html, .svg or .dot");
    if (format_of(line->output) < 0)
        return complain("-o: '%s' must end in .html, .svg or .dot", line->output);
    return true;
}

enum hwgate_status run_report(const struct command_line *line)
{
    return accepts_output(line) ? check_and_print(line, write_picture) : HWGATE_UNCHECKED;
}
