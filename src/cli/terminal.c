/* Standard output and standard error. */
#include "cli/cli.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static char first_complaint[1024];
static bool has_rendered;

bool complain(const char *format, ...)
{
    char *message;
    va_list args;
    va_start(args, format);
    if (vasprintf(&message, format, args) < 0)
        message = NULL;
    va_end(args);
    char *printable = message ? hwgate_printable(message) : NULL;
    fprintf(stderr, "hwgate: %s\n", printable ? printable : "out of memory");
    if (!*first_complaint)
        snprintf(first_complaint, sizeof first_complaint, "%s",
                 message ? message : "out of memory");
    free(printable);
    free(message);
    return false;
}

bool complain_of(char *trouble)
{
    complain("%s", trouble ? trouble : "out of memory");
    free(trouble);
    return false;
}

bool flush_output(void)
{
    if (fflush(stdout) == 0 && !ferror(stdout))
        return true;
    complain("cannot write the output: %s", strerror(errno));
    clearerr(stdout);
    return false;
}

bool print_rendered(char *text)
{
    if (!text)
        return complain("out of memory");
    has_rendered = true;
    fputs(text, stdout);
    free(text);
    return flush_output();
}

void print_refusal(const struct command_line *line)
{
    if (has_rendered || line->format != HWGATE_FORMAT_JSON)
        return;
    hwgate_result *result =
        hwgate_result_of_trouble(line->operand_count ? line->operands[0] : "", first_complaint);
    print_rendered(hwgate_render((const hwgate_result *[]){result}, 1, line->format));
    hwgate_result_free(result);
}

bool takes_escapes(int descriptor)
{
    const char *terminal = getenv("TERM");
    return isatty(descriptor) && !(terminal && strcmp(terminal, "dumb") == 0);
}

bool wants_color(enum color_choice choice)
{
    const char *refusal = getenv("NO_COLOR");
    if (choice != COLOR_AUTO)
        return choice == COLOR_ALWAYS;
    return !(refusal && *refusal) && takes_escapes(STDOUT_FILENO);
}
