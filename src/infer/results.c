/* Infers each node's results from its operands, producers first, and a subgraph at its caller. */
#include "infer/calls.h"
#include "ir/arguments.h"

static void check_result_format(struct checker *c, struct node *node, struct port *input,
                                struct port *result)
{
    /* A reshape that is only wires may carry a stale precision: the real ends are compared. */
    bool keeps_precision =
        node_has(node, OP_KEEPS_PRECISION) && (node_is_hardware(node) || node_is(node, OP_RELU));
    enum format_difference difference = format_compare(&input->format, &result->format);
    if ((difference != FORMATS_DIFFER_IN_KIND && !keeps_precision) ||
        (difference == FORMATS_DIFFER_IN_SIGN && node_has(node, OP_NOT_NEGATIVE) &&
         input->format.is_signed) ||
        format_dispute(&result->format, &input->format) == FORMATS_AGREE)
        return;

    const char *kept = format_text(c->arena, &input->format);
    struct finding *finding = REPORT_PARAMETER(
        c, RULE_RESULT_TYPE, node,
        difference == FORMATS_DIFFER_IN_PRECISION ? result->format.loc : result->format.name_loc,
        "'%s' of '%s' is %s, but %s keeps its input's %s", result->name, node->label,
        format_text(c->arena, &result->format), node->op_name.text, kept);
    finding_note(finding, input->format.loc, "'%s' is described here", input->name);
    finding_help(finding, "use %s here, and a cast after it if the format must change", kept);
}

/* Named types are left to the constraints. */
static void check_hardware_formats(struct checker *c, struct node *node)
{
    struct port *input = node_input(node);
    if (!input || !node_has(node, OP_KEEPS_TYPE))
        return;
    EACH_OUTPUT (result, node)
        if ((result->index == 0 || node_is(node, OP_FORK)) &&
            !(input->format.element && result->format.element))
            check_result_format(c, node, input, result);
}

/* Brings to the node what has been inferred of its producers. */
static void take_operands(struct checker *c, const struct node *node)
{
    EACH_INPUT (input, node) {
        const struct port *producer = input->producer;
        if (!producer || (input->details && input->details->view))
            continue;
        bool is_copy =
            input->role == PORT_LISTED || (input->bare && (node->implicit || input->index < 0));
        if (is_copy) {
            input->format = producer->format;
            input->shape = producer->shape;
        } else if (!input->bare && !c->graph->has_hardware) {
            check_software_edge(c, input);
        }
    }
}

static bool has_no_shapes(const struct node *node)
{
    const element_set shapeless =
        ELEMENT_BIT(SEQUENCE) | ELEMENT_BIT(OPTIONAL) | ELEMENT_BIT(MAP) | ELEMENT_BIT(RESOURCE);
    EACH_OUTPUT (result, node)
        if (!element_in(result->format.element, shapeless))
            return false;
    return node->outputs.count > 0;
}

static enum coverage check_node(struct checker *c, struct arena *scratch, struct node *node,
                                const struct call *call)
{
    enum shape_rule rule = shape_rule_of(node);
    if (node->hardware.layer)
        return COVERAGE_NOT_NEEDED;
    if (node->incomplete || !node->op_name.text)
        return rule == SHAPE_FREE ? COVERAGE_NOT_NEEDED : COVERAGE_NONE;

    bool is_sound = !node->op || check_constraints(c, scratch, node);
    is_sound = is_sound && (!call->keys || check_call(c, node, call));
    enum coverage coverage = rule == SHAPE_FREE ? COVERAGE_NOT_NEEDED : COVERAGE_NONE;
    if (is_sound && rule != SHAPE_FREE && rule != SHAPE_UNCHECKED)
        coverage = check_result_shapes(c, scratch, node);
    check_hardware_formats(c, node);
    return coverage == COVERAGE_NONE && node->op && has_no_shapes(node) ? COVERAGE_NOT_NEEDED
                                                                        : coverage;
}

/* Where the walk through a graph has got to. */
struct frame {
    struct graph *graph;
    size_t next;
    bool *follows_sizes; /* of each node: whether its values may depend on a shape or on a round */
};

struct walk {
    struct checker *c;
    struct arena scratch; /* for one node at a time */
    LIST(struct frame) stack;
    bool *entered;
};

static void enter(struct walk *w, struct graph *graph)
{
    w->entered[graph->index] = true;
    PUSH(w->c->arena, w->stack,
         (struct frame){graph, 0, NEW_ARRAY(w->c->arena, bool, graph->nodes.count)});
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
                            const struct call *call, unsigned profiles)
{
    if (node_is(node, OP_IF)) {
        const struct port *condition = node_operand_at(node, 0);
        return condition && condition->producer &&
               !frame->follows_sizes[condition->producer->node->id];
    }
    if (!node_is(node, OP_WHILE))
        return true;
    return !(profiles & PROFILE_LUCI) && call->callees[0] && call->callees[1] &&
           is_run_as_declared(call, call->callees[0]) && is_run_as_declared(call, call->callees[1]);
}

/* Returns false if all of the node's subgraphs have been entered. */
static bool enter_callee(struct walk *w, const struct frame *frame, const struct node *node,
                         const struct call *call)
{
    for (size_t i = 0; i < MOST_CALLEES; i++) {
        struct graph *callee = call->callees[i];
        if (!callee || w->entered[callee->index])
            continue;
        if (w->c->callers[callee->index] == 1)
            pass_to_callee(w->c->arena, node, call, callee,
                           may_pass_shapes(frame, node, call, w->c->profiles));
        enter(w, callee);
        return true;
    }
    return false;
}

static void step(struct walk *w)
{
    struct checker *c = w->c;
    struct frame *frame = &w->stack.items[w->stack.count - 1];
    struct node *node = graph_node(frame->graph, frame->next);
    if (!node) {
        w->stack.count--;
        return;
    }
    arena_reset(&w->scratch);
    c->graph = frame->graph;
    graph_fetch_ahead(c->graph, node);
    take_operands(c, node);
    struct call call = call_of(&w->scratch, c->graph, node);
    if (enter_callee(w, frame, node, &call))
        return;

    frame->follows_sizes[frame->next++] = follows_sizes(frame, node);
    enum coverage coverage = check_node(c, &w->scratch, node, &call);
    if (node->position != NO_POSITION) {
        c->unchecked.nodes += coverage == COVERAGE_NONE;
        c->unchecked.inferred_nodes += coverage == COVERAGE_INFERRED;
    }
}

static void count_callers(struct walk *w, const struct model *model)
{
    w->c->callers = NEW_ARRAY(w->c->arena, size_t, model->graphs.count);
    EACH (graph, model->graphs) {
        EACH_NODE (node, *graph) {
            struct call call = call_of(&w->scratch, *graph, node);
            for (size_t i = 0; i < MOST_CALLEES; i++)
                if (call.callees[i])
                    w->c->callers[call.callees[i]->index]++;
        }
    }
}

void check_results(struct checker *c)
{
    const struct model *model = c->graph->model;
    struct walk w = {c, .entered = NEW_ARRAY(c->arena, bool, model->graphs.count)};
    arena_begin_scratch(&w.scratch, c->arena->guard);
    count_callers(&w, model);
    EACH (graph, model->graphs) {
        if (!w.entered[(*graph)->index])
            enter(&w, *graph);
        while (w.stack.count)
            step(&w);
    }
    guard_release(c->arena->guard);
}
