/* Decoding the files in which FINN stores a layer's constants, and comparing their values. */
#ifndef HWGATE_DIALECTS_FINN_GENERATED_MEMORY_FILES_H
#define HWGATE_DIALECTS_FINN_GENERATED_MEMORY_FILES_H

#include "dialects/finn/generated/code.h"

enum {
    MOST_LOOPS = 4
};

/* The order in which a file has a tensor's values: nested loops over the flat index, outermost
 * first. Within a word, the values run from the low bits up. */
struct layout {
    int64_t start;
    struct {
        int64_t count, stride; /* a count of 0 ends them */
    } loops[MOST_LOOPS];
    int64_t per_word;
};

struct constant {
    const char *noun;
    struct reals values; /* a NAN is padding, which may hold anything */
    struct format type;
};

/* A hexadecimal word on each line. With is_halved each word is two lines, the low digits first. */
void compare_hex_lines(struct code *code, const char *name, const struct constant *constant,
                       const struct layout *layout, bool is_halved);

/* The C++ initialiser that starts at text, whose items are numbers, or words as "0x..". */
void compare_initialiser(struct code *code, const char *name, const char *text,
                         const struct constant *constant, const struct layout *layout);

#endif
