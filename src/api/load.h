/* Reading a graph's file, for each of the API's entry points. */
#ifndef HWGATE_API_LOAD_H
#define HWGATE_API_LOAD_H

#include "base/memo.h"
#include "hwgate/edit.h"
#include "read/read.h"

/* A graph as its file states it, with the caller's edits. Each check derives a copy. */
struct hwgate_graph {
    struct guard guard;
    struct arena arena;
    const char *name;
    bool is_from_memory;
    struct findings findings; /* of reading */
    struct inputs inputs;
    struct model *model;
    struct memo *memo;
};

/* edit.c. As hwgate_load_memory, or with no content hwgate_load_file. */
hwgate_graph *load_graph(const char *name, const struct bytes *content, char **trouble);

/* What messages call the file. */
const char *name_shown(const char *name, const struct bytes *content);

/* With no content, the name is a path, or "-". `inputs` may be NULL. */
struct model *load_model(struct findings *findings, const char *name, const struct bytes *content,
                         struct inputs *inputs);

#endif
