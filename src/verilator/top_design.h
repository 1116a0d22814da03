/* An elaborated top level: its instances, and what drives each bit of their pins. */
#ifndef HWGATE_VERILATOR_TOP_DESIGN_H
#define HWGATE_VERILATOR_TOP_DESIGN_H

#include "verilator/comparison.h"
#include "verilator/port_names.h"
#include "verilator/top_source.h"

struct placed;

enum pin_direction {
    PIN_UNDECLARED, /* of a stand-in that the graph does not describe */
    PIN_READS,
    PIN_DRIVES
};

/* A connection of an instance, or a port of the top level as seen from inside. */
struct pin {
    const char *name;
    struct placed *owner; /* NULL for the top level's own */
    enum pin_direction direction;
    const struct element *place, *wires; /* wires is NULL if it is left open */
    int64_t bits;
};

/* An instance in the top level. */
struct placed {
    const char *name, *module_name;
    const struct element *element;
    const struct element *module; /* NULL for a stand-in */
    LIST(struct pin) pins;
    const struct node *node;
    bool is_accounted_for; /* as a node's, a buffer or a memory; or reported */
    struct finding *finding;
};

enum driver_kind {
    DRIVER_NONE,
    DRIVER_PIN,
    DRIVER_CONSTANT,
    DRIVER_LOGIC,   /* something other than wiring */
    DRIVER_EXCUSED, /* an assignment that is reported as such */
    DRIVER_SEVERAL,
    DRIVER_WIRE /* another wire's bit; never the result of a trace */
};

struct driver {
    enum driver_kind kind;
    int64_t bit; /* of the pin, or among all wires */
    const struct pin *pin;
    const struct element *place; /* the last assignment on the way, if there was one */
};

struct top_design {
    struct comparison *c;
    const struct netlist *netlist;
    struct top_source source;
    struct rtl_file *file;
    struct placed outside; /* holds the top level's own ports */
    LIST(struct placed *) instances;
    struct placed **by_node; /* NULL where a node has no usable instance */
    bool *reported;          /* by node */
    bool has_stale_parameter;

    struct map wires; /* the first bit of each variable */
    LIST(struct driver) drivers;
};

/* top_instances.c */
void top_find_instances(struct top_design *top, const struct map *nodes);
void top_check_instances(struct top_design *top);
void top_check_extra_instances(struct top_design *top);
struct pin *placed_pin(const struct placed *placed, const char *name);
bool placed_has_pin(const void *placed, const char *name);

/* top_nets.c */
void top_trace_nets(struct top_design *top);
struct driver top_driver_of(struct top_design *top, const struct pin *pin, int64_t bit);

/* top_wiring.c */
void top_check_wiring(struct top_design *top);

/* Reports a finding at a place in the top level. node may be NULL. */
struct finding *top_report(struct top_design *top, enum rule rule, const struct node *node,
                           const struct element *place, const char *format, ...) PRINTF_LIKE(5, 6);

#endif
