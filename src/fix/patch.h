/* Changing values in a document, and nothing else of its text.
 *
 * A change names a value by its path, so it means one use of whatever an anchor shares. An anchor
 * takes the changes at its own place. An alias that must then differ from it gets an override, such
 * as {<<: *word, precision: [8, 3]}, and one that must not is left as it is. */
#ifndef HWGATE_FIX_PATCH_H
#define HWGATE_FIX_PATCH_H

#include "fix/document.h"

enum {
    LONGEST_PATH = 12
};

struct change {
    const char *path[LONGEST_PATH]; /* keys, and indices in decimal. Missing keys are added */
    size_t length;
    const char *value; /* a word, a number, or a list of numbers in brackets */
};

struct changes {
    struct change *items;
    size_t count, capacity;
};

struct splice {
    struct loc start, end;
    const char *text;
};

struct splices {
    struct splice *items;
    size_t count, capacity;
};

/* Adds the splices that make the changes, none of whose paths may lead through another's end. */
void patch_changes(struct arena *arena, struct document *document, struct changes changes,
                   struct splices *splices);

/* Replaces a value or a key as it is written, and so for every alias of it too. */
struct splice patch_span(struct arena *arena, const struct document *document,
                         const struct span *span, const char *value);

/* Sorts the splices, and leaves out one that overlaps another. */
void splices_settle(struct splices *splices);

struct bytes splices_apply(struct arena *arena, struct document *document, struct splices splices);

/* The value on one line, in YAML's flow style. */
const char *span_text(struct arena *arena, const struct span *span);

#endif
