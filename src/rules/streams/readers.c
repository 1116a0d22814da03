/* A valid/ready stream has exactly one reader. */
#include "rules/checker.h"

enum {
    READERS_NOTED = 8
};

struct readers {
    const struct port *first;
    struct finding *fanout;
    bool leaves; /* it is a declared output of the graph */
    bool unsure; /* it runs into an implicit node that merges or splits streams */
};

struct survey {
    struct checker *c;
    struct readers **by_node; /* then by output */
};

static struct readers *readers_of(const struct survey *survey, const struct port *output)
{
    return &survey->by_node[output->node->id][output - output->node->outputs.items];
}

static void add_reader(struct finding *finding, const struct port *reader)
{
    finding_add_node(finding, reader->node);
    finding_mark_edge(finding, reader);
    if (finding->notes.count < READERS_NOTED)
        finding_note(finding, reader->from.loc, "'%s' reads it here", reader->node->label);
}

static struct finding *report_fanout(struct checker *c, const struct port *origin)
{
    const struct node *node = origin->node;
    struct finding *finding =
        REPORT(c, RULE_UNFORKED_FANOUT, node, origin->loc,
               "'%s' of '%s' has several consumers and no fork", origin->name, node->label);
    const struct emitter *emitter = emitter_of(c->graph);
    bool is_copied = !node_is_hardware(node) && emitter->copies_inputs;
    if (is_copied)
        finding_help(finding, "the emitter gives each a top-level port of its own; drive them all");
    else
        finding_help(finding, "each would drive its ready; %s", emitter->fork_advice);
    if (is_copied || c->graph->stage == STAGE_BEFORE_FORKS)
        finding->severity = SEVERITY_WARNING;
    return finding;
}

static void note_reader(struct survey *survey, const struct port *input)
{
    const struct node *node = input->node, *source = input->origin->node;
    struct readers *readers = readers_of(survey, input->origin);
    if (!node_is_hardware(source) && !(node_is(source, OP_PLACEHOLDER) && node_is_hardware(node)))
        return;
    if (!node_is_hardware(node) && !node_is(node, OP_OUTPUT)) {
        const struct port *result = node_output(node);
        readers->unsure |= !node_has(node, OP_READS_NO_DATA) && result && result->origin == result;
        return;
    }
    if (!readers->first && (!readers->leaves || !node_is_hardware(node))) {
        readers->first = input;
        return;
    }
    if (!readers->fanout) {
        readers->fanout = report_fanout(survey->c, input->origin);
        if (readers->first)
            add_reader(readers->fanout, readers->first);
        else
            finding_note(readers->fanout, survey->c->graph->outputs.loc,
                         "it is also an output of the graph");
    }
    add_reader(readers->fanout, input);
}

static void check_unread_outputs(const struct survey *survey, const struct node *node)
{
    struct checker *c = survey->c;
    bool doubled = false;
    EACH_OUTPUT (output, node)
        doubled |= holds_off(c->doubts, readers_of(survey, output)->fanout, CHECK_LANES, node);

    EACH_OUTPUT (output, node) {
        const struct readers *readers = readers_of(survey, output);
        if (readers->unsure && !readers->first && !readers->leaves)
            UNCHECKED(c, CHECK_LANES, node, output->loc,
                      "'%s' runs into an implicit node that merges or splits streams, which hides "
                      "its readers",
                      output->name);
        if (readers->first || readers->leaves || readers->unsure || doubled ||
            output->role != PORT_DATA)
            continue;
        struct finding *finding = REPORT(c, RULE_UNREAD_STREAM, node, output->loc,
                                         "nothing reads '%s' of '%s'", output->name, node->label);
        finding_help(finding,
                     "unless its ready is tied high, the node stalls and so do its inputs");
        /* A fork waits for all of its arms. */
        if (emitter_of(c->graph)->leaves_ready_open && node_is(node, OP_FORK))
            finding->severity = SEVERITY_ERROR;
    }
}

void check_stream_readers(struct checker *c)
{
    if (c->graph->shares_results)
        return;
    struct arena scratch;
    arena_begin_scratch(&scratch, c->arena->guard);
    struct survey survey = {c, NEW_ARRAY(&scratch, struct readers *, c->graph->nodes.count)};
    bool has_output = false, is_linked = true;
    EACH_NODE (node, c->graph) {
        survey.by_node[node->id] = NEW_ARRAY(&scratch, struct readers, node->outputs.count);
        has_output |= node_is(node, OP_OUTPUT);
    }
    EACH (output, c->graph->outputs) {
        const struct port *origin =
            output->port && output->port->is_output ? output->port->origin : NULL;
        if (origin && node_is_hardware(origin->node))
            readers_of(&survey, origin)->leaves = true;
        has_output |= origin != NULL;
        is_linked &= output->port != NULL;
    }
    EACH_NODE (node, c->graph) {
        EACH_INPUT (input, node) {
            if (input->origin)
                note_reader(&survey, input);
            is_linked &= input->origin || !input->from.text;
        }
    }
    /* With no outputs the graph is a fragment, whose loose ends are its outputs. */
    if (has_output && is_linked && !c->graph->unlinked)
        EACH_NODE (node, c->graph)
            if (node_is_hardware(node))
                check_unread_outputs(&survey, node);
    guard_release(c->arena->guard);
}
