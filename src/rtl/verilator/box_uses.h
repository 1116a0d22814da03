/* The black boxes below a module, and whether a stream passes through each.
 *
 * It does if the box both depends on a stream's input and has a say in a stream's output. A clock's
 * edge is no such say. Signals are followed whole and by name, which errs towards a yes.
 */
#ifndef HWGATE_RTL_VERILATOR_BOX_USES_H
#define HWGATE_RTL_VERILATOR_BOX_USES_H

#include "rtl/verilator/build.h"

struct box_use {
    const struct black_box *box;
    struct rtl_place place;
    bool has_connections, is_on_stream;
};

struct box_uses {
    struct box_use *items;
    size_t count, capacity;
};

/* stream_ports are the module's ports that belong to its streams. */
struct box_uses find_box_uses(const struct rtl_build *build, const struct netlist *netlist,
                              const struct element *module, struct strings stream_ports);

#endif
