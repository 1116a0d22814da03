/* Where the signals of a module are read and written, in a netlist that has the modules whole. */
#ifndef HWGATE_RTL_NETLIST_REFERENCES_H
#define HWGATE_RTL_NETLIST_REFERENCES_H

#include "rtl/netlist/types.h"

/* An index, filled as modules are asked about. Set the netlist to the one that they are in. */
struct references {
    struct arena *arena;
    const struct netlist *netlist;
    struct map modules;
};

static inline struct references references_new(struct arena *arena)
{
    return (struct references){arena, .modules = {.arena = arena}};
}

/* A variable, or a member of an interface. The elements of an array count as one. */
struct signal {
    const struct element *module;
    const char *name, *member; /* the latter may be NULL */
};

struct signal_driver {
    bool is_driven;     /* or may be: it is an argument of a task, or a pin of unknown direction */
    struct signal copy; /* what its only driver copies whole; the module is NULL if there is none */
};

struct signal_driver signal_driver(struct references *references, struct signal signal);

/* The variable with no driver that the signal is, or is a plain copy of; or NULL. Moves the
 * signal there. */
const struct element *signal_undriven_source(struct references *references, struct signal *signal);

/* A signal, or a select of it, as the whole of a pin's connection or of an assignment's value. */
struct signal_use {
    const struct element *statement; /* the pin or the assignment */
    const struct element *reference;
    const struct element *expression; /* as written, before Verilator made it fit */
    const struct element *other_end;  /* the instance's port, or the target. May be NULL */
};

struct signal_uses {
    struct signal_use *items;
    size_t count, capacity;
};

/* Those of the signal, and of each that is a plain copy of it or that it is one of, at any depth.
 */
struct signal_uses signal_uses_through_wires(struct references *references, struct signal signal);

#endif
