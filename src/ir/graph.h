/* The graph. A reader fills in what the file states, and deriving adds what follows from that.
 * From then on it is const. A value that is absent or unusable is unknown here; one that a rule
 * disputes stays as it is, and is noted in the run's doubts. */
#ifndef HWGATE_IR_GRAPH_H
#define HWGATE_IR_GRAPH_H

#include "diag/unchecked.h"

#include "ir/details.h"
#include "ir/dialect.h"
#include "ir/interface.h"
#include "ir/op.h"
#include "ir/stream.h"

enum port_role {
    PORT_DATA,      /* an operand by position, or a result */
    PORT_PARAMETER, /* a weight, a bias: a tensor by name */
    PORT_OPTION,    /* a scalar or object that is only dressed as a tensor */
    PORT_LISTED,    /* one of a list of producers, with no tensor of its own */
    PORT_OMITTED    /* an optional operand that is left out */
};

/* A port that carries bare words, as a DMA's does. Its shape counts beats, and it has no format. */
struct raw_port {
    int64_t bits;
    struct word bits_key, beats_key; /* the parameters that give the two, and their places */
};

/* Of a port whose tensor follows from its node's parameters. The file's own description of that
 * tensor is then a second opinion, and only the element count of the shape is binding. */
struct derivation {
    struct format stated_format;
    struct shape stated_shape;
    const char *format_key;     /* the parameter that gives the format; NULL if it is computed */
    bool lanes_from_width;      /* its lanes are a width in bits over the format's */
    const struct raw_port *raw; /* may be NULL */
    int64_t planned_depth;      /* of the FIFO that its compiler will put on the port */
    const char *depth_key;      /* the parameter that gives that; may be NULL */
};

/* An arg or a result. An edge is an input with a producer. */
struct port {
    uint8_t role;
    bool is_output;
    bool transposed; /* a weight laid out as [in, out] */
    bool bare;       /* the file gives only its producer */

    int16_t index; /* among the data ports of its side, or -1 */
    const struct node *node;
    const struct port *producer; /* NULL if there is none, or it was not found */
    const struct port
        *origin; /* the output that really drives it, past implicit nodes; may be NULL */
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

/* The subgraph that a hardware loop runs, and the ports in it that the stream enters and leaves by.
 */
struct loop_body {
    const struct graph *graph;
    const struct port *entry, *exit; /* either may be NULL */
    int64_t iterations;
};

struct words {
    struct word *items;
    size_t count;
};

/* The schedule that a user's block states. UNKNOWN stands for a figure's default. */
struct stream_schedule {
    int64_t lookahead, holds, cycles;
    bool routes, selects; /* a frame leaves by one of its outputs; arrives on one of its inputs */
    struct loc loc;
    const struct stream_schedule **by_input; /* by position; it and its entries may be NULL */
};

struct hardware {
    bool incomplete;        /* a field was unreadable, so what is missing has been reported */
    bool is_generated;      /* its flow writes its RTL, so it names no module */
    bool is_black_box;      /* its module has no Verilog source */
    bool is_module_escaped; /* the file wrote the name with a backslash, which it has lost */
    struct word module, toolchain, instance;
    struct settings parameters;
    struct module_facts facts;
    struct words files;
    struct words other_keys;              /* that the format does not define */
    const struct stream_schedule *stream; /* NULL if it states none */
    struct loc loc;

    /* A dialect derives these. Each may be NULL. */
    const struct naming *naming;
    const struct library_module *library;
    const struct library_schedule *schedule; /* see flow/model/access.h */
    const struct arithmetic *arithmetic;
    const char *stub; /* the path of its stub below rtl/ */
    /* The dialect's own record of a layer, whose ports follow from its parameters. */
    const void *layer;
    const struct loop_body *body;
};

#define NO_POSITION UINT32_MAX

struct node {
    uint32_t id;       /* its index in its own graph */
    uint32_t position; /* among all the nodes of the file, or NO_POSITION if it is none of them */
    bool implicit;     /* only wires, or nothing, in hardware */
    bool software;     /* implicit, but run outside the hardware: no stream passes through */
    bool incomplete;   /* its args or results were unreadable */

