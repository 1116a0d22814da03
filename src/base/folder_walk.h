/* The files below a folder. */
#ifndef HWGATE_BASE_FOLDER_WALK_H
#define HWGATE_BASE_FOLDER_WALK_H

#include "base/arena.h"

struct folder_listing {
    LIST(const char *) files;   /* depth first, by name */
    LIST(const char *) folders; /* the root first */
};

/* Follows links, enters no folder twice, and passes over hidden names. Fails the check if a folder
 * cannot be read. */
struct folder_listing folder_walk(struct arena *arena, const char *root);

#endif
