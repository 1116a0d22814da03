/* A file that the build has put into the library, with scripts/embed.sh. */
#ifndef HWGATE_BASE_EMBEDDED_FILE_H
#define HWGATE_BASE_EMBEDDED_FILE_H

#include "base/text.h"

struct embedded_file {
    const char *path; /* below the folder that was embedded */
    struct bytes text;
};

/* `files` ends with a NULL path. That last entry, which has no text, is returned for no match. */
static inline const struct embedded_file *embedded_find(const struct embedded_file *files,
                                                        const char *path)
{
    while (files->path && !str_equal(files->path, path))
        files++;
    return files;
}

#endif
