/* Changes that keep a file readable. Changed bytes alone would seldom get past the parser. */
#ifndef HWGATE_FUZZ_MUTATION_H
#define HWGATE_FUZZ_MUTATION_H

#include <stdint.h>

#include "base/text.h"

struct mutation {
    char *input;
    size_t size, capacity;
    size_t start, end;  /* the part of the input to change */
    struct bytes donor; /* where to take material from: that part, or one of another input */
    unsigned seed;
};

/* From 0 to count - 1; 0 if count is. */
size_t pick(struct mutation *m, size_t count);

/* Small, or at the edge of some integer type. */
int64_t pick_number(struct mutation *m);

/* From the dictionary. */
struct bytes pick_word(struct mutation *m);

/* The replacement may lie in the input. Returns false, and changes nothing, if there is no room. */
bool replace(struct mutation *m, size_t at, size_t size, struct bytes replacement);

void mutate_text(struct mutation *m);
void mutate_protobuf(struct mutation *m);
void mutate_flatbuffer(struct mutation *m);

#endif
