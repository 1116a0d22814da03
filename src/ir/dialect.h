/* All that the rest of hwgate may know of a flow. Each folder of dialects/ fills in one of these.
 */
#ifndef HWGATE_IR_DIALECT_H
#define HWGATE_IR_DIALECT_H

#include "ir/range.h"

struct finding;
struct format;
struct graph;
struct number_type;
struct model;
struct node;
struct findings;
struct run;
struct family;
struct folding_request;
struct folding_plan;
struct inputs;

enum module_trait {
    MODULE_LANE_BY_LANE = 1 << 0,    /* all of its streams have the same lanes */
    MODULE_COPIES = 1 << 1,          /* its output is its input, whatever the node's operator */
    MODULE_STREAMS_SCALARS = 1 << 2, /* it has a port even for an operand that is a number */
    MODULE_TAKES_BITS = 1 << 3,    /* a frame is one beat of single bits, whatever the types say */
    MODULE_IGNORES_WEIGHT = 1 << 4 /* it has ports for a weight that it does not read */
};

/* A module of a flow's own library. */
struct library_module {
    const char *name;
    unsigned traits;
};

/* A convention that ties the names of a module's parameters and pins to its node's ports. */
struct naming {
    /* Sets the port, meaning and index of a parameter from its name. */
    void (*bind)(const struct node *node, struct setting *parameter);
    const char *(*port_name)(const struct port *port); /* gives NULL where it has no say */
    /* The parameter that the emitter sets from entry 0 or 1 of a port's precision. May be NULL. */
    const char *(*implied_parameter)(struct arena *arena, const struct port *port, int entry);
};

/* How a flow turns a graph into Verilog, where that bears on a rule that holds in every flow. */
struct emitter {
    bool generates_modules;  /* one for each node, so it derives no wires' names from theirs */
    bool needs_toolchain;    /* on every node that has a module */
    bool suffixes_names;     /* it never uses a node's name bare */
    bool copies_inputs;      /* each reader of a graph's input gets a top-level port of its own */
    bool leaves_ready_open;  /* it ties off no output that nothing reads */
    bool quantises_operands; /* its software quantises a float on the way into a node */
    bool has_no_scalars;     /* even before it has hardware, a tensor has an axis */
    bool names_nothing_after_nodes; /* in Verilog */
    const char *fork_advice;        /* how to get a fork after a node */
    /* If it streams stored tensors from memories of its own: what it adds to <node>_<arg> to name
     * the memory's instance, and its modules. The list ends with NULL. */
    const char *memory_instance;
    const char *const *memory_modules;
    /* The wires that it declares as <node>_<wire> besides, ended by NULL. May be or give NULL. */
    const char *const *(*control_wires)(const struct node *node);

    /* In the flow's own terms. Each may be NULL. */
    struct range (*values_of)(const struct format *format); /* where all types are integers */
    const char *(*type_text)(struct arena *arena, const struct number_type *type);
    /* Gives the finding the edit that sets one of the node's types, and returns it in words. */
    const char *(*advise_type)(struct finding *finding, const struct node *node,
                               const struct number_type *type);
    /* It ends "deepen the edge by 2 beats". */
    const char *(*depth_advice)(struct arena *arena, const struct port *input, int64_t depth);
};

/* Any function may be NULL. They are called in this order. */
struct dialect {
    const char *name;                 /* as the value of 'flow' */
    const char *const *hardware_keys; /* that it writes under 'hardware' for its own use */
    struct emitter emitter;

    /* For a node in an ONNX file: its operator in the table, "" for hardware with none, and NULL
     * if it is not this flow's hardware. */
    const char *(*onnx_hardware)(const char *domain, const char *op_type, const char *backend);
    /* Whether a file that names no flow is this one's. */
    bool (*recognises)(const struct model *model);
    /* Once for each file that is loaded: what no edit can change, such as which layer a node is. */
    void (*identify)(struct findings *findings, struct model *model);
    void (*apply_folding)(struct findings *findings, struct model *model, const char *name,
                          struct bytes text);
    /* For its library's modules and its parameters' names, which a graph of any flow may use. */
    void (*derive_modules)(const struct run *run, struct graph *graph);
    void (*derive)(const struct run *run, struct model *model);
    /* After the rules, if the flow generates its modules' code. `moved_to` is NULL, or the folder
     * that the code has moved to. Returns the number of nodes that were held against theirs. */
    size_t (*check_generated)(const struct run *run, const struct model *model,
                              const char *moved_to, struct inputs *inputs);

    /* For fix and fold, on a derived model; see ir/folding.h. It has both of these or neither. */
    struct folding_plan (*fold)(struct arena *arena, const struct model *model,
                                const struct folding_request *request);
    const char *const *(*folding_keys)(struct arena *arena, const struct graph *graph);

    const struct family *rules; /* ended by one with no function. May be NULL */
};

/* Ended by NULL. */
typedef const struct dialect *const *dialect_table;

#endif
