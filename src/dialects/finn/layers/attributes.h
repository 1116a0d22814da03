/* Reading a FINN layer's attributes. A missing or bad one is reported once, and comes back as
 * unknown, as does whatever is computed from it. */
#ifndef HWGATE_DIALECTS_FINN_LAYERS_ATTRIBUTES_H
#define HWGATE_DIALECTS_FINN_LAYERS_ATTRIBUTES_H

#include "dialects/finn/datatype.h"
#include "dialects/finn/neighbours.h"
#include "dialects/finn/release.h"
#include "ir/doubts.h"

struct layer_reader {
    struct arena *arena;
    struct findings *findings;
    struct doubts *doubts;
    const struct graph *graph;
    struct node *node;
};

#define LAYER_REPORT(r, rule, loc, ...)                                                            \
    node_report((r)->findings, rule, (r)->node, loc, __VA_ARGS__)

struct dims {
    int64_t at[MAX_RANK];
    uint32_t rank;
    bool is_unknown;
};

struct plane {
    int64_t height, width;
};

/* A format, and the attribute that gives it. */
struct typed {
    struct format format;
    const char *key;
};

/* NULL if it is absent or was reported. */
const struct setting *attribute_required(struct layer_reader *r, const char *name);

/* Of 1 or more. */
int64_t attribute_count(struct layer_reader *r, const char *name);

/* Of least or more. */
int64_t attribute_count_or(struct layer_reader *r, const char *name, int64_t least,
                           int64_t fallback);

/* A list of counts of least or more, or one count. */
struct dims attribute_dims(struct layer_reader *r, const char *name, int64_t least);

/* numInputVectors, which is [1] if absent. */
struct dims attribute_vectors(struct layer_reader *r);

/* [H, W], or the one number that older releases write for a square. */
struct plane attribute_plane(struct layer_reader *r, const char *name);

struct typed attribute_type(struct layer_reader *r, const char *name);
struct typed attribute_type_at(struct layer_reader *r, const char *name, size_t index);

/* PE or SIMD, which must divide the size that is called size_name. */
struct lanes attribute_folding(struct layer_reader *r, const char *name, int64_t size,
                               const char *size_name);

/* What an attribute that chooses among a few values must be, or NULL if this value will do. */
const char *attribute_expects(struct arena *arena, const struct node *node, enum release release,
                              const char *name, const struct value *value);

/* Checks the attributes that choose among a few values. */
void attributes_check_choices(struct layer_reader *r);

/* Of those that early releases do without, if the release is known to be a later one. */
void attributes_check_presence(struct layer_reader *r);

void attribute_report_invalid(struct layer_reader *r, const struct setting *setting,
                              const char *expected);

/* Makes an attribute that was reported unknown. */
static inline void attribute_reject(struct layer_reader *r, const struct setting *setting)
{
    settings_find(&r->node->hardware.parameters, setting->name)->rejected = true;
}

static inline bool attribute_is_given(const struct layer_reader *r, const char *name)
{
    return settings_find(&r->node->hardware.parameters, name) != NULL;
}

struct dims dims_with(struct dims dims, int64_t size);
int64_t dims_last(const struct dims *dims);
int64_t dims_count(const struct dims *dims);

#endif
