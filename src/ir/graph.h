/* The graph that every reader produces and every rule looks at. */
#ifndef HWGATE_IR_GRAPH_H
#define HWGATE_IR_GRAPH_H

#include "diag/unchecked.h"
#include "dialects/mase/library.h"
#include "ir/details.h"
#include "ir/op.h"
#include "ir/stream.h"

enum port_role {
    PORT_DATA,      /* an operand by position, or a result */
    PORT_PARAMETER, /* a weight, a bias: a tensor by name */
    PORT_OPTION,    /* a scalar or object that is only dressed as a tensor */
    PORT_LISTED,    /* one of a list of producers, with no tensor of its own */
    PORT_OMITTED    /* an optional operand that is left out */
};

/* How a port meets the outside of its module. */
struct interface {
    struct word storage;
    int64_t fifo_depth; /* beats of buffer on the edge into it */
    struct loc depth_loc;
    struct word data, valid, ready; /* the RTL's names, where they are not the usual ones */
};

/* Of a port whose tensor follows from its node's parameters. The file's own description of that
 * tensor is then a second opinion, and only the element count of the shape is binding. */
struct derivation {
    struct format stated_format;
    struct shape stated_shape;
    const char *format_key; /* the parameter that gives the format; NULL if it is computed */
    bool lanes_from_width;  /* its lanes are a width in bits over the format's */
    bool is_raw; /* it carries bare words: its shape counts beats, and it has no format */
};

/* An arg or a result. An edge is an input with a producer. Here and in a node, what most rules read
 * comes first, to share a cache line. */
struct port {
    uint8_t role;
    bool is_output;
    bool transposed;     /* a weight laid out as [in, out] */
    bool bare;           /* the file gives only its producer */
    bool lanes_rejected; /* its lanes are unknown because they were reported */
    bool unmatchable;    /* a reported fault leaves no port of the RTL to compare it with */
    int16_t index;       /* among the data ports of its side, or -1 */
    struct node *node;
    struct port *producer; /* NULL if there is none, or it was not found */
    struct port *origin;   /* the output that really drives it, past implicit nodes; may be NULL */
    const char *name;
    struct word from;
    struct stream stream;
    struct shape shape;
    struct format format;
    struct derivation *derivation;     /* may be NULL */
    struct details *details;           /* may be NULL; see port_details */
    const struct interface *interface; /* may be NULL */
    uint32_t readers;                  /* of an output: the edges that start here */
    struct loc loc;
};

struct ports {
    struct port *items;
    size_t count;
    const struct map *by_name; /* NULL unless there are many */
};

/* How one of FINN's layers is built. */
enum layer_form {
    FORM_UNDECIDED, /* it is not yet specialised */
    FORM_OLD_HLS,   /* v0.9 or earlier */
    FORM_HLS,
    FORM_RTL
};

/* The schedule that a user's block states. UNKNOWN stands for a figure's default. */
struct stream_schedule {
    int64_t lookahead, holds, cycles;
};

struct hardware {
    bool incomplete; /* a field was unreadable, so what is missing has been reported */
    bool faulted;    /* a parameter was reported, which may be why a check in the RTL fails */
    enum naming naming;
    const struct library_module *library; /* NULL for a module of the user's own */
    const struct finn_layer *layer;       /* one that FINN generates, and so has no module */
    struct settings parameters;
    struct word module, toolchain, instance;
    const struct stream_schedule *stream; /* NULL if it states none */
    struct {
        struct word *items;
        size_t count;
    } files;
    enum layer_form form;
    struct loc loc;
};

#define NO_POSITION UINT32_MAX

struct node {
    uint32_t id;         /* its index in its own graph */
    uint32_t position;   /* among all the nodes of the file, or NO_POSITION if it is none of them */
    bool implicit;       /* only wires, or nothing, in hardware */
    bool software;       /* implicit, but run outside the hardware: no stream passes through */
    bool incomplete;     /* its args or results were unreadable */
    bool misshapen;      /* its shapes were reported, so sizes derived from them are in doubt */
    const struct op *op; /* NULL if unknown */
    struct ports inputs, outputs;
    struct word name; /* the text is empty if it has none */
    struct hardware hardware;
    const char *label;  /* for messages: the name, or else the position */
    const char *handle; /* what a native file's edges call it, if not by its name; may be NULL */
    struct word op_name;
    struct settings attributes;
};

