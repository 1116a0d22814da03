/* hls4ml's layers. docs/hls4ml.md lists the parameters that they have. */
#ifndef HWGATE_DIALECTS_HLS4ML_LAYER_H
#define HWGATE_DIALECTS_HLS4ML_LAYER_H

#include "flow/model/access.h"
#include "ir/arithmetic.h"
#include "ir/report.h"

enum hls_kind {
    HLS_UNKNOWN,
    HLS_INPUT,
    HLS_ALIAS, /* another name for its operand's array or stream */
    HLS_DENSE,
    HLS_CONVOLUTION,
    HLS_DEPTHWISE,
    HLS_POOL,
    HLS_GLOBAL_POOL,
    HLS_PADDING,
    HLS_ACTIVATION,
    HLS_SOFTMAX,
    HLS_NORMALISATION,
    HLS_MERGE,
    HLS_CONCATENATE,
    HLS_CLONE,
    HLS_REPACK,
    HLS_TRANSPOSE,
    HLS_RESIZE,
    HLS_CROP,
    HLS_BROADCAST
};

/* The settings of the whole model, which its first node carries. */
struct hls_project {
    const char *backend;
    bool is_known, is_vitis; /* of the backend */
    bool has_streams;
};

struct hls_project hls_project_of(const struct graph *graph);

/* Once for each file. */
void hls_identify_layers(struct findings *findings, struct model *model);

enum hls_kind hls_kind_of(const struct node *node);

static inline bool hls_multiplies(const struct node *node)
{
    enum hls_kind kind = hls_kind_of(node);
    return kind == HLS_DENSE || kind == HLS_CONVOLUTION || kind == HLS_DEPTHWISE;
}

/* May be NULL. */
const struct setting *hls_setting(const struct node *node, const char *name);
struct loc hls_loc(const struct node *node, const char *name);

/* The fallback if it is absent. UNKNOWN if it is no integer from 0 to INT32_MAX. */
int64_t hls_count(const struct node *node, const char *name, int64_t fallback);
const char *hls_word(const struct node *node, const char *name); /* "" if it is absent */
bool hls_word_is(const struct node *node, const char *name, const char *upper_case_words);
double hls_real(const struct node *node, const char *name, double fallback);

/* Of a parameter that is one value, or a list with one for each result. May be NULL. */
const struct value *hls_value_for(const struct port *output, const char *name);

/* Of a convolution or a pool. The margin is its own padding. */
struct image_window hls_window(const struct node *node);

/* The inputs of each of its sums, and the number of sums. */
int64_t hls_terms(const struct node *node);
int64_t hls_outputs(const struct node *node);

/* The pixels of an image, down or across. A sequence is one line. */
int64_t hls_side(const struct port *port, enum image_axis axis);

/* "config['LayerName']['fc1']['ReuseFactor']" */
const char *hls_config_key(struct arena *arena, const struct node *node, const char *key);

#endif
