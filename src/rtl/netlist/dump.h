/* Reading Verilator's dumps as streams: XML or JSON. */
#ifndef HWGATE_RTL_NETLIST_DUMP_H
#define HWGATE_RTL_NETLIST_DUMP_H

#include "rtl/netlist/netlist.h"

/* Each adds to the netlist, and returns NULL or what is wrong with the dump. */
const char *netlist_read_xml(struct netlist *netlist, const char *top, struct bytes dump);
const char *netlist_read_json(struct netlist *netlist, const char *top, struct bytes dump,
                              struct bytes metadata);

/* What the two readers share: it takes the dump's elements, and keeps those that matter. */
struct netlist_builder {
    struct netlist *netlist;
    const char *top;
    struct element *current;
    size_t skipped_depth;
    size_t kept_depth;            /* within an element that is kept whole */
    struct element *before_block; /* the sibling before that element */
    bool block_may_stop;
};

/* Whether an element of this kind could be kept. If not, its fields need not be gathered. */
bool builder_may_keep(const struct netlist_builder *builder, const char *kind);

/* Opens an element; NULL opens one that is not kept. */
void builder_open(struct netlist_builder *builder, const struct element *model);
void builder_close(struct netlist_builder *builder);

#endif
