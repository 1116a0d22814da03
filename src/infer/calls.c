/* A node and the subgraphs that it runs agree on what passes between them. */
#include "infer/calls.h"

#include <stdio.h>
#include <stdlib.h>

#include "ir/arguments.h"

static const char *const *callee_keys(const struct node *node)
{
    static const char *const keys[OP_COUNT][MOST_CALLEES] = {[OP_IF] = {"then", "else"},
                                                             [OP_WHILE] = {"condition", "body"},
                                                             [OP_LOOP] = {"body"},
                                                             [OP_SCAN] = {"body"},
                                                             [OP_CALL] = {"callee"}};
    return node->op && keys[node->op->id][0] ? keys[node->op->id] : NULL;
}

struct call call_of(struct arena *arena, const struct graph *graph, const struct node *node)
{
    struct call call = {callee_keys(node)};
    if (!call.keys)
        return call;
    for (size_t i = 0; i < MOST_CALLEES && call.keys[i]; i++)
        call.callees[i] = graph_called(graph, settings_find(&node->attributes, call.keys[i]));

    int first = node_is(node, OP_IF) ? 1 : 0;
    int64_t end = node_is(node, OP_LOOP) ? 2 : first;
    EACH_INPUT (input, node)
        if (input->role != PORT_OMITTED)
            end = larger_of(end, input->index + 1);
    call.count = (size_t)(end - first);
    call.operands = NEW_ARRAY(arena, const struct port *, call.count);
    EACH_INPUT (input, node)
        if (input->index >= first && port_is_tensor(input))
            call.operands[input->index - first] = input;
    return call;
}

/* The port is one of the graph's. */
static void fill_in(const struct deriver *d, const struct graph *graph, const struct port *unknown,
                    const struct port *source, bool with_shape)
{
    if (!unknown || !source)
        return;
    struct port *port = graph_own_port(graph->model->graphs.items[graph->index], unknown);
    if (port->format.kind == FORMAT_UNKNOWN && format_is_trusted(d->doubts, source))
        port->format = source->format;
    if (with_shape && !port->shape.dims && shape_is_trusted(d->doubts, source))
        port->shape = source->shape;
}

static const struct port *captured(const struct node *caller, const struct node *capture)
{
    char name[sizeof "capture_-9223372036854775808"];
    snprintf(name, sizeof name, "capture_%" PRId64,
             setting_integer(settings_find(&capture->attributes, "index"), UNKNOWN));
    /* Captures follow the operands, so this is where one usually is. */
    size_t count = caller->inputs.count;
    const char *number = count ? str_after(caller->inputs.items[count - 1].name, "capture_") : NULL;
    size_t last = number ? strtoul(number, NULL, 10) : count;
    size_t first = last < count ? count - last - 1 : 0;
    const struct port *port = ports_find(
        &(struct ports){caller->inputs.items + first, caller->inputs.count - first}, name);
    return port ? port : ports_find(&caller->inputs, name);
}

static void pass_capture(const struct deriver *d, struct node *capture, const struct graph *callee,
                         const struct port *source, bool with_shape)
{
    struct port *port = node_own_port(capture, node_output(capture));
    fill_in(d, callee, port, source, with_shape);
    struct integers values =
        port && source && with_shape ? port_values(source) : (struct integers){0};
    if (values.items)
        port_add_details(d->arena, port)->folded = values;
}

/* A loop's body gets the shapes of its first round, which are as binding as those of any other. */
void pass_to_callee(const struct deriver *d, const struct node *node, const struct call *call,
                    struct graph *callee, bool with_shapes)
{
    if (call->count == callee->inputs.count && !node_is(node, OP_SCAN))
        for (size_t i = 0; i < call->count; i++)
            fill_in(d, callee, terminal_at(&callee->inputs, i), call->operands[i], with_shapes);
    EACH_NODE (inner, callee)
        if (node_is(inner, OP_CAPTURE))
            pass_capture(d, inner, callee, captured(node, inner), with_shapes);
}

/* A list of tensors at one end of a call, such as "inputs" of "the body". */
struct side {
    const char *owner, *noun;
    const struct terminals *terminals; /* or else operands, or else the node's results */
    const struct port *const *operands;
    size_t first, count;
    struct loc loc;
};

struct pairing {
    struct deriver *d;
    const struct node *node;
};