    const struct op *op; /* NULL if unknown */
    struct ports inputs, outputs;
    struct word name; /* the text is empty if it has none */
    struct hardware hardware;
    const char *label;  /* for messages: the name, or else the position */
    const char *handle; /* what a native file's edges call it, if not by its name; may be NULL */
    struct word op_name;
    struct settings attributes;
    const struct node_ranges *ranges; /* see ir/arithmetic.h; may be NULL */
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
    const struct port *port;  /* NULL if it is not found: a rule reports that, if it is named */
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

/* What the caller knows of the build, and the file does not say. */
struct build_target {
    const char *part, *release; /* the device, and the compiler's release. Either may be NULL */
    bool has_rate;              /* a frame rate is asked for */
};

/* What the main graph and its subgraphs share. */
struct model {
    LIST(struct graph *) graphs; /* the main one first */
    struct map by_name;
    struct map modules;    /* of struct module_description, by name */
    uint32_t node_count;   /* of those with a position */
    size_t inferred_nodes; /* the shapes of whose results followed from their operands */
    size_t file_bytes;
    int64_t onnx_opset;       /* that its ONNX operators are held to; 0 for any */
    bool is_native;           /* its file is in the native format */
    struct word flow;         /* as the file names it, if it does */
    const char *operator_key; /* the other spelling of 'op', if the file uses one */
    struct settings metadata; /* of an ONNX file */
    struct build_target target;
    const struct dialect *dialect; /* chosen once the file is read */
    bool is_draft;    /* it was read off a top level, so what it leaves unknown misleads nobody */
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

