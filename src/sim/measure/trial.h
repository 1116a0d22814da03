/* A module, a buffer or the top level under the test bench, and what its report means. */
#ifndef HWGATE_SIM_MEASURE_TRIAL_H
#define HWGATE_SIM_MEASURE_TRIAL_H

#include "crosscheck/modules/comparison.h"
#include "crosscheck/top/top_level.h"
#include "sim/bench/report.h"
#include "sim/bench/wrapper.h"

enum {
    MODULE_SECONDS = 30, /* of processor time, for all of one module's runs */
    /* Where a frame's length is not known. The usual ratios of widths divide it. */
    ASSUMED_BEATS = 240
};

struct trial {
    struct bench_design design;
    const char *name;  /* as --trace takes it; NULL for the top level */
    const char *title; /* "'act' (fixed_softmax)" */
    LIST(const struct node *) nodes;
    struct loc loc;
    struct rtl_place place;
    /* Why a hang or a wrong count may be the stimulus's fault, to follow "it"; or NULL. */
    const char *caveat;
    const char *control_pin; /* the first input whose value is not known */
    struct facts facts;
};

static inline bool node_is_fifo(const struct node *node)
{
    return node_is(node, OP_FIFO) || node->hardware.facts.depth.name.text;
}

static inline bool node_routes_frames(const struct node *node)
{
    return node->hardware.stream &&
           (node->hardware.stream->routes || node->hardware.stream->selects);
}

static inline const char *trial_tie_advice(const struct trial *trial)
{
    return trial->name ? "give its value under 'tied'"
                       : "give its value under 'tied', in an entry of 'modules' for the top module";
}

/* node_trial.c. NULL for a node that cannot be driven, which is then listed as unchecked. */
struct trial *trial_of_node(struct comparison *c, const struct node *node);

/* Sets what the plan says of a stream's frames. The port may be NULL. */
void stream_take_frames(struct bench_stream *stream, const struct port *port);

/* side_pins.c */

/* What is known of the inputs of a module that belong to no stream. Any of it may be absent. */
struct side_facts {
    const struct settings *tied;
    const struct element *module;
    struct hierarchy *hierarchy;
    struct instance *instance; /* in the top level */
    struct clocking clocking;  /* of that */
};

struct side_facts side_facts_of(const struct comparison *c, const struct settings *tied,
                                const struct element *module, struct instance *instance);
void trial_add_side_pin(struct arena *arena, struct trial *trial, const struct side_facts *facts,
                        const char *name, struct wires wires);

/* instance_trial.c: an instance of the top level, or the top level itself, from its nets. */

struct instance_builder {
    struct comparison *c;
    struct trial *trial;
    struct instance *instance;
    struct text statements;
    struct map flattened, claimed; /* nets, by their name in the wrapper */
};

struct instance_builder instance_builder_begin(struct comparison *c, struct instance *instance);
/* Returns the stream's number. Of a watched stream with no port, only the handshake is read. */
size_t instance_add_stream(struct instance_builder *b, const struct stream_end *end,
                           enum stream_kind kind, const struct port *port);
struct trial *instance_builder_end(struct instance_builder *b);

/* The end of the edge that gives its frames, since only a hardware node's port has lanes. */
const struct port *link_port(const struct top_link *link);

struct trial *trial_of_buffer(struct comparison *c, const struct top_link *link,
                              const struct top_buffer *buffer);

/* verdicts.c */

struct finding *trial_report(struct comparison *c, const struct trial *trial, enum rule rule,
                             const char *format, ...) PRINTF_LIKE(4, 5);
void trial_unchecked(struct comparison *c, const struct trial *trial, enum check_kind check,
                     const char *reason);

/* Why the runs give no verdict, to follow "it"; or NULL if they do. */
const char *trial_obstacle(struct arena *arena, const struct trial *trial);

/* The fork that an input's beats come from by way of single streams, or NULL. */
const struct node *fork_before(const struct port *input);

/* Reports the fault that ended the runs. Returns NULL if there is none. */
struct finding *report_fault(struct comparison *c, const struct trial *trial);

/* Reports all that a module's runs show. Returns whether it has been through them unharmed. */
bool judge_module(struct comparison *c, struct trial *trial);

#endif
