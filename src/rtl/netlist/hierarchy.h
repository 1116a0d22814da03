/* A whole design as data: every instance at any depth, its nets, and what drives each of their
 * bits.
 *
 * A pin is a net with a direction. An input is driven by its connection, which is read in the
 * instance above, and an output drives the nets of its connection. A port that is a SystemVerilog
 * interface is one pin for each member, such as "m_axis[1].tvalid".
 */
#ifndef HWGATE_RTL_NETLIST_HIERARCHY_H
#define HWGATE_RTL_NETLIST_HIERARCHY_H

#include "base/arith.h"
#include "rtl/netlist/types.h"
#include "rtl/netlist/values.h"

/* The value of a procedural loop's variable in one of its turns. */
struct loop_turn {
    const char *variable;
    uint64_t value;
    const struct loop_turn *outer;
};

/* A bit of a net, or of an expression as one instance reads it. */
struct operand {
    struct net *net;
    int64_t bit;
    const struct element *expression; /* if there is no net */
    struct instance *scope;
    const struct loop_turn *turn;
};

enum drive_kind {
    DRIVE_WIRE,       /* it always holds */
    DRIVE_LOGIC,      /* under a condition, or at an index that varies */
    DRIVE_REGISTER,   /* on a clock's edge */
    DRIVE_MISFIT,     /* from an array of another shape */
    DRIVE_UNDIRECTED, /* from a black box's pin, which may as well read the net */
    DRIVE_DEFAULT,    /* an initial value, which counts only where nothing else drives */
    DRIVE_UNREADABLE  /* by a statement that Verilator refused, or by a task */
};

/* One assignment or connection to neighbouring bits of a net. */
struct drive {
    enum drive_kind kind;
    int64_t low, length;
    struct operand from; /* of the lowest of them */
    /* It writes one word of so many bits, at an index that varies. UNKNOWN if not even that much is
     * known of which bit goes where, and else 0. */
    int64_t word;
    const struct element *place, *target;
    const struct element *procedure; /* the always block, if it is in one */
    int64_t reach;                   /* the end of this drive or of an earlier one, if further */
};

enum direction {
    DIRECTION_NONE, /* it is no pin */
    DIRECTION_IN,
    DIRECTION_OUT,
    DIRECTION_UNKNOWN
};

struct bit_range {
    int64_t low, end;
};

struct net {
    const char *name;
    struct instance *owner;
    const struct element *declaration; /* for a black box's pin, its connection */
    const struct element *type;
    struct layout layout;
    int64_t bits;              /* UNKNOWN for a type that is not bits */
    LIST(struct drive) drives; /* by their lowest bit */

    enum direction direction;
    bool is_guess;                    /* its direction is, for a pin of a black box */
    const struct element *connection; /* where to point at for a pin */
    const struct element *wires;      /* what it is connected to; NULL if it is left open */
    bool is_member;                   /* of an interface */

    bool is_local; /* to a function or a task, whose assignments are no drives */

    LIST(struct stream_end *) ends; /* that it is a wire of, once they are indexed */
    bool is_live; /* after mark_live_nets: it has a say in an output or in a black box */
    bool is_used; /* of a pin that drives: it has such a say by way of its connection */
    struct {
        size_t walk;
        int64_t low, length;
    } seen;
    /* The last walk of values that came here, and the bits that it took. */
    struct {
        size_t walk;
        LIST(struct bit_range) ranges;
    } data;
};

struct nets {
    struct net **items;
    size_t count, capacity;
};

struct instance {
    size_t id;
    const char *name; /* with the generate blocks around it: stage[1].block */
    const char *path; /* from the top module, for which it is empty */
    const char *module_name;
    struct instance *parent;
    int level;                     /* 0 for the top */
    const struct element *element; /* the top's is its module */
    const struct element *module;  /* NULL for a stand-in */
    int64_t index, copies;         /* in an array of instances, counted from its right */
    LIST(struct instance *) children;
    struct nets pins, nets;               /* the latter has the pins too */
    LIST(const struct element *) clocked; /* its procedures that wait for an edge */

    bool is_interface;
    bool is_black_box; /* its module is not at hand, so a pin is as wide as its connection */
    bool is_opaque;    /* a black box, or a module that declares its ports and does nothing */
    bool has_logic;    /* it or an instance below it does more than wire nets together */
    bool has_state;    /* it or an instance below it has a register, or is opaque */
    bool is_block;     /* for the caller to set: traces and cones end at its pins */
};

struct hierarchy {
    struct arena *arena;
    const struct netlist *netlist;
    struct instance *top;
    LIST(struct instance *) instances; /* each after its parent */
    struct map symbols, layouts, seen;
    size_t walks;
};

enum {
    MOST_INSTANCES = 1 << 18,
    MOST_NETS = 1 << 22,
    MOST_LEVELS = 256
};

/* The instances and their nets, with no drives yet. `boxes` has the names of the modules that were
 * declared empty for want of a source. Fails the check past the limits above. */
struct hierarchy *hierarchy_declare(struct arena *arena, const struct netlist *netlist,
                                    const struct map *boxes);

/* The net that a reference in the instance's module means, or NULL. */
struct net *hierarchy_resolve(const struct hierarchy *hierarchy, const struct instance *scope,
                              const struct element *reference);

/* The function that a call means, if its module declares it. */
const struct element *hierarchy_function(const struct hierarchy *hierarchy,
                                         const struct instance *scope, const struct element *call);

/* For a pin that is a member of an interface: the member that it is connected to, or NULL. */
struct net *hierarchy_outer_member(const struct hierarchy *hierarchy, const struct net *pin);

/* As layout_of, but remembered. */
struct layout hierarchy_layout(struct hierarchy *hierarchy, const struct element *typed);

/* The unpacked array type of a variable or an expression, or NULL. */
const struct element *unpacked_type(const struct netlist *netlist, const struct element *typed);
bool range_descends(const struct element *range);

struct net *instance_pin(const struct hierarchy *hierarchy, const struct instance *instance,
                         const char *name);

/* The "iface" element of the interface at a port, or NULL. */
const struct element *instance_interface(const struct hierarchy *hierarchy,
                                         const struct instance *instance, const char *port);

/* A parameter's variable, whose last child is its value; or NULL. */
const struct element *instance_parameter(const struct hierarchy *hierarchy,
                                         const struct instance *instance, const char *name);

/* Whether Verilator put this selection or extension around its operand to make a width fit. */
bool is_implicit_resize(const struct element *expression);

static inline bool is_reference(const struct element *element)
{
    return element_is(element, "varref") || element_is(element, "varxref");
}

/* Whether what is outside its module drives it. A top level's input does not count. */
static inline bool pin_reads(const struct net *pin)
{
    return pin->direction == (pin->owner->parent ? DIRECTION_IN : DIRECTION_OUT);
}

static inline bool pin_drives(const struct net *pin)
{
    return pin->direction == (pin->owner->parent ? DIRECTION_OUT : DIRECTION_IN);
}

#endif
