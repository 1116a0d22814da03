/* The legal foldings of each layer, and what each pair of them costs on an edge. */
#ifndef HWGATE_DIALECTS_FINN_FOLD_CHOICES_H
#define HWGATE_DIALECTS_FINN_FOLD_CHOICES_H

#include "dialects/finn/fold/estimates.h"

enum knob {
    KNOB_PE,
    KNOB_SIMD,
    KNOB_PARALLEL_WINDOW,
    KNOB_COUNT
};

extern const char *const knob_names[KNOB_COUNT];

struct choice {
    int64_t knobs[KNOB_COUNT]; /* UNKNOWN where the layer has none */
    int64_t cycles;            /* per frame; 0 if they are not known */
    struct resources estimate;
    const int64_t *lanes; /* by port, the inputs first */
};

struct unit {
    const struct node *node;
    int64_t stated[KNOB_COUNT]; /* UNKNOWN where it is no count */
    LIST(struct choice) choices;
};

enum {
    NO_LINK = -1 /* in place of a converter's LUTs, for two choices that cannot meet */
};

/* An edge, or the tie of a window to its reader past a FIFO. */
struct link {
    uint32_t from, to; /* units */
    bool is_edge;
    int32_t *luts; /* of its converter, or 0; by the writer's choice and then the reader's */
};

struct design {
    const struct graph *graph;
    LIST(struct unit) units; /* the layers, in the graph's order */
    LIST(struct link) links; /* in the order of their readers */
};

/* The graph must be derived. Edges get converters only if its compiler has still to add them. */
struct design design_of(struct arena *arena, const struct graph *graph);

static inline int32_t link_luts(const struct design *design, const struct link *link,
                                const size_t *chosen)
{
    return link
        ->luts[chosen[link->from] * design->units.items[link->to].choices.count + chosen[link->to]];
}

void layer_set_count(struct arena *arena, struct node *node, const char *name, int64_t count);

#endif