/* Whose emitter will turn the graph into Verilog. */
enum flow {
    FLOW_GENERIC,
    FLOW_MASE,
    FLOW_FINN
};

/* What the compiler has still to add. */
enum stage {
    STAGE_FINISHED,
    STAGE_BEFORE_FIFOS,
    STAGE_BEFORE_CONVERTERS,
    STAGE_BEFORE_FORKS /* operators are still being turned into layers */
};

/* An input or output of a graph. */
struct terminal {
    struct word from, result; /* as the file names it; result.text is NULL for the first */
    struct port *port;        /* NULL if it is not found: a rule reports that, if it is named */
};

struct terminals {
    struct terminal *items;
    size_t count, capacity;
    bool declared; /* else graph_finish lists the placeholders, or the output nodes' args */
    struct loc loc;
};

enum limit {
    LIMIT_VALUES,
    LIMIT_RANK,
    LIMIT_TENSOR_ELEMENTS,
    LIMIT_TOTAL_ELEMENTS,
    LIMIT_FILE_BYTES,
    LIMIT_COUNT
};

/* Their keys in a native file, ended by NULL. */
extern const char *const limit_names[];

/* What the main graph and its subgraphs share. */
struct model {
    LIST(struct graph *) graphs; /* the main one first */
    struct map by_name;
    uint32_t node_count; /* of those with a position */
    size_t file_bytes;
    bool is_stitched; /* its hardware has been put together, so nothing is still to be added */
    struct {
        int64_t most; /* 0 if the file sets none */
        struct loc loc;
    } limits[LIMIT_COUNT];
};

struct graph {
    struct model *model;
    uint32_t index; /* among the model's graphs */
    struct word name;
    struct terminals inputs, outputs;
    struct {
        struct word *items; /* NULL if they are not stated */
        size_t count;
        struct loc loc;
    } output_names;
    enum flow flow;
    enum stage stage;
    bool is_unfolded;  /* no folding has been chosen yet */
    bool has_hardware; /* false for a model with no hardware metadata at all */
    bool unlinked;     /* an edge is missing, and has been reported */
    size_t edge_count;
    LIST(struct node *) nodes;
    struct node *spare_nodes; /* made together, so that a walk reads memory in order */
    size_t spare_count;
};

