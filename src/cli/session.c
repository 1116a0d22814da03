/* hwgate session: one graph, edited and checked again for as long as standard input is open. Each
 * word of a request, and each reply, ends with a NUL. */
#include "cli/cli.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "hwgate/edit.h"

enum {
    LONGEST_REQUEST = 4 /* set NODE PARAMETER VALUE */
};

struct request {
    char *words[LONGEST_REQUEST];
    size_t room[LONGEST_REQUEST];
};

static bool read_word(struct request *request, size_t index)
{
    ssize_t size = getdelim(&request->words[index], &request->room[index], '\0', stdin);
    return size > 0 && request->words[index][size - 1] == '\0';
}

/* It frees the text. */
static bool reply(char *text)
{
    if (!text)
        return complain("out of memory");
    fwrite(text, 1, strlen(text) + 1, stdout);
    free(text);
    return flush_output();
}

static bool answer_set(hwgate_graph *graph, struct request *request)
{
    char **words = request->words, *trouble;
    for (size_t i = 1; i < LONGEST_REQUEST; i++)
        if (!read_word(request, i))
            return complain("'set' needs a node, a parameter and a value");
    return reply(hwgate_graph_set(graph, words[1], words[2], words[3], &trouble) ? strdup("")
                                                                                 : trouble);
}

static bool answer_check(const hwgate_graph *graph, const hwgate_options *options)
{
    hold_interrupts();
    hwgate_result *result = hwgate_check_graph(graph, options);
    release_interrupts();
    char *report = hwgate_render((const hwgate_result *[]){result}, 1, HWGATE_FORMAT_JSON);
    hwgate_result_free(result);
    return reply(report);
}

enum hwgate_status run_session(const struct command_line *line)
{
    char *trouble;
    if (strcmp(line->operands[0], "-") == 0) {
        complain("session reads requests from standard input, so the graph must be a file");
        return HWGATE_UNCHECKED;
    }
    hwgate_graph *graph = hwgate_load_file(line->operands[0], &trouble);
    bool is_sound = graph ? reply(strdup("")) : complain_of(trouble);
    cancel_on_interrupt(line->options);
    struct request request = {0};
    while (is_sound && read_word(&request, 0)) {
        if (strcmp(request.words[0], "set") == 0)
            is_sound = answer_set(graph, &request);
        else if (strcmp(request.words[0], "check") == 0)
            is_sound = answer_check(graph, line->options);
        else
            is_sound = complain("unknown request '%s'; use set or check", request.words[0]);
    }
    for (size_t i = 0; i < LONGEST_REQUEST; i++)
        free(request.words[i]);
    hwgate_graph_free(graph);
    return is_sound ? HWGATE_PASSED : HWGATE_UNCHECKED;
}
