/* The probe: a module with one instance for each distinct module and parameter set. Only ports
 * that are interfaces are connected. */
#ifndef HWGATE_CROSSCHECK_MODULES_PROBE_H
#define HWGATE_CROSSCHECK_MODULES_PROBE_H

#include "crosscheck/modules/header.h"
#include "crosscheck/modules/pins.h"
#include "ir/doubts.h"
#include "rtl/netlist/assertions.h"
#include "rtl/sources/selection.h"
#include "rtl/verilator/messages.h"

#define PROBE_MODULE "hwgate_probe"
#define PROBE_FILE "<probe>"

/* A parameter; or an interface port, whose literal is the interface with its own parameters. */
struct probe_parameter {
    const char *name, *literal;
    bool is_derived;               /* from a precision, as the 2023 emitter does; may be absent */
    const struct message *refusal; /* why Verilator would not take it */
    const char *array_type, *array_ranges; /* of a list */
    bool by_localparam; /* Verilator sizes a pattern by the array's default length, not its real one
                         */
    /* A list for a packed array, until the width of its items is known. */
    const struct value *packed_list;
    int64_t elements; /* of an array of interfaces; else 0 */
    bool is_recounted;
    bool has_made_up_type; /* the interface's data is a vector in place of a type parameter */
    const char *with_default_type; /* the literal to try if the module wants fields; or NULL */
};

struct probe_instance {
    size_t number;
    const struct node *node; /* the first of those that it stands for */
    struct rtl_file *file;   /* that defines the module */
    const struct header *header;
    LIST(struct probe_parameter) parameters, interfaces;
    struct choices choices; /* among rival definitions of it and of those below it */

    /* What became of it. */
    const struct netlist *netlist;
    const struct element *cell;   /* the instance itself, in the probe */
    const struct element *module; /* NULL if it did not elaborate */
    const struct message *error;  /* why not, or a failed $error */
    bool is_untried;              /* the error is that of several others of its module */
    struct initial_effects effects;
    struct messages warnings;   /* of the run that it was in, which other instances shared */
    const char *sources_digest; /* of that run */
    bool has_only_ports;
    bool has_black_box, box_may_set_timing; /* below it */
    bool depends_on_synthesis;              /* a simulation may see other checks in it */
    bool fails_in_simulation;
};

struct probe_instances {
    struct probe_instance **items;
    size_t count, capacity;
};

struct probe {
    struct arena *arena;
    const struct doubts *doubts;
    struct map by_signature;
    struct headers headers;
    enum netlist_extent extent;
    struct probe_instances instances;
};

/* The instance that stands for this node, added if it is the first of its kind. */
struct probe_instance *probe_instance_for(struct probe *probe, const struct node *node,
                                          struct rtl_file *file);

/* Adds a copy of another probe's instance, to be elaborated afresh. */
struct probe_instance *probe_add_copy(struct probe *probe, const struct probe_instance *original);

static inline struct module_view probe_view(const struct probe_instance *instance)
{
    return (struct module_view){instance->netlist, instance->module, instance->cell};
}

/* What a line of the probe belongs to. Both are NULL for the lines around the instances. */
struct probe_line {
    struct probe_instance *instance;
    struct probe_parameter *parameter;
};

struct probe_text {
    struct bytes text;
    LIST(struct probe_line) lines; /* from line 1 */
};

struct probe_text probe_write(struct arena *arena, const struct probe_instances *instances);

/* For a test bench: declares the instance's interfaces, and opens the instance up to its last
 * connection of one. Returns whether there is such a connection. The caller adds its own and ");".
 */
bool probe_open_instance(struct text *text, struct probe_instance *instance);

/* What that calls the interface at a port. */
const char *probe_interface_name(struct arena *arena, const struct probe_instance *instance,
                                 const struct probe_parameter *interface);

/* interfaces.c */

/* Fills instance->interfaces. Each has the parameters that the graph states for it, and is as wide
 * as its stream. */
void gather_interfaces(struct arena *arena, struct probe *probe, struct probe_instance *instance);

#endif