static struct side side_of_graph(const char *owner, const struct graph *graph, bool outputs)
{
    const struct terminals *terminals = outputs ? &graph->outputs : &graph->inputs;
    return (struct side){owner, outputs ? "output" : "input", terminals, .count = terminals->count,
                         .loc = terminals->loc};
}

static struct side part_of(struct side side, size_t first, size_t count)
{
    side.first = first;
    side.count = count;
    return side;
}

static const struct port *port_on(const struct pairing *p, const struct side *side, size_t index)
{
    index += side->first;
    return side->terminals  ? terminal_at(side->terminals, index)
           : side->operands ? side->operands[index]
                            : node_result_at(p->node, index);
}

static const char *place_on(const struct pairing *p, const struct side *side, size_t index)
{
    if (!side->terminals)
        return str_format(p->d->arena, "its '%s'", port_on(p, side, index)->name);
    return str_format(p->d->arena, "%s %zu of its %s", side->noun, side->first + index,
                      side->owner);
}

static const char *count_on(const struct pairing *p, const struct side *side)
{
    return str_format(p->d->arena, "%s%s has %zu %s%s", side->owner ? "its " : "it",
                      side->owner ? side->owner : "", side->count, side->noun,
                      plural((int64_t)side->count));
}

static bool pair_counts(const struct pairing *p, struct side a, struct side b)
{
    if (a.count == b.count)
        return true;
    struct finding *finding =
        REPORT(p->d, RULE_SUBGRAPH_SIGNATURE, p->node, p->node->name.loc, "in '%s', %s but %s",
               p->node->label, count_on(p, &a), count_on(p, &b));
    if (a.terminals && a.loc.line)
        finding_note(finding, a.loc, "the %s is here", a.owner);
    finding_help(finding, "the two are paired by position");
    return false;
}

static struct finding *report_pair(const struct pairing *p, unsigned profile, const char *one,
                                   const char *other, const struct port *a, const struct port *b)
{
    struct finding *finding =
        REPORT(p->d, profile ? restriction_of(profile) : RULE_SUBGRAPH_SIGNATURE, p->node,
               p->node->name.loc, "in '%s', %s but %s", p->node->label, one, other);
    if (a->loc.line && b->loc.line) {
        finding_note(finding, a->loc, "%s", one);
        finding_note(finding, b->loc, "%s", other);
    }
    if (profile)
        help_with_restriction(finding, profile);
    else
        finding_help(finding, "the two are paired by position, and must agree");
    return finding;
}

/* A result that states no type gets that of its partner. */
static void pair_types(const struct pairing *p, struct side one, struct side other)
{
    struct arena *arena = p->d->arena;
    for (size_t i = 0; i < one.count; i++) {
        const struct port *a = port_on(p, &one, i), *b = port_on(p, &other, i);
        /* ONNX lets a loop unwrap an optional value. */
        if (!a || !b || a->format.element == ELEMENT_OPTIONAL ||
            b->format.element == ELEMENT_OPTIONAL)
            continue;
        if (a->node == p->node && a->is_output)
            fill_in(p->d, p->d->graph, a, b, false);
        if (!format_is_trusted(p->d->doubts, a) || !format_is_trusted(p->d->doubts, b) ||
            formats_dispute(p->d->doubts, a, b) == FORMATS_AGREE)
            continue;
        struct finding *finding = report_pair(
            p, 0,
            str_format(arena, "%s is %s", place_on(p, &one, i), format_text(arena, &a->format)),
            str_format(arena, "%s is %s", place_on(p, &other, i), format_text(arena, &b->format)),
            a, b);
        doubt_format(p->d->doubts, finding, a, &b->format);
        doubt_format(p->d->doubts, finding, b, &a->format);
    }
}

static void pair_shapes(const struct pairing *p, struct side one, struct side other,
                        unsigned profile)
{
    struct arena *arena = p->d->arena;
    for (size_t i = 0; i < one.count && (profile & p->d->profiles) == profile; i++) {
        const struct port *a = port_on(p, &one, i), *b = port_on(p, &other, i);
        if (!a || !b || shape_rival(p->d->doubts, a) || shape_rival(p->d->doubts, b) ||
            !shapes_dispute(p->d->doubts, a, b))
            continue;
        struct finding *finding = report_pair(
            p, profile,
            str_format(arena, "%s is %s", place_on(p, &one, i), shape_text(arena, &a->shape)),
            str_format(arena, "%s is %s", place_on(p, &other, i), shape_text(arena, &b->shape)), a,
            b);
        doubt_shape(p->d->doubts, finding, a, &b->shape);
        doubt_shape(p->d->doubts, finding, b, &a->shape);
    }
}

