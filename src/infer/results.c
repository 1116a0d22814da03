/* Infers each node's results from its operands, producers first, and a subgraph at its caller. */
#include "infer/calls.h"
#include "ir/arguments.h"
#include "ir/built_shape.h"

static bool is_view(const struct port *input)
{
    return input->details && input->details->view;
}

/* Where an edge's ends disagree, the fault is the edge's, and a rule will report it. Until then
 * either end may be right. */
static void suspect_edge(struct deriver *d, const struct port *to, bool both_ends)
{
    const struct port *from = to->producer;
    if (!from || port_is_copy(to) || is_view(to) || to->derivation || from->derivation)
        return;
    if (shapes_dispute(d->doubts, to, from)) {
        doubt_shape(d->doubts, NULL, to, &from->shape);
        if (both_ends)
            doubt_shape(d->doubts, NULL, from, &to->shape);
    }
    enum format_difference difference =
        to->format.element ? formats_dispute(d->doubts, to, from) : FORMATS_AGREE;
    if (difference != FORMATS_AGREE &&
        !(difference == FORMATS_DIFFER_IN_SIGN && node_has(from->node, OP_NOT_NEGATIVE)))
        doubt_format(d->doubts, NULL, to, &from->format);
}

/* A hardware graph states every tensor, so its contradictions show before anything is inferred. */
static void suspect_contradictions(struct deriver *d, const struct graph *graph)
{
    EACH_NODE (node, graph)
        EACH_PARAMETER (parameter, node)
            if (parameter_contradicts_shape(parameter) && !shape_rival(d->doubts, parameter->port))
                doubt_shape(d->doubts, NULL, parameter->port,
                            built_shape(d->arena, parameter->port));
    EACH_NODE (node, graph)
        EACH_INPUT (input, node)
            if (graph->has_hardware || (input->producer && !input->producer->format.element))
                suspect_edge(d, input, true);
}

/* Brings to the node what has been inferred of its producers. */
static void take_operands(struct deriver *d, struct node *node)
{
    EACH_INPUT (input, node) {
        if (port_is_copy(input) && !is_view(input)) {
            input->format = input->producer->format;
            input->shape = input->producer->shape;
        }
        suspect_edge(d, input, false);
    }
}

static bool gives_only_handles(const struct node *node)
{
    EACH_OUTPUT (result, node)
        if (result->format.element != ELEMENT_RESOURCE)
            return false;
    return node->outputs.count > 0;
}

/* Returns whether its results were held against its operands, there is nothing to hold, or
 * it has been listed as unchecked. */
static bool infer_node(struct deriver *d, struct arena *scratch, struct node *node,
                       const struct call *call)
{
    enum shape_rule rule = shape_rule_of(node);
    if (node->hardware.layer)
        return true;
    if (node->incomplete || !node->op_name.text)
        return rule == SHAPE_FREE;

    d->examined = NEW_ARRAY(scratch, struct examined, node->inputs.count);
    bool is_sound = !node->op || apply_constraints(d, scratch, node);
    is_sound = is_sound && (!call->keys || check_call(d, node, call));
    bool follows = rule == SHAPE_FREE ||
                   (is_sound && rule != SHAPE_UNCHECKED && infer_result_shapes(d, scratch, node));
    if (node->op && list_containers(d, node))
        return true;
    if (follows && !call->keys)
        list_unexamined_operands(d, node);
    return follows || (node->op && gives_only_handles(node));
}

/* Where the walk through a graph has got to. */
struct frame {
    struct graph *graph;
    size_t next;
    bool *follows_sizes; /* of each node: whether its values may depend on a shape or on a round */
};

struct walk {
    struct deriver *d;
    struct arena scratch; /* for one node at a time */
    LIST(struct frame) stack;
    bool *entered;
};

static void enter(struct walk *w, struct graph *graph)
{
    w->entered[graph->index] = true;
    PUSH(w->d->arena, w->stack,
         (struct frame){graph, 0, NEW_ARRAY(w->d->arena, bool, graph->nodes.count)});
}

static bool follows_sizes(const struct frame *frame, const struct node *node)
{
    bool follows =
        node_is(node, OP_INSPECT) ||
        (frame->graph->index > 0 && (node_is(node, OP_PLACEHOLDER) || node_is(node, OP_CAPTURE)));
    EACH_INPUT (input, node)
        follows |= input->producer && frame->follows_sizes[input->producer->node->id];
    return follows;
}

