/* What the checks of a top level share, and how they report. */
#ifndef HWGATE_CROSSCHECK_TOP_CONTEXT_H
#define HWGATE_CROSSCHECK_TOP_CONTEXT_H

#include "crosscheck/modules/comparison.h"
#include "crosscheck/top/top_level.h"
#include "rtl/netlist/trace.h"

#define CORRECT_THE_TOP "correct the top level, or the emitter that writes it"

/* What is known of an instance. */
struct block {
    const struct node *node;
    struct stream_ends ends;
    struct clocking clocking;
    bool is_on_a_stream; /* as a node, a buffer, or an end of some link */
    bool has_wrong_clock;
    struct finding *finding; /* after which its sizes and wires are in doubt */
};

/* The wires from one end straight to the next. */
struct hop {
    const struct top_link *link;
    struct stream_end *writer, *reader;
};

struct top_context {
    struct comparison *c;
    struct arena *arena;
    struct hierarchy *hierarchy;
    struct top_level *level;
    bool is_draft;

    struct block *blocks; /* by instance id */
    bool *is_reported;    /* by node id: an error about its wires stands */
    bool has_stale_parameter;
    struct map stages;       /* the modules of the nodes that do more than copy */
    struct map port_ends;    /* by port */
    struct map stated_wires; /* by end and role; for WIRE_COUNT, the end itself is stated */
    struct map checked_ends; /* those of some link */
    struct map miswired;     /* the finding on each pin that is crossed with another */
    struct map resets;       /* the level at which each source of a reset is active */
    LIST(struct hop) hops;
};

static inline struct block *block_of(const struct top_context *top, const struct instance *instance)
{
    return &top->blocks[instance->id];
}

static inline bool is_outer(const struct stream_end *end)
{
    return !end->owner->parent;
}

/* Whether the user has said that the stream is there. If not, what may be meant is no error. */
static inline bool link_is_stated(const struct top_context *top, const struct top_link *link)
{
    return link->input && !top->is_draft;
}

/* The entry for an address, and a number beside it. */
struct map_entry *entry_for(struct map *map, const void *address, int64_t number);

struct loc loc_in_top(const struct comparison *c, const struct rtl_file *top,
                      struct rtl_place place);
struct loc top_loc(const struct top_context *top, const struct element *place);

/* Reports a finding at a place in the top level. node may be NULL. */
struct finding *top_report(struct top_context *top, enum rule rule, const struct node *node,
                           const struct element *place, const char *format, ...) PRINTF_LIKE(5, 6);

/* Names the nodes at both ends, and points at the edge in the graph. */
struct finding *link_report(struct top_context *top, const struct top_link *link, enum rule rule,
                            const struct element *place, const char *format, ...) PRINTF_LIKE(5, 6);
void link_involve(struct top_context *top, const struct top_link *link, struct finding *finding);

/* Lists the link's wiring as unchecked, which for a stated link is an error by default. */
struct finding *link_unfollowed(struct top_context *top, const struct top_link *link,
                                const struct element *place, const char *format, ...)
    PRINTF_LIKE(4, 5);

/* Says that a bit of a pin has this source, and should come from `wanted`. Pins that have taken
 * each other's wires get one finding; `right`, which may be NULL, is the pin that was wanted. */
struct finding *report_source(struct top_context *top, const struct top_link *link,
                              struct slice pin, struct source_bit source, const struct net *right,
                              const char *wanted);

/* Reports it if the logic before a pin reads a net that nothing drives. Otherwise NULL. */
struct finding *check_logic_is_driven(struct top_context *top, struct slice pin);

/* "gain_inst.m_axis_tvalid", with an index for one bit of several. */
const char *pin_text(struct arena *arena, struct slice pin);
const char *net_text(struct arena *arena, struct net *net);

/* "'gain_inst'", or "the top level". */
const char *instance_text(struct arena *arena, const struct instance *instance);

#endif
