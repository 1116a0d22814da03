/* Which pins of a module carry one of a node's streams. */
#ifndef HWGATE_CROSSCHECK_MODULES_PINS_H
#define HWGATE_CROSSCHECK_MODULES_PINS_H

#include "ir/graph.h"
#include "ir/pin_path.h"
#include "rtl/netlist/types.h"

/* An elaborated module, or a black box of which only some names are known. */
struct module_view {
    const struct netlist *netlist;
    const struct element *module; /* NULL for a black box */
    /* An instance of it, whose connections lead to the interfaces at its ports. May be NULL. */
    const struct element *instance;

    /* If set, gives the "iface" element at an interface port, in place of that search. */
    const struct element *(*interface_at)(const void *context, const char *port);
    bool (*has_port)(const void *context, const char *port); /* for a black box */
    const void *context;
};

enum pin_state {
    PIN_ABSENT, /* the stream has no such pin, and all else is zero */
    PIN_FOUND,
    PIN_NO_PORT,   /* the module lacks the port */
    PIN_NO_MEMBER, /* the interface, its modport or the structure lacks the member */
    PIN_NO_SLICE,  /* the select is out of range, runs the wrong way, or is needed and not there */
    PIN_NO_INTERFACE /* the port is an interface, and which one is not known */
};

struct stream_pin {
    enum pin_state state;
    bool is_stated; /* the graph names this very pin */
    bool is_active_low;

    /* For member tdata, bits 7 to 0, of the second interface of an array: */
    const char *text;   /* "m[1].tdata[7:0]", as Verilog spells it */
    const char *signal; /* "m[1].tdata": the variable that it is a part of */
    const char *port;   /* "m" */
    const char *member; /* "tdata"; NULL unless the port is an interface */
    int64_t element;    /* 1; UNKNOWN unless the port is an array of interfaces */

    /* In a black box the next three are NULL, and the part is known only for a stated slice. */
    const struct element *declaration; /* of the module's port */
    const struct element *variable;    /* the same, or the interface's member */
    const char *direction; /* "input", "output" or "inout"; NULL for a member with no modport */
    bool is_slice;         /* it is less than the whole signal */
    struct part part;      /* part.offset is its lowest bit in the signal */
};

static inline int64_t pin_bits(const struct stream_pin *pin)
{
    return pin->state == PIN_FOUND ? layout_bits(pin->part.layout) : UNKNOWN;
}

/* Data, valid and ready are PIN_ABSENT only where the graph says 'none'. The others are unless the
 * graph names them or they are found: sidebands under AXI-Stream, and the clock by its name. */
struct stream_pins {
    struct stream_pin of[PIN_ROLE_COUNT];
    bool pads_to_bytes; /* it is AXI-Stream, whose data may have spare bits at the top */
};

struct stream_pins stream_pins_of(struct arena *arena, const struct module_view *view,
                                  const struct port *port);

/* The same for one side of a module that is no node, from its entry in 'modules'. */
struct stream_pins buffer_pins_of(struct arena *arena, const struct module_view *view,
                                  const struct interface *interface, bool is_output);

/* Only the data, which is quicker. */
struct stream_pins stream_data_of(struct arena *arena, const struct module_view *view,
                                  const struct port *port);

/* The names that an interface's data is sought under, in either case. Ended by NULL. */
extern const char *const data_member_names[];

/* The prefix of an AXI-Stream port for which the graph names none. */
static inline const char *axis_prefix(bool is_output)
{
    return is_output ? "m_axis" : "s_axis";
}

/* What AXI-Stream pads so many bits to. */
static inline int64_t whole_bytes(int64_t bits)
{
    return count_add(bits, -bits & 7);
}

/* pin_lookup.c */

/* The pin at a path. Its names for messages are left NULL until pin_name is called. */
struct stream_pin pin_find(const struct module_view *view, const struct pin_path *path);
void pin_name(struct arena *arena, struct stream_pin *pin, const struct pin_path *path);

/* Whether the path ended at a whole interface, which is no pin. */
static inline bool pin_is_interface(const struct stream_pin *pin)
{
    return pin->state == PIN_NO_MEMBER && !pin->variable && !pin->member;
}

/* The "iface" element at an interface port, or NULL. */
const struct element *interface_at_port(const struct module_view *view, const char *port);

#endif
