/* Which instances are the blocks that streams run between, and which of those are buffers. */
#ifndef HWGATE_RTL_NETLIST_BLOCKS_H
#define HWGATE_RTL_NETLIST_BLOCKS_H

#include "rtl/netlist/streams.h"

/* Sets is_block on each instance that is neither within a block nor a sub-block, which is one that
 * only wires blocks together. The instances that have it set already stay blocks, and all those
 * above them are sub-blocks. Returns the streams of each block and of the top level, by id. */
struct stream_ends *find_blocks(struct hierarchy *hierarchy);

/* By its own name, its module's, or its pins'. */
bool is_named_like_buffer(const struct instance *instance);

/* Whether the two ends are as wide, and the data is handed on unchanged. Needs the module's body.
 */
bool passes_data_on(struct hierarchy *hierarchy, const struct stream_end *in,
                    const struct stream_end *out);

/* Beats. Either may be UNKNOWN. */
struct buffer_depth {
    int64_t likely; /* by a parameter named like a depth, read in the light of its memories */
    int64_t most;   /* that its memories and registers could hold */
    int64_t words;  /* of its memories; 0 if it has none that is known */
};

struct buffer_depth buffer_depth_of(struct hierarchy *hierarchy, const struct stream_end *in,
                                    const struct stream_end *out);

/* The value of a parameter, if that is a count. Otherwise UNKNOWN. */
int64_t instance_count(const struct hierarchy *hierarchy, const struct instance *instance,
                       const char *parameter);

#endif
