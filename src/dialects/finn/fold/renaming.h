/* FINN names a layer by its place among those of its operator, in order of distance from the input.
 * It applies a folding file, inserts converters, names the layers again and applies the file again.
 * Converters change distances, so two layers on parallel arms can take each other's entries. */
#ifndef HWGATE_DIALECTS_FINN_FOLD_RENAMING_H
#define HWGATE_DIALECTS_FINN_FOLD_RENAMING_H

#include "dialects/finn/fold/choices.h"

/* One unit would get the entry of another. */
struct clash {
    uint32_t unit, other;
};

struct clashes {
    struct clash *items;
    size_t count, capacity;
};

/* Each unit that gets another's entry. Without `chosen`, that is before converters are inserted. */
struct clashes entries_taken(struct arena *arena, const struct design *design,
                             const size_t *chosen);

/* Those of them that are folded differently. */
struct clashes find_clashes(struct arena *arena, const struct design *design, const size_t *chosen);

#endif
