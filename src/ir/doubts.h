/* What one run has put in doubt, so that one mistake gives one finding.
 *
 * A doubt has a cause, and holds only while that is an error that stands. So a warning, or an error
 * that is waived, holds off no other check. Whatever a doubt does hold off is listed as unchecked.
 *
 * Where two values disagree, each has the other as its rival. A later disagreement that the rival
 * would settle is the same mistake. */
#ifndef HWGATE_IR_DOUBTS_H
#define HWGATE_IR_DOUBTS_H

#include "ir/report.h"

enum doubt_kind {
    DOUBT_FORMAT, /* of a port */
    DOUBT_SHAPE,
    DOUBT_LANES,
    DOUBT_PINS,       /* nothing in the RTL can be matched with the port */
    DOUBT_AXIS,       /* of a struct lanes */
    DOUBT_SETTING,    /* one parameter */
    DOUBT_SIZES,      /* of a node: whatever follows from its shapes */
    DOUBT_PARAMETERS, /* they may be why its RTL does not fit, or fails a check */
    DOUBT_MODULE
};

struct doubt {
    enum doubt_kind kind;
    const struct node *node;
    const void *subject;
    const struct finding *cause; /* NULL if a rule has yet to report it */
    union {
        const struct format *format;
        const struct shape *shape;
        const struct stream *stream; /* NULL if any other lanes might be right */
        int64_t lanes;
    } rival;
    /* It holds whatever becomes of its cause, as for a name that cannot be written in Verilog. */
    bool is_final;
    enum {
        UNDECIDED,
        HOLDS,
        LAPSED
    } state;
};

struct doubts {
    struct findings *findings;
    const struct doubts *outer; /* whose doubts count here too. May be NULL */
    struct map by_subject, settled_edges;
    LIST(struct doubt *) list;
};

/* What the steps of one check share. */
struct run {
    struct arena *arena;
    struct findings *findings;
    struct doubts *doubts;
    unsigned profiles; /* a set of enum profile */
    struct measurements *measurements;
    struct memo *memo; /* of the earlier checks of a loaded graph. May be NULL */
};

struct doubts *doubts_new(struct findings *findings, const struct doubts *outer);

/* The first doubt of a kind on a subject stays while it holds; the caller may then write to the
 * result to no effect. Each is judged when it is first asked for, so finish the cause by then. */
struct doubt *doubt_add(struct doubts *doubts, const struct finding *cause, enum doubt_kind kind,
                        const struct node *node, const void *subject);
/* NULL if none holds. */
const struct doubt *doubt_on(const struct doubts *doubts, enum doubt_kind kind,
                             const void *subject);

/* Each returns the cause. */
struct finding *doubt_node(struct doubts *doubts, struct finding *cause, enum doubt_kind kind,
                           const struct node *node);
struct finding *doubt_port(struct doubts *doubts, struct finding *cause, enum doubt_kind kind,
                           const struct port *port);

/* As REPORT, for a fault that the node's RTL may trip over too. */
#define REPORT_PARAMETER(c, rule, node, loc, ...)                                                  \
    doubt_node((c)->doubts, REPORT(c, rule, node, loc, __VA_ARGS__), DOUBT_PARAMETERS, node)

/* Whether the finding, which may be NULL, holds off the node's further checks of this kind. If it
 * does, they are listed as unchecked. */
bool holds_off(struct doubts *doubts, const struct finding *finding, enum check_kind check,
               const struct node *node);

/* NULL if the value is not in doubt. */
const struct format *format_rival(const struct doubts *doubts, const struct port *port);
const struct shape *shape_rival(const struct doubts *doubts, const struct port *port);

/* Known, and not in doubt. */
bool format_is_trusted(const struct doubts *doubts, const struct port *port);
bool shape_is_trusted(const struct doubts *doubts, const struct port *port);
bool lanes_are_trusted(const struct doubts *doubts, const struct port *port); /* on every axis */
bool setting_is_trusted(const struct doubts *doubts, const struct setting *setting);
bool parameters_are_trusted(const struct doubts *doubts, const struct node *node);
bool module_is_trusted(const struct doubts *doubts, const struct node *node);
bool tensors_are_trusted(const struct doubts *doubts, const struct node *node);

/* Whether a doubt is on the port's count of lanes, or on that of any of its axes. */
bool lanes_are_doubted(const struct doubts *doubts, const struct port *port);

/* How two ports differ, unless a rival settles it. */
enum format_difference formats_dispute(const struct doubts *doubts, const struct port *a,
                                       const struct port *b);
bool shapes_dispute(const struct doubts *doubts, const struct port *a, const struct port *b);
bool lanes_dispute(const struct doubts *doubts, const struct port *a, const struct port *b);

/* One parameter can set the format or the lanes of several ports of a layer, which then share the
 * doubt. A NULL rival agrees with anything. */
void doubt_format(struct doubts *doubts, const struct finding *cause, const struct port *port,
                  const struct format *rival);
void doubt_shape(struct doubts *doubts, const struct finding *cause, const struct port *port,
                 const struct shape *rival);
void doubt_lanes(struct doubts *doubts, const struct finding *cause, const struct port *port,
                 const struct stream *rival);

/* Says that a later step has made a check that was listed as unchecked for the edge into a port. */
void settle_edge(struct doubts *doubts, enum check_kind check, const struct port *input);

/* The last step of a run: lists what the doubts have held off, and drops what is settled. */
void doubts_close(struct doubts *doubts);

#endif
