/* The graphs that are checked together. */
#include <stdlib.h>

#include "api/check.h"

static void check_graphs(const char *const *names, const struct bytes *content, size_t count,
                         const hwgate_options *options, hwgate_result **results)
{
    static const hwgate_options defaults;
    options = options ? options : &defaults;
    size_t waiver_count = options->policy.waivers.list.count;
    bool *marks = calloc(2 * waiver_count + 1, sizeof *marks), in_trouble = false;
    struct waiver_record record = {marks, marks ? marks + waiver_count : NULL};
    for (size_t i = 0; i < count; i++) {
        struct check_request request = {options,
                                        names[i],
                                        content,
                                        {.policy = &options->policy, .record = &record},
                                        i + 1 == count && !in_trouble};
        results[i] = marks ? check_graph(&request) : NULL;
        in_trouble |= hwgate_result_status(results[i]) == HWGATE_UNCHECKED;
    }
    free(marks);
}

void hwgate_check_files(const char *const *paths, size_t count, const hwgate_options *options,
                        hwgate_result **results)
{
    check_graphs(paths, NULL, count, options, results);
}

hwgate_result *hwgate_check_file(const char *path, const hwgate_options *options)
{
    hwgate_result *result;
    check_graphs(&path, NULL, 1, options, &result);
    return result;
}

hwgate_result *hwgate_check_memory(const char *name, const void *data, size_t size,
                                   const hwgate_options *options)
{
    hwgate_result *result;
    name = name ? name : "<memory>";
    check_graphs(&name, &(struct bytes){data, size}, 1, options, &result);
    return result;
}
