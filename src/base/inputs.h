/* The files and folders that a verdict rests on. */
#ifndef HWGATE_BASE_INPUTS_H
#define HWGATE_BASE_INPUTS_H

#include <sys/stat.h>

#include "base/map.h"

struct input {
    const char *path;
    bool is_folder; /* what counts is which files it holds */
    struct timespec modified;
};

/* Start one as {.paths = {.arena = arena}}. */
struct inputs {
    struct map paths;
    LIST(struct input) list;
    bool is_incomplete; /* it also rests on something that is no file, such as a variable */
};

/* Call it before reading, so that a change during the check shows. Returns false, and notes
 * nothing, unless the path is that of a plain file or a folder. */
bool inputs_note(struct inputs *inputs, const char *path);

/* For a file that was looked for in vain: notes the folder where it would appear. */
void inputs_note_absent(struct inputs *inputs, const char *path);

void inputs_add_all(struct inputs *inputs, const struct inputs *others);

#endif
