/* Places in the files that a check has read. */
#ifndef HWGATE_DIAG_SOURCE_H
#define HWGATE_DIAG_SOURCE_H

#include "base/text.h"

/* Zeroed, it is the graph's file as a whole. */
struct loc {
    uint32_t line, column; /* from 1, in characters; 0 where there are none */
    uint16_t width;        /* characters to underline */
    uint16_t file;
};

struct source {
    const char *name;
    struct bytes text;   /* UTF-8; empty for a binary file */
    bool unicode_breaks; /* YAML also ends a line at a lone CR, U+0085, U+2028 and U+2029 */
    LIST(uint32_t) line_starts;
};

struct sources {
    struct arena *arena;
    LIST(struct source *) files;
};

/* Returns the file's number. The text is borrowed. */
uint16_t sources_add(struct sources *sources, const char *name, struct bytes text);
struct source *sources_file(const struct sources *sources, uint16_t file);

/* The last that was added under this name, or NULL. */
const struct source *sources_named(const struct sources *sources, const char *name);

/* The line that loc is on, without its end; NULL data if there is none. */
struct bytes sources_line(struct sources *sources, struct loc loc);

/* Fails the check with the file, the place and the cause. */
_Noreturn void source_refuse(struct guard *guard, const struct source *source, struct loc loc,
                             const char *format, ...) PRINTF_LIKE(4, 5);

#endif
