/* A file that the build has put into the library, with scripts/embed.sh. */
#ifndef HWGATE_BASE_EMBEDDED_FILE_H
#define HWGATE_BASE_EMBEDDED_FILE_H

#include "base/text.h"

struct embedded_file {
    const char *path; /* below the folder that was embedded */
    struct bytes text;
};

#endif
