/* The files that $readmemh and $readmemb read. */
#ifndef HWGATE_RTL_SOURCES_MEMORY_FILE_H
#define HWGATE_RTL_SOURCES_MEMORY_FILE_H

#include "rtl/sources/sources.h"

struct memory_file {
    const char *path;
    int64_t words;
    const char *digest; /* of its content, for the key of a simulation */
};

/* Seeks it where tools do: from the working folder, beside the RTL that reads it, and by its name
 * among the sources. Notes what that rests on. Returns NULL if it is nowhere. */
const struct memory_file *memory_file_find(struct rtl_sources *sources, const char *name,
                                           const char *reader, struct inputs *inputs);

#endif
