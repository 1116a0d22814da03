/* Several files in one input. Each follows a line "=== NAME"; an input that does not start with
 * such a line is one file, the graph. */
#ifndef HWGATE_FUZZ_BUNDLE_H
#define HWGATE_FUZZ_BUNDLE_H

#include "base/text.h"

#define GRAPH_PART "graph"
#define SAVED_MODEL_PART                                                                           \
    "model_arch.json" /* with this, the parts are the members of an .fml file */

enum {
    MAX_PARTS = 64,
    PART_NAME_SIZE = 96
};

struct part {
    char name[PART_NAME_SIZE]; /* a relative path that does not climb */
    struct bytes content;      /* within the input, so not NUL-terminated */
};

struct bundle {
    struct part items[MAX_PARTS];
    size_t count;
};

void bundle_split(struct bundle *bundle, struct bytes input);

/* NULL if there is none. */
const struct part *bundle_find(const struct bundle *bundle, const char *name);

/* As a gzipped tar. A mutation of the packed bytes would only fail their checksum. */
struct bytes bundle_archived(struct arena *arena, const struct bundle *bundle);

#endif