/* A model may branch on a shape just because the other branch cannot take it. And the shapes that
 * a while's two subgraphs declare are compared, so neither gets any where the other has its own. */
static bool may_pass_shapes(const struct frame *frame, const struct node *node,
                            const struct call *call, const struct deriver *d)
{
    if (node_is(node, OP_IF)) {
        const struct port *condition = node_operand_at(node, 0);
        return condition && condition->producer &&
               !frame->follows_sizes[condition->producer->node->id];
    }
    if (!node_is(node, OP_WHILE))
        return true;
    return !(d->profiles & PROFILE_LUCI) && call->callees[0] && call->callees[1] &&
           is_run_as_declared(d->doubts, call, call->callees[0]) &&
           is_run_as_declared(d->doubts, call, call->callees[1]);
}

/* Returns false if all of the node's subgraphs have been entered. */
static bool enter_callee(struct walk *w, const struct frame *frame, const struct node *node,
                         const struct call *call)
{
    for (size_t i = 0; i < MOST_CALLEES; i++) {
        if (!call->callees[i] || w->entered[call->callees[i]->index])
            continue;
        struct graph *callee = frame->graph->model->graphs.items[call->callees[i]->index];
        if (w->d->callers[callee->index] == 1)
            pass_to_callee(w->d, node, call, callee, may_pass_shapes(frame, node, call, w->d));
        enter(w, callee);
        return true;
    }
    return false;
}

static void step(struct walk *w)
{
    struct deriver *d = w->d;
    struct frame *frame = &w->stack.items[w->stack.count - 1];
    if (frame->next == frame->graph->nodes.count) {
        w->stack.count--;
        return;
    }
    struct node *node = frame->graph->nodes.items[frame->next];
    arena_reset(&w->scratch);
    d->graph = frame->graph;
    take_operands(d, node);
    struct call call = call_of(&w->scratch, d->graph, node);
    if (enter_callee(w, frame, node, &call))
        return;

    frame->follows_sizes[frame->next++] = follows_sizes(frame, node);
    if (infer_node(d, &w->scratch, node, &call) || node->position == NO_POSITION)
        return;
    if (node->op_name.text && shape_rule_of(node) == SHAPE_UNCHECKED)
        UNCHECKED(d, CHECK_SHAPES, node, node->op_name.loc,
                  "hwgate has no shape rule for the operator '%s'", node->op_name.text);
    else
        UNCHECKED(d, CHECK_SHAPES, node, node->name.loc,
                  "the results' shapes do not follow from what is known of the operands");
}

static void count_callers(struct walk *w, const struct model *model)
{
    w->d->callers = NEW_ARRAY(w->d->arena, size_t, model->graphs.count);
    w->d->has_captures = NEW_ARRAY(w->d->arena, bool, model->graphs.count);
    EACH (graph, model->graphs) {
        EACH_NODE (node, *graph) {
            w->d->has_captures[(*graph)->index] |= node_is(node, OP_CAPTURE);
            struct call call = call_of(&w->scratch, *graph, node);
            for (size_t i = 0; i < MOST_CALLEES; i++)
                if (call.callees[i])
                    w->d->callers[call.callees[i]->index]++;
        }
    }
}

/* Hands the run the doubts that findings have caused, and lists what the others have held off. */
static void close_suspicions(const struct doubts *suspicions, struct doubts *doubts)
{
    EACH (entry, suspicions->list) {
        const struct doubt *doubt = *entry;
        if (doubt->cause)
            doubt_add(doubts, doubt->cause, doubt->kind, doubt->node, doubt->subject)->rival =
                doubt->rival;
        else
            node_unchecked(
                doubts->findings, CHECK_SHAPES, doubt->node, doubt->node->name.loc,
                "a tensor is described in two ways, so its operator was not held to either");
    }
}

void infer_results(struct deriver *d)
{
    const struct model *model = d->graph->model;
    struct doubts *doubts = d->doubts;
    d->doubts = doubts_new(d->findings, doubts);
    EACH (graph, model->graphs)
        suspect_contradictions(d, *graph);

    struct walk w = {d, .entered = NEW_ARRAY(d->arena, bool, model->graphs.count)};
    arena_begin_scratch(&w.scratch, d->arena->guard);
    count_callers(&w, model);
    EACH (graph, model->graphs) {
        if (!w.entered[(*graph)->index])
            enter(&w, *graph);
        while (w.stack.count)
            step(&w);
    }
    guard_release(d->arena->guard);
    close_suspicions(d->doubts, doubts);
    d->doubts = doubts;
}
