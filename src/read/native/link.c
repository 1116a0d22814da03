#include "read/native/link.h"

#include "read/native/port_names.h"

/* Bounds the search for what was meant, which would otherwise be quadratic. */
enum {
    NEIGHBOURS_SEARCHED = 32
};

/* Which of the nodes that share a name was meant is anyone's guess, and the names are reported. */
static const struct node ambiguous;

static void index_nodes(struct native_reader *r, struct map *by_name)
{
    map_reserve(by_name, r->graph->nodes.count);
    EACH_NODE (node, r->graph) {
        const char *handle = node->handle ? node->handle : node->name.text;
        const struct node *twin = *handle ? map_add(by_name, handle, node) : NULL;
        if (!twin)
            continue;
        map_entry(by_name, handle, strlen(handle))->value = (void *)&ambiguous;
        if (node->handle || twin->handle)
            finding_help(node_report(r->findings, RULE_DUPLICATE_NAME, node, node->name.loc,
                                     "two nodes go by '%s'", handle),
                         "an 'id' must differ from every other, and from the names in use");
    }
}

static const struct port *port_named(const struct ports *ports, const char *name)
{
    int index;
    const char *end = str_read_index(name, &index);
    return end && str_in(end, (const char *const[]){"", ".0", NULL})
               ? ports_at(ports, index)
               : native_find_port(ports, name);
}

static void link_input(struct native_reader *r, struct port *input, const struct node *producer,
                       const struct word *result)
{
    input->producer = result ? port_named(&producer->outputs, result->text) : node_output(producer);
    if (input->producer) {
        graph_own_port(r->graph, input->producer)->readers++;
        return;
    }
    r->graph->unlinked = true;
    /* A producer that should have results and has none is reported for that. */
    if (producer->incomplete ||
        (producer->outputs.count == 0 && producer->op && producer->op->results.fewest > 0))
        return;

    const struct node *node = input->node;
    struct finding *finding =
        result ? node_report(r->findings, RULE_DANGLING_INPUT, node, result->loc,
                             "'%s' reads '%s' of '%s', which has no such result", node->label,
                             result->text, producer->label)
               : node_report(r->findings, RULE_DANGLING_INPUT, node, input->from.loc,
                             "'%s' reads '%s', which has no results", node->label, producer->label);
    finding_add_node(finding, producer);
    struct nearest nearest = {.word = result ? result->text : ""};
    native_offer_ports(&nearest, &producer->outputs);
    if (nearest.best)
        finding_help(finding, "did you mean '%s'?", nearest.best);
    else
        finding_help(finding, "give '%s' a result", producer->label);
}

static bool is_unread(const struct node *node)
{
    const struct port *output = node_output(node);
    return output ? output->readers == 0 && !node_is(node, OP_OUTPUT) : node->incomplete;
}

/* The earlier node that nothing reads, or else the one with nearly that name. */
static const struct node *likely_producer(const struct graph *graph, const struct port *input)
{
    struct nearest unread = {.word = input->from.text}, any = unread;
    const struct node *best_unread = NULL, *best = NULL;
    for (uint32_t back = 1; back <= NEIGHBOURS_SEARCHED && back <= input->node->id; back++) {
        const struct node *node = graph_node(graph, input->node->id - back);
        if (is_unread(node) && nearest_offer(&unread, node->name.text))
            best_unread = node;
        if (nearest_offer(&any, node->name.text))
            best = node;
    }
    return best_unread ? best_unread : nearest_typo(&any) ? best : NULL;
}

static void report_missing_node(struct native_reader *r, const struct port *input,
                                struct map *reported, const struct map *by_name)
{
    r->graph->unlinked = true;
    struct finding *finding = map_get(reported, input->from.text);
    if (finding) {
        finding_add_node(finding, input->node);
        finding_note(finding, input->from.loc, "'%s' reads it too", input->node->label);
        return;
    }
    const struct node *likely = likely_producer(r->graph, input);
    /* A producer that has lost its name, or been given another's, is reported for that. */
    if (likely && is_unread(likely) && !likely->handle &&
        (!*likely->name.text || map_get(by_name, likely->name.text) == &ambiguous))
        return;

    finding = node_report(r->findings, RULE_DANGLING_INPUT, input->node, input->from.loc,
                          "'%s' reads '%s', but no node has that name", input->node->label,
                          input->from.text);
    map_add(reported, input->from.text, finding);
    if (likely) {
        finding_add_node(finding, likely);
        finding_help(finding, "did you mean '%s'?", likely->label);
    } else {
        finding_help(finding, "'from' takes the name of the node that produces this input");
    }
}

/* The rules report a terminal that names nothing, so one whose fault is known loses its name. */
static void link_terminals(const struct terminals *terminals, const struct map *by_name)
{
    EACH (terminal, *terminals) {
        const struct node *node =
            terminal->from.text ? map_get(by_name, terminal->from.text) : NULL;
        const char *result = terminal->result.text;
        if (node && node_is(node, OP_OUTPUT) && node->outputs.count == 0)
            terminal->port = port_named(&node->inputs, result ? result : "0");
        else if (node)
            terminal->port = result ? port_named(&node->outputs, result) : node_output(node);
        if (node == &ambiguous || (node && node->incomplete && !terminal->port))
            terminal->from.text = NULL;
    }
}

void native_link(struct native_reader *r)
{
    struct arena scratch;
    arena_begin_scratch(&scratch, r->arena->guard);
    struct map by_name = {.arena = &scratch}, reported = {.arena = &scratch};
    LIST(const struct port *) dangling = {0};
    index_nodes(r, &by_name);

    size_t next_named = 0;
    EACH_NODE (node, r->graph) {
        EACH_INPUT (input, node) {
            if (!input->from.text)
                continue;
            const struct word *result = NULL;
            if (next_named < r->named_results.count &&
                r->named_results.items[next_named].input == input)
                result = &r->named_results.items[next_named++].result;

            const struct node *producer = map_get(&by_name, input->from.text);
            if (!producer && r->is_incomplete)
                continue;
            r->graph->edge_count += !producer || producer->position != NO_POSITION;
            if (!producer)
                PUSH(&scratch, dangling, input);
            else if (producer == &ambiguous)
                r->graph->unlinked = true;
            else
                link_input(r, input, producer, result);
        }
    }
    link_terminals(&r->graph->inputs, &by_name);
    link_terminals(&r->graph->outputs, &by_name);
    EACH (subject, r->subjects) {
        const struct node *node = map_get(&by_name, subject->handle);
        if (node && node != &ambiguous)
            finding_add_node(subject->finding, node);
    }
    EACH (input, dangling)
        report_missing_node(r, *input, &reported, &by_name);
    guard_release(r->arena->guard);
}