static void check_flag(const struct pairing *p, struct side outputs)
{
    const struct port *flag = port_on(p, &outputs, 0);
    struct arena *arena = p->d->arena;
    bool is_bool = !flag || !flag->format.element || format_rival(p->d->doubts, flag) ||
                   flag->format.element == ELEMENT_BOOL;
    if (is_bool && (!flag || shape_rival(p->d->doubts, flag) ||
                    ((flag->shape.rank <= 1 || node_is(p->node, OP_LOOP)) &&
                     !counts_differ(shape_count_from(&flag->shape, 0), 1))))
        return;
    struct finding *finding =
        REPORT(p->d, RULE_SUBGRAPH_SIGNATURE, p->node, p->node->name.loc, "in '%s', %s is %s",
               p->node->label, place_on(p, &outputs, 0),
               is_bool ? shape_text(arena, &flag->shape) : format_text(arena, &flag->format));
    finding_help(finding, "whether to go on is one bool, of shape [] or [1]");
}

static bool check_if(const struct pairing *p, const struct call *call, struct side operands,
                     struct side results)
{
    struct side then_in = side_of_graph("then branch", call->callees[0], false);
    struct side else_in = side_of_graph("else branch", call->callees[1], false);
    struct side then_out = side_of_graph("then branch", call->callees[0], true);
    struct side else_out = side_of_graph("else branch", call->callees[1], true);
    operands.noun = "further operand";
    if (!pair_counts(p, else_out, then_out) || !pair_counts(p, then_out, results) ||
        !pair_counts(p, then_in, operands) || !pair_counts(p, else_in, operands))
        return false;
    pair_types(p, else_out, then_out);
    pair_types(p, results, then_out);
    pair_types(p, then_in, operands);
    pair_types(p, else_in, operands);
    pair_shapes(p, else_out, then_out, PROFILE_LUCI);
    return true;
}

static bool check_while(const struct pairing *p, const struct call *call, struct side operands,
                        struct side results)
{
    struct side test_in = side_of_graph("condition", call->callees[0], false);
    struct side test_out = side_of_graph("condition", call->callees[0], true);
    struct side body_in = side_of_graph("body", call->callees[1], false);
    struct side body_out = side_of_graph("body", call->callees[1], true);
    if (test_out.count == 1)
        check_flag(p, test_out);
    else
        finding_help(REPORT(p->d, RULE_SUBGRAPH_SIGNATURE, p->node, p->node->name.loc,
                            "in '%s', %s", p->node->label, count_on(p, &test_out)),
                     "a condition has one output, which says whether to go on");
    if (!pair_counts(p, body_in, test_in) || !pair_counts(p, body_out, test_in) ||
        !pair_counts(p, test_in, operands) || results.count != operands.count)
        return false;
    pair_types(p, body_in, test_in);
    pair_types(p, body_out, test_in);
    pair_types(p, operands, test_in);
    pair_types(p, results, operands);
    pair_shapes(p, body_in, test_in, 0);
    pair_shapes(p, body_out, test_in, PROFILE_LUCI);
    return true;
}

static bool check_loop(const struct pairing *p, const struct call *call, struct side operands,
                       struct side results)
{
    struct side body_in = side_of_graph("body", call->callees[0], false);
    struct side body_out = side_of_graph("body", call->callees[0], true);
    size_t carried = operands.count - 2;
    if (!pair_counts(p, body_in, operands))
        return false;
    if (body_out.count != results.count + 1 || results.count < carried) {
        finding_help(
            REPORT(p->d, RULE_SUBGRAPH_SIGNATURE, p->node, p->node->name.loc, "in '%s', %s and %s",
                   p->node->label, count_on(p, &body_out), count_on(p, &results)),
            "the body gives the condition and then each result, the %zu carried first", carried);
        return false;
    }
    check_flag(p, body_out);
    pair_types(p, part_of(body_in, 0, 2), part_of(operands, 0, 2));
    pair_types(p, part_of(body_in, 2, carried), part_of(operands, 2, carried));
    pair_types(p, part_of(body_out, 1, carried), part_of(body_in, 2, carried));
    pair_types(p, results, part_of(body_out, 1, results.count));
    return true;
}