    enum stage stage;
    bool is_unfolded;    /* no folding has been chosen yet */
    bool shares_results; /* they are arrays, which any number of nodes can read */
    bool has_hardware;   /* false for a model with no hardware metadata at all */
    bool unlinked;       /* an edge is missing, and has been reported */
    size_t edge_count;
    LIST(struct node *) nodes;
};

// NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and the names of variables
/* The type, made const if the pointer is to a const owner. So a const graph gives const nodes. */
#define CONST_LIKE(pointer, owner, type)                                                           \
    __typeof__(*_Generic((pointer), const owner * : (const type *)NULL, default : (type *)NULL))
#define EACH_IN(type, item, first, end)                                                            \
    for (type * (item) = (first); (item) && (item) < (end); (item)++)

/* It visits the nodes that the graph has when the loop starts. */
#define EACH_NODE(node_, graph_)                                                                   \
    for (CONST_LIKE(graph_, struct graph, struct node) * node_,                                    \
             *const *node_##_at = (void *)(graph_)->nodes.items,                                   \
                    *const *node_##_end = node_##_at ? node_##_at + (graph_)->nodes.count : NULL;  \
         node_##_at != node_##_end && (node_ = *node_##_at); node_##_at++)
#define EACH_PORT_OF(port_, node_, first, last)                                                    \
    EACH_IN(CONST_LIKE(node_, struct node, struct port), port_, (node_)->first.items,              \
            (node_)->last.items + (node_)->last.count)
#define EACH_INPUT(port_, node_) EACH_PORT_OF(port_, node_, inputs, inputs)
#define EACH_OUTPUT(port_, node_) EACH_PORT_OF(port_, node_, outputs, outputs)
/* The inputs and then the outputs, which share one array. */
#define EACH_PORT(port_, node_) EACH_PORT_OF(port_, node_, inputs, outputs)
#define EACH_PARAMETER(parameter_, node_)                                                          \
    EACH_IN(CONST_LIKE(node_, struct node, struct setting), parameter_,                            \
            (node_)->hardware.parameters.items,                                                    \
            (node_)->hardware.parameters.items + (node_)->hardware.parameters.count)
// NOLINTEND(bugprone-macro-parentheses)

static inline const struct node *graph_node(const struct graph *graph, size_t id)
{
    return id < graph->nodes.count ? graph->nodes.items[id] : NULL;
}

/* For readers and for deriving: a port that may be written, given its owner. NULL stays NULL. */
static inline struct port *node_own_port(struct node *node, const struct port *port)
{
    return port ? node->inputs.items + (port - node->inputs.items) : NULL;
}

static inline struct port *graph_own_port(struct graph *graph, const struct port *port)
{
    return port ? node_own_port(graph->nodes.items[port->node->id], port) : NULL;
}

static inline const struct emitter *emitter_of(const struct graph *graph)
{
    return &graph->model->dialect->emitter;
}

/* The main graph of a new model. */
struct graph *graph_new(struct arena *arena);

/* A further graph of the same model. The name's text may be NULL. */
struct graph *graph_add_subgraph(struct arena *arena, struct graph *any, struct word name);

/* The graph that an attribute refers to, by name or by index. NULL if there is none. */
const struct graph *graph_called(const struct graph *any, const struct setting *attribute);

struct node *graph_add_node(struct arena *arena, struct graph *graph);

/* A node for what the file describes in another way, such as a constant tensor. It has no position,
 * so findings do not list it and the summary does not count it. */
struct node *graph_add_implied_node(struct arena *arena, struct graph *graph);

/* Makes the edge, and counts it unless it starts at an implied node. */
void graph_connect(struct graph *graph, struct port *input, const struct port *producer);

/* Sets each input's origin, once producers are known. */
void graph_trace_origins(struct graph *graph);

/* Completes every graph of the model once it is read: origins, and undeclared terminals. */
void graph_finish(struct arena *arena, struct graph *any);

void node_make_ports(struct arena *arena, struct node *node, size_t inputs, size_t outputs);

/* Sets a hardware parameter, in place of any of the same name. */
void node_set_parameter(struct arena *arena, struct node *node, struct setting setting);

static inline bool node_is(const struct node *node, enum op_id id)
{
    return node->op && node->op->id == id;
}

/* Whether it becomes an instance. */
static inline bool node_is_hardware(const struct node *node)
{
    return !node->implicit;
}

static inline bool module_has(const struct node *node, enum module_trait trait)
{
    return node->hardware.library && node->hardware.library->traits & trait;
}

/* Whether its operator, or the module that stands for it, has all of these op_traits. */
static inline bool node_has(const struct node *node, unsigned traits)
{
    unsigned held = node->op ? node->op->traits : 0;
    if (traits & OP_COPIES && module_has(node, MODULE_COPIES))
        held |= OP_COPIES;
    return (held & traits) == traits;
}

/* Call it once the ports have their names. It keeps the next two quick on a node with many. */
void ports_index(struct arena *arena, struct ports *ports);

const struct port *ports_find(const struct ports *ports, const char *name);
const struct port *ports_at(const struct ports *ports, int index);

/* The tensor that the node works on: its first data input. May be NULL. */
const struct port *node_input(const struct node *node);
const struct port *node_output(const struct node *node);

/* A tensor operand that a module call passes by name and a function call by position. */
const struct port *node_operand(const struct node *node, const char *name, int position);

static inline bool port_is_tensor(const struct port *port)
{
    return port->role == PORT_DATA || port->role == PORT_PARAMETER;
}

/* Whether its tensor is a copy of its producer's. */
static inline bool port_is_copy(const struct port *port)
{
    return port->producer && (port->bare || port->role == PORT_LISTED);
}

/* Whether the graph says 'none' for one of its pins, as in 'ready: none'. */
static inline bool port_lacks(const struct port *port, enum pin_role role)
{
    return port->interface && port->interface->lacks[role];
}

/* Whether it states 'initial_beats'. Its producer may then be any node, a later one too. */
static inline bool port_closes_loop(const struct port *input)
{
    return input->interface && input->interface->has_initial_beats;
}

/* The figures that a schedule has for this input alone, or NULL. */
static inline const struct stream_schedule *stream_schedule_of(const struct stream_schedule *stated,
                                                               const struct port *input)
{
    return stated->by_input ? stated->by_input[input - input->node->inputs.items] : NULL;
}

/* Bits per beat, or UNKNOWN. */
int64_t port_width(const struct port *port);

/* Never NULL. An arg that says nothing of its own has its producer's. */
const struct details *port_details(const struct port *port);

/* The port's own details, made if it has none yet. */
struct details *port_add_details(struct arena *arena, struct port *port);

#endif
