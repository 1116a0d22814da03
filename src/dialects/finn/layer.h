/* The layers that FINN generates, as rows of layers.def. A layer's attributes are its node's
 * hardware parameters. */
#ifndef HWGATE_DIALECTS_FINN_LAYER_H
#define HWGATE_DIALECTS_FINN_LAYER_H

#include "ir/report.h"

enum layer_kind {
#define LAYER(kind, ...) LAYER_##kind,
#include "dialects/finn/layers.def"
#undef LAYER
    LAYER_COUNT
};

enum {
    WEIGHTS = 1, /* among the inputs of a matrix or vector unit */
    UNIT_THRESHOLDS = 2,
    SHALLOWEST_FIFO = 2,
    DEEPEST_VIVADO_FIFO = 32768,
    WIDEST_HLS_INTEGER = 8191,
    USUAL_DMA_WIDTH = 32 /* the streamWidth of an IODMA that states none */
};

struct finn_layer {
    enum layer_kind kind;
    const char *op;
    const char *names, *old_names; /* these and the attributes are separated by spaces */
    const char *attributes, *hls_attributes, *rtl_attributes;
};

/* How a layer is built. */
enum layer_form {
    FORM_UNDECIDED, /* it is not yet specialised */
    FORM_OLD_HLS,   /* v0.9 or earlier */
    FORM_HLS,
    FORM_RTL
};

/* What a node's hardware.layer points at. */
struct layer_record {
    const struct finn_layer *layer;
    enum layer_form form;
};

/* Marks a FIFO to which a folding file gave depth 0, so that a converted graph still says so. */
#define FOLDED_AWAY "folded_away"

const struct finn_layer *finn_layer_of_kind(enum layer_kind kind);

/* NULL if the operator is no layer. */
const struct finn_layer *finn_layer_named(const char *op_type);

enum layer_form finn_form_named(const struct finn_layer *layer, const char *op_type);

/* NULL if the node is no layer. */
static inline const struct finn_layer *layer_of(const struct node *node)
{
    const struct layer_record *record = node->hardware.layer;
    return record ? record->layer : NULL;
}

static inline enum layer_form layer_form(const struct node *node)
{
    const struct layer_record *record = node->hardware.layer;
    return record ? record->form : FORM_UNDECIDED;
}

static inline bool layer_is(const struct node *node, enum layer_kind kind)
{
    return layer_of(node) && layer_of(node)->kind == kind;
}

static inline bool layer_has_weights(const struct node *node)
{
    return layer_is(node, LAYER_MVAU) || layer_is(node, LAYER_VVAU);
}

/* FIFOs and width converters, which FINN adds by itself. */
static inline bool layer_is_plumbing(const struct node *node)
{
    return layer_is(node, LAYER_FIFO) || layer_is(node, LAYER_CONVERTER);
}

/* The attribute, or NULL if it is absent or was reported. */
const struct setting *layer_setting(const struct node *node, const char *name);
int64_t layer_integer(const struct node *node, const char *name, int64_t fallback);
const char *layer_word(const struct node *node, const char *name, const char *fallback);

/* Of kind FORMAT_UNKNOWN if the attribute is absent or names no type. */
struct format layer_type(struct arena *arena, const struct node *node, const char *name);

/* The height (0) or width (1) in a pair or in the number for a square, or UNKNOWN. */
int64_t layer_axis(const struct node *node, const char *name, int axis);

/* The product of a list's items, or the number itself. UNKNOWN if there is neither. */
int64_t layer_product(const struct node *node, const char *name);

/* Where the attribute is set, or else the node. */
struct loc layer_loc(const struct node *node, const char *name);

/* Whether a folding file has set the attribute. */
static inline bool layer_was_folded(const struct node *node, const char *name)
{
    return layer_loc(node, name).file != 0;
}

/* Whether step_hw_codegen has given it a folder. */
static inline bool layer_has_code(const struct node *node)
{
    return *layer_word(node, "code_gen_dir_ipgen", "");
}

/* Whether its weights or thresholds arrive on a stream, and are not compiled in. */
bool layer_streams_weights(const struct node *node);

/* Whether that stream comes from a memory of its own, which FINN fills from memblock.dat. */
bool layer_has_memory(const struct node *node);

/* By node, the key of its entry in a folding file; NULL for a node that is no layer. */
const char *const *finn_folding_keys(struct arena *arena, const struct graph *graph);

#endif
