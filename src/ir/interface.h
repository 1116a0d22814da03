/* What a graph says of a module's outside: the pins of each stream, and its own storage. */
#ifndef HWGATE_IR_INTERFACE_H
#define HWGATE_IR_INTERFACE_H

#include "ir/details.h"

enum pin_role {
    PIN_DATA,
    PIN_EXPONENT, /* of a block format */
    PIN_VALID,
    PIN_READY,
    PIN_LAST,
    PIN_KEEP,
    PIN_USER,
    PIN_ID,
    PIN_DEST,
    PIN_CLOCK,
    PIN_ROLE_COUNT
};

/* "data", "valid" and so on. */
extern const char *const pin_role_names[PIN_ROLE_COUNT];

static inline bool pin_is_sideband(enum pin_role role)
{
    return role >= PIN_LAST && role <= PIN_DEST;
}

enum protocol {
    PROTOCOL_NONE,
    PROTOCOL_AXIS,
    PROTOCOL_AP_FIFO
};

/* How a port meets the outside of its module. */
struct interface {
    struct word storage;
    int64_t fifo_depth; /* beats of buffer on the edge into it */
    struct loc depth_loc;
    bool has_initial_beats;
    int64_t initial_beats; /* that wait on that edge after reset */
    struct loc initial_loc;
    const struct setting *lanes; /* may be NULL */

    enum protocol protocol; /* with one, pins[PIN_DATA] is the prefix of all the pins */
    /* By role, as written: see pin_path. The text is NULL where the graph names no pin, or says
     * 'none'. */
    const struct word *pins;
    bool lacks[PIN_ROLE_COUNT];         /* it says 'none' */
    bool is_active_low[PIN_ROLE_COUNT]; /* it wrote ~ before a valid or a ready, which is dropped */
    /* The parameters of the SystemVerilog interface that the port is. */
    struct settings parameters;
};

/* That of a port of which the graph says nothing. Start any other from it. */
extern const struct interface usual_interface;

enum depth_unit {
    DEPTH_BEATS,
    DEPTH_BYTES,
    DEPTH_ADDRESS_BITS
};

/* The parameter that gives a FIFO module's depth. */
struct depth_parameter {
    struct word name; /* the text is NULL if the graph names none */
    enum depth_unit unit;
};

/* The beats that a FIFO of beats so wide holds when the parameter has this value, or UNKNOWN. */
int64_t depth_in_beats(enum depth_unit unit, int64_t value, int64_t beat_bits);

/* What a node's hardware and an entry of 'modules' can both say of a module. */
struct module_facts {
    struct depth_parameter depth;
    int64_t output_depth; /* beats that it stores for each result, as a registered fork does */
    /* Inputs that belong to no stream. Each is held at an integer, or is "?" if logic drives it. */
    struct settings tied;
};

/* An entry of 'modules'. Nodes have inherited theirs; this is for modules that are no node, such as
 * the FIFOs of a top level. */
struct module_description {
    struct word name;
    bool is_black_box;
    struct module_facts facts;
    const struct interface *input, *output; /* data_in_0 and data_out_0; either may be NULL */
};

#endif