static bool may_be_lengths(const struct port *port)
{
    return !port || !port->format.element || port->format.element == ELEMENT_INT64;
}

/* The body takes a slice of each operand, and gives one of each result. Before opset 9 the first
 * operand held the lengths of the sequences, which the body does not get. */
static bool check_scan(const struct pairing *p, const struct call *call, struct side operands,
                       struct side results)
{
    struct side body_in = side_of_graph("body", call->callees[0], false);
    struct side body_out = side_of_graph("body", call->callees[0], true);
    if (operands.count == body_in.count + 1 && may_be_lengths(operands.operands[0]))
        operands = part_of(operands, 1, body_in.count);
    if (!pair_counts(p, body_in, operands) || !pair_counts(p, body_out, results))
        return false;
    /* What a sequence holds is not followed. */
    if (str_equal(p->node->op_name.text, "onnx.SequenceMap"))
        return true;
    pair_types(p, body_in, operands);
    pair_types(p, results, body_out);
    return true;
}

static bool check_plain_call(const struct pairing *p, const struct call *call, struct side operands,
                             struct side results)
{
    struct side inputs = side_of_graph("callee", call->callees[0], false);
    struct side outputs = side_of_graph("callee", call->callees[0], true);
    if (!pair_counts(p, inputs, operands) || !pair_counts(p, outputs, results))
        return false;
    pair_types(p, inputs, operands);
    pair_types(p, results, outputs);
    /* One that is called from several places can state the shapes of only one of them. */
    if (p->d->callers[call->callees[0]->index] == 1)
        pair_shapes(p, inputs, operands, 0);
    return true;
}

static void report_missing_subgraph(struct deriver *d, const struct node *node, const char *key)
{
    const struct setting *attribute = settings_find(&node->attributes, key);
    struct finding *finding = attribute
                                  ? REPORT(d, RULE_MISSING_SUBGRAPH, node, attribute->loc,
                                           "'%s' of '%s' is %s, but there is no such subgraph", key,
                                           node->label, value_text(d->arena, &attribute->value))
                                  : REPORT(d, RULE_MISSING_SUBGRAPH, node, node->name.loc,
                                           "'%s' names no subgraph as its '%s'", node->label, key);
    size_t count = d->graph->model->graphs.count - 1;
    if (count == 1)
        finding_help(finding, "give the name of the one subgraph, or its index 1");
    else if (count)
        finding_help(finding, "give the name of a subgraph, or its index from 1 to %zu", count);
    else
        finding_help(finding, "the file has no subgraphs");
}

static void check_captures(struct deriver *d, const struct node *node, const struct graph *callee)
{
    EACH_NODE (inner, callee) {
        if (!node_is(inner, OP_CAPTURE) || captured(node, inner))
            continue;
        finding_help(REPORT(d, RULE_SUBGRAPH_SIGNATURE, node, node->name.loc,
                            "'%s' has no arg for the capture '%s' of its subgraph", node->label,
                            inner->label),
                     "a capture with 'index: K' is the caller's arg 'capture_K'");
        return;
    }
}

bool check_call(struct deriver *d, const struct node *node, const struct call *call)
{
    bool is_whole = true;
    for (size_t i = 0; i < MOST_CALLEES && call->keys[i]; i++) {
        const struct graph *callee = call->callees[i];
        if (!callee)
            report_missing_subgraph(d, node, call->keys[i]);
        else if (d->callers[callee->index] == 1)
            check_captures(d, node, callee);
        else if (d->has_captures[callee->index])
            UNCHECKED(d, CHECK_SHAPES, node, node->name.loc,
                      "its subgraph has several callers, so its captures were not checked");
        /* A subgraph that could not be read may have lost inputs or outputs. */
        is_whole &= callee && (!callee->unlinked || callee->outputs.count > 0);
    }
    if (!is_whole)
        return false;

    struct pairing p = {d, node};
    struct side operands = {.noun = "operand", .operands = call->operands, .count = call->count};
    struct side results = {.noun = "result", .count = node->outputs.count};
    switch (node->op->id) {
    case OP_IF:
        return check_if(&p, call, operands, results);
    case OP_WHILE:
        return check_while(&p, call, operands, results);
    case OP_LOOP:
        return check_loop(&p, call, operands, results);
    case OP_SCAN:
        return check_scan(&p, call, operands, results);
    default:
        return check_plain_call(&p, call, operands, results);
    }
}
