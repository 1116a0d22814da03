/* What the describers of FINN's layers share. Each sets its layer's ports from its attributes. */
#ifndef HWGATE_DIALECTS_FINN_LAYERS_PORTS_H
#define HWGATE_DIALECTS_FINN_LAYERS_PORTS_H

#include "dialects/finn/layers/attributes.h"

/* Each returns the port, or NULL if the node has none at that position. */
struct port *set_input(struct layer_reader *r, size_t index, struct dims dims, struct lanes lanes,
                       struct typed type);
struct port *set_output(struct layer_reader *r, size_t index, struct dims dims, struct lanes lanes,
                        struct typed type);

/* Reports a node with other counts than these, either of which may be UNKNOWN. */
void expect_ports(struct layer_reader *r, int64_t inputs, int64_t outputs, const char *because);

/* Returns size, or UNKNOWN after reporting that the stored tensor at that input has another size on
 * that axis. name is the attribute that size comes from. */
int64_t size_as_stored(struct layer_reader *r, const char *name, int64_t size, size_t input,
                       uint32_t axis);

/* Returns false after reporting that the stored tensor at that input has another rank. */
bool expect_stored_rank(struct layer_reader *r, size_t input, uint32_t rank, const char *layout);

/* A format that follows from the attributes, and is not one of them. */
struct typed computed_type(const struct layer_reader *r, struct format format);

struct dims image_dims(int64_t batch, struct plane plane, int64_t channels);

/* The type that FINN gives a sum: the first to hold its lowest value, or if unsigned its highest.
 */
struct format type_of_sum(const struct layer_reader *r, struct range sum);

/* Each reports two types that differ in that way, and makes both unknown. */
void expect_same_type(struct layer_reader *r, struct typed *a, struct typed *b);
void expect_same_sign(struct layer_reader *r, struct typed *a, struct typed *b);

/* Lanes that follow from an attribute other than PE or SIMD. */
struct lanes lanes_by(const struct layer_reader *r, const char *name, int64_t count);

/* Lanes that no attribute can change. */
struct lanes lanes_fixed(const struct layer_reader *r, int64_t count);

/* The lanes times a factor that comes from another attribute. Messages call the product title. */
struct lanes lanes_jointly(const struct layer_reader *r, struct lanes lanes, const char *name,
                           int64_t factor, const char *title);

typedef void layer_describer(struct layer_reader *r);

/* compute.c */
layer_describer describe_mvau, describe_vvau, describe_thresholding, describe_channelwise,
    describe_label_select, describe_lookup, describe_row_norm, describe_shuffle;

/* branch.c */
layer_describer describe_duplicate, describe_add, describe_eltwise, describe_elementwise,
    describe_concat, describe_split;

/* image.c */
layer_describer describe_window, describe_padding, describe_pixel_padding, describe_pool,
    describe_max_pool, describe_global_pool, describe_downsampler, describe_upsampler,
    describe_crop;

/* attention.c */
layer_describer describe_attention, describe_heads, describe_replicate, describe_reshape;

/* transport.c */
layer_describer describe_converter, describe_fifo, describe_dma, describe_last_marker,
    describe_checksum, describe_loop;

#endif
