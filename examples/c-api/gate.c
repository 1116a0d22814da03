/* gate GRAPH: checks a graph through libhwgate, and exits as hwgate does. */
#include <hwgate/hwgate.h>
#include <stdio.h>
#include <stdlib.h>

/* Messages quote the graph's own names, which may hold anything. */
static void print_line(FILE *stream, const char *heading, const char *message)
{
    char *printable = hwgate_printable(message);
    fprintf(stream, "%s: %s\n", heading, printable ? printable : "out of memory");
    free(printable);
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("usage: gate GRAPH\n", stderr);
        return HWGATE_UNCHECKED;
    }
    hwgate_result *result = hwgate_check_file(argv[1], NULL);

    const struct hwgate_finding *finding;
    for (size_t i = 0; (finding = hwgate_result_finding(result, i)); i++)
        print_line(stdout, finding->rule, finding->message);

    enum hwgate_status status = hwgate_result_status(result);
    const struct hwgate_summary *summary = hwgate_result_summary(result);
    if (status == HWGATE_UNCHECKED)
        print_line(stderr, "gate", hwgate_result_trouble(result));
    else
        printf("%zu errors; %zu of %zu nodes held against RTL\n", summary->errors,
               summary->rtl_checked, summary->nodes);

    hwgate_result_free(result);
    return (int)status;
}
