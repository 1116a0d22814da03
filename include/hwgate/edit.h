/* libhwgate: load a graph once, change it and check it again. The conventions are those of
 * hwgate.h. Where a function fails, *trouble, unless that is NULL, says why: a string to free(), or
 * NULL if memory ran out. */
#ifndef HWGATE_EDIT_H
#define HWGATE_EDIT_H

#include "hwgate.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct hwgate_graph hwgate_graph;

/* Each returns NULL if the file cannot be parsed. Faults in a sound file are left to the check. */
HWGATE_API hwgate_graph *hwgate_load_file(const char *path, char **trouble);
HWGATE_API hwgate_graph *hwgate_load_memory(const char *name, const void *data, size_t size,
                                            char **trouble);

/* Free the results of its checks first: they borrow its text. */
HWGATE_API void hwgate_graph_free(hwgate_graph *graph);

/* Sets a Verilog parameter, or a layer's attribute, as if the file said so. The value is YAML, such
 * as 8, INT4 or [2, 2]. Earlier results stay as they are. */
HWGATE_API bool hwgate_graph_set(hwgate_graph *graph, const char *node, const char *parameter,
                                 const char *value, char **trouble);

/* Gives what hwgate_check_file would for the file with the same changes. Findings point at the
 * file as it was loaded. Threads may check one graph at once, while none changes it. */
HWGATE_API hwgate_result *hwgate_check_graph(const hwgate_graph *graph,
                                             const hwgate_options *options);

#ifdef __cplusplus
}
#endif

#endif