/* Over the nodes that the graph has when the loop starts. */
#define EACH_NODE(node_, graph_)                                                                   \
    for (struct node * (node_),                                                                    \
         **node_##_at = (graph_)->nodes.items,                                                     \
         **node_##_end = node_##_at ? node_##_at + (graph_)->nodes.count : NULL;                   \
         node_##_at != node_##_end && ((node_) = node_fetch(node_##_at, node_##_end), true);       \
         node_##_at++)
#define EACH_INPUT(port_, node_) EACH (port_, (node_)->inputs)
#define EACH_OUTPUT(port_, node_) EACH (port_, (node_)->outputs)

/* The inputs and then the outputs, which share one array. */
#define EACH_PORT(port_, node_)                                                                    \
    for (struct port * (port_) = (node_)->inputs.items;                                            \
         (port_) && (port_) < (node_)->outputs.items + (node_)->outputs.count; (port_)++)

/* A large graph is far beyond the caches, and each rule walks all of it. */
static inline struct node *node_fetch(struct node *const *at, struct node *const *end)
{
    enum {
        NEAR = 4,
        FAR = 10
    };
    if (end - at > FAR) {
        __builtin_prefetch(at[FAR]);
        __builtin_prefetch(&at[FAR]->outputs);
        __builtin_prefetch(&at[FAR]->hardware.parameters);
        __builtin_prefetch(at[NEAR]->inputs.items);
        __builtin_prefetch(at[NEAR]->outputs.items);
    }
    return *at;
}

/* For a walk that reads most of each node's ports and parameters. */
static inline void graph_fetch_ahead(const struct graph *graph, const struct node *node)
{
    enum {
        AHEAD = 3,
        CACHE_LINE = 64,
        MOST_BYTES = 2048
    };
    if (node->id + AHEAD + 1 >= graph->nodes.count)
        return;
    /* A reader allocates those one node after another. */
    uintptr_t start = (uintptr_t)graph->nodes.items[node->id + AHEAD]->inputs.items;
    uintptr_t size = (uintptr_t)graph->nodes.items[node->id + AHEAD + 1]->inputs.items - start;
    const char *first = (const char *)graph->nodes.items[node->id + AHEAD]->inputs.items;
    for (size_t offset = 0; size <= MOST_BYTES && offset < size; offset += CACHE_LINE)
        __builtin_prefetch(first + offset);
}

static inline struct node *graph_node(const struct graph *graph, size_t id)
{
    return id < graph->nodes.count ? graph->nodes.items[id] : NULL;
}

/* The main graph of a new model. */
struct graph *graph_new(struct arena *arena);

/* A further graph of the same model. The name's text may be NULL. */
struct graph *graph_add_subgraph(struct arena *arena, struct graph *any, struct word name);

/* The graph that an attribute refers to, by name or by index. NULL if there is none. */
struct graph *graph_called(const struct graph *any, const struct setting *attribute);

struct node *graph_add_node(struct arena *arena, struct graph *graph);

/* A node for what the file describes in another way, such as a constant tensor. It has no position,
 * so findings do not list it and the summary does not count it. */
struct node *graph_add_implied_node(struct arena *arena, struct graph *graph);

/* Makes the edge, and counts it unless it starts at an implied node. */
void graph_connect(struct graph *graph, struct port *input, struct port *producer);

/* Sets each input's origin, once producers are known. */
void graph_trace_origins(struct graph *graph);

/* Completes every graph of the model once it is read: origins, and undeclared terminals. */
void graph_finish(struct arena *arena, struct graph *any);

void node_make_ports(struct arena *arena, struct node *node, size_t inputs, size_t outputs);

static inline bool node_is(const struct node *node, enum op_id id)
{
    return node->op && node->op->id == id;
}

/* Whether it becomes an instance. */
static inline bool node_is_hardware(const struct node *node)
{
    return !node->implicit;
}

static inline bool node_module_is(const struct node *node, enum module_kind kind)
{
    return node->hardware.library && node->hardware.library->kind == kind;
}

/* Whether its operator, or the module that stands for it, has all of these op_traits. */
static inline bool node_has(const struct node *node, unsigned traits)
{
    unsigned held = node->op ? node->op->traits : 0;
    if (traits & OP_COPIES && node_module_is(node, MODULE_BUFFER))
        held |= OP_COPIES;
    return (held & traits) == traits;
}

/* Whether it is incomplete, or one of its formats or shapes is unknown or was reported. */
bool node_is_disputed(const struct node *node);

/* Call it once the ports have their names. It keeps the next two quick on a node with many. */
void ports_index(struct arena *arena, struct ports *ports);

struct port *ports_find(const struct ports *ports, const char *name);
struct port *ports_at(const struct ports *ports, int index);

/* The tensor that the node works on: its first data input. May be NULL. */
struct port *node_input(const struct node *node);
struct port *node_output(const struct node *node);

/* A tensor operand that a module call passes by name and a function call by position. */
struct port *node_operand(const struct node *node, const char *name, int position);

static inline bool port_is_tensor(const struct port *port)
{
    return port->role == PORT_DATA || port->role == PORT_PARAMETER;
}

/* Never NULL. An arg that says nothing of its own has its producer's. */
const struct details *port_details(const struct port *port);

/* The port's own details, made if it has none yet. */
struct details *port_add_details(struct arena *arena, struct port *port);

/* Reports a finding on a node, which may be NULL. */
struct finding *node_report(struct findings *findings, enum rule rule, const struct node *node,
                            struct loc loc, const char *format, ...) PRINTF_LIKE(5, 6);

/* Lists a check as one that could not run on a node, which may be NULL. The text is the reason. */
struct finding *node_unchecked(struct findings *findings, enum check_kind check,
                               const struct node *node, struct loc loc, const char *format, ...)
    PRINTF_LIKE(5, 6);
void finding_add_node(struct finding *finding, const struct node *node);

#endif
