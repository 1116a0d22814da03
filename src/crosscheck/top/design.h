/* An elaborated top level: its instances, and what drives each bit of their pins. */
#ifndef HWGATE_CROSSCHECK_TOP_DESIGN_H
#define HWGATE_CROSSCHECK_TOP_DESIGN_H

#include "crosscheck/modules/comparison.h"
#include "crosscheck/modules/port_names.h"
#include "crosscheck/top/source.h"

#define EMIT_AGAIN "correct the emitter, and emit the top level again"

enum {
    WIRE_BIT_LIMIT = 1 << 20 /* anything wider is a memory, and is not followed bit by bit */
};

enum pin_direction {
    PIN_UNDECLARED, /* of a stand-in that the graph does not describe */
    PIN_READS,
    PIN_DRIVES
};

/* A connection of an instance, or a port of the top level as seen from inside. */
struct pin {
    const char *name;
    struct placed *owner;
    enum pin_direction direction;
    const struct element *place, *wires; /* wires is NULL if it is left open */
    struct layout layout;
    int64_t bits;
    struct finding *finding; /* that says it is wired wrongly */
    size_t visit;
};

struct pins {
    struct pin **items;
    size_t count, capacity;
};

/* An instance in the top level, or the world outside it, which has no name. */
struct placed {
    const char *name, *module_name;
    const struct element *element;
    const struct element *module; /* NULL for a stand-in */
    LIST(struct pin) pins;
    const struct node *node;
    bool is_accounted_for;   /* as a node's, or a helper of one; or reported */
    struct finding *finding; /* after which its sizes are in doubt */
};

enum driver_kind {
    DRIVER_NONE,
    DRIVER_PIN,
    DRIVER_CONSTANT,
    DRIVER_LOGIC,   /* something other than wiring */
    DRIVER_EXCUSED, /* an assignment that is reported as such */
    DRIVER_SEVERAL,
    DRIVER_MISFIT, /* an array of another shape */
    DRIVER_WIRE    /* another wire's bit; never the result of a trace */
};

struct driver {
    enum driver_kind kind;
    int64_t bit; /* of the pin, or among all wires */
    struct pin *pin;
    const struct element *place; /* the last assignment on the way, if there was one */
};

struct top_design {
    struct comparison *c;
    struct arena *arena;
    const struct netlist *netlist;
    struct top_source source;
    struct rtl_file *file;
    struct placed outside; /* holds the top level's own ports */
    LIST(struct placed *) instances;
    struct placed **by_node; /* NULL where a node has no usable instance */
    bool *reported;          /* by node */
    bool has_stale_parameter;

    struct map names; /* the wires and blocks of each scope */
    LIST(struct driver) drivers;
    size_t visit;
};

/* Whether it is an instance, and no node's: a buffer, a memory, or one too many. */
static inline bool placed_is_stranger(const struct placed *placed)
{
    return placed->name && !placed->node;
}

static inline struct placed *driving_stranger(struct driver driver)
{
    return driver.kind == DRIVER_PIN && placed_is_stranger(driver.pin->owner) ? driver.pin->owner
                                                                              : NULL;
}

/* top_instances.c */
void top_find_instances(struct top_design *top, const struct map *nodes);
void top_check_instances(struct top_design *top);
void top_check_extra_instances(struct top_design *top);
struct pin *placed_pin(const struct placed *placed, const char *name);
bool placed_has_pin(const void *placed, const char *name);

/* top_parameters.c */
void top_check_parameters(struct top_design *top, struct placed *placed);

/* The value of an instance's integer parameter, or UNKNOWN. */
int64_t placed_parameter(struct top_design *top, const struct placed *placed, const char *name);

/* top_nets.c */
void top_trace_nets(struct top_design *top);
struct driver top_driver_of(struct top_design *top, const struct pin *pin, int64_t bit);

/* Adds the pins that the logic before a reader depends on. Returns false if there may be more. */
bool top_logic_inputs(struct top_design *top, const struct pin *reader, struct driver logic,
                      struct pins *inputs);

/* top_wiring.c */
void top_check_wiring(struct top_design *top);

/* Reports a finding at a place in the top level. node may be NULL. */
struct finding *top_report(struct top_design *top, enum rule rule, const struct node *node,
                           const struct element *place, const char *format, ...) PRINTF_LIKE(5, 6);
struct loc top_loc(struct top_design *top, const struct element *place);

#endif
