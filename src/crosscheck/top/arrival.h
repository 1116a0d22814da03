/* Following data or a sideband, bit by bit, from the reader through each buffer to the writer. */
#ifndef HWGATE_CROSSCHECK_TOP_ARRIVAL_H
#define HWGATE_CROSSCHECK_TOP_ARRIVAL_H

#include "crosscheck/top/context.h"

/* How far some bits of the reader could be followed. */
struct arrival {
    struct slice pin; /* the last that they were read at: the reader's, or a buffer's */
    struct source_bit source;
    const struct stream_end *expected; /* the end that should drive that pin */
    int64_t length;
    bool is_resized, is_reversed;
    bool is_dropped; /* by the buffer that is expected, whose output is a constant */
};

enum dependence {
    DEPENDS_NOT,
    DEPENDS_AT_ONCE,
    DEPENDS_LATER, /* only by way of a register */
    DEPENDS_PERHAPS
};

static inline int64_t bits_left(struct slice wire, int64_t bit)
{
    return wire.low + wire.bits - bit;
}

/* The role of the end's wire that has the source, other than the handshake; or WIRE_COUNT. */
enum wire_role role_in(const struct stream_end *end, struct source_bit source);

/* From this bit of the reader's wire. */
struct arrival follow_bits(struct top_context *top, const struct top_link *link,
                           enum wire_role role, int64_t offset);

/* Whether they come from this wire of the writer, through every buffer. */
bool arrives(const struct top_link *link, const struct arrival *arrival, struct slice from);

/* Whether the block has no output but handshakes and single flags. */
bool has_no_payload(const struct stream_end *end);

/* The ends whose data the link carries. A fork or a join with no data pins stands for those that
 * feed it. */
struct stream_ends carriers_of(struct top_context *top, struct stream_end *writer);

/* Of the logic that the bits were followed to. */
enum dependence dependence_on(struct top_context *top, const struct arrival *arrival,
                              struct slice wanted);

const struct element *arrival_place(const struct arrival *arrival);

/* The bits should have come from `from`. Returns the finding or the unchecked entry. */
struct finding *report_arrival(struct top_context *top, const struct top_link *link,
                               const struct arrival *arrival, enum wire_role role,
                               struct slice from);

#endif
