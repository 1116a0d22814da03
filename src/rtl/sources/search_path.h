/* Verilator's search for a file: a listed one, an include, or a module's. */
#ifndef HWGATE_RTL_SOURCES_SEARCH_PATH_H
#define HWGATE_RTL_SOURCES_SEARCH_PATH_H

#include "base/inputs.h"
#include "base/text.h"

struct strings {
    const char **items;
    size_t count, capacity;
};

/* The working folder comes after the folders, and these extensions after none, ".v" and ".sv". */
struct search_path {
    struct strings folders;    /* from -y, -I and +incdir+ alike, in their order */
    struct strings extensions; /* from +libext+ */
};

/* The first file that the name leads to, or NULL. A file that appears in a place which was tried
 * before would change the answer, so those places are noted in `tried` unless that is NULL. */
const char *search_path_find(struct arena *arena, const struct search_path *path, const char *name,
                             struct inputs *tried);

/* Adds each name by which a search may have come to this file. */
void search_path_names_of(struct arena *arena, const struct search_path *path, const char *file,
                          struct strings *names);

#endif
