/* Producers come before consumers. Where one does not, is it a cycle or only the order? */
#include "infer/deriver.h"

enum {
    NAMES_SHOWN = 8
};

/* Tarjan's strongly connected components, with the path on the heap. */
struct visit {
    uint32_t number, lowest; /* from 1; 0 until visited */
    uint32_t component;      /* the number of its root; 0 until settled */
    size_t next_input;
};

struct search {
    struct arena *scratch;
    struct visit *visits;
    LIST(const struct node *) path, unsettled;
    uint32_t visited;
};

static void enter(struct search *s, const struct node *node)
{
    s->visits[node->id].number = s->visits[node->id].lowest = ++s->visited;
    PUSH(s->scratch, s->path, node);
    PUSH(s->scratch, s->unsettled, node);
}

static void leave(struct search *s)
{
    const struct node *node = s->path.items[--s->path.count];
    const struct visit *visit = &s->visits[node->id];
    if (visit->lowest == visit->number)
        while (!visit->component)
            s->visits[s->unsettled.items[--s->unsettled.count]->id].component = visit->number;
    if (s->path.count) {
        struct visit *parent = &s->visits[s->path.items[s->path.count - 1]->id];
        parent->lowest = (uint32_t)smaller_of(parent->lowest, visit->lowest);
    }
}

static void search_from(struct search *s, const struct node *start)
{
    enter(s, start);
    while (s->path.count) {
        const struct node *node = s->path.items[s->path.count - 1];
        struct visit *visit = &s->visits[node->id];
        if (visit->next_input == node->inputs.count) {
            leave(s);
            continue;
        }
        const struct port *input = &node->inputs.items[visit->next_input++];
        const struct port *producer = port_closes_loop(input) ? NULL : input->producer;
        const struct visit *next = producer ? &s->visits[producer->node->id] : NULL;
        if (next && !next->number)
            enter(s, producer->node);
        else if (next && !next->component)
            visit->lowest = (uint32_t)smaller_of(visit->lowest, next->number);
    }
}

static bool points_forward(const struct port *input)
{
    return input->producer && input->producer->node->id >= input->node->id &&
           !port_closes_loop(input);
}

static struct finding *report_cycle(struct deriver *d, const struct port *input)
{
    const struct node *node = input->node, *producer = input->producer->node;
    struct finding *finding =
        producer == node
            ? REPORT(d, RULE_CYCLE, node, input->from.loc, "'%s' reads its own result", node->label)
            : REPORT(d, RULE_CYCLE, node, input->from.loc,
                     "'%s' reads '%s', which depends on '%s' in turn", node->label, producer->label,
                     node->label);
    finding_help(finding, "no node on a cycle ever gets its first beat; read an earlier node%s",
                 d->graph->model->is_native && d->graph->has_hardware
                     ? ", or state the loop's 'initial_beats' in this arg's interface"
                     : "");
    return finding;
}

static void report_forward_edge(struct deriver *d, const struct port *input)
{
    const struct node *producer = input->producer->node;
    struct finding *finding =
        REPORT(d, RULE_FORWARD_REFERENCE, input->node, input->from.loc,
               "'%s' reads '%s', which is listed after it", input->node->label, producer->label);
    finding_add_node(finding, producer);
    finding_mark_edge(finding, input);
    finding_note(finding, producer->name.loc, "'%s' is here", producer->label);
    finding_help(finding, "list producers before their consumers");
}

/* The edge is itself the mistake, so nothing is compared across it. */
static void cut(struct graph *graph, struct port *input)
{
    graph_own_port(graph, input->producer)->readers--;
    input->producer = input->origin = NULL;
    graph->unlinked = true;
}

static void report_forward_edges(struct deriver *d, const struct search *s)
{
    struct finding **cycles = NEW_ARRAY(s->scratch, struct finding *, s->visited + 1);
    EACH_NODE (node, d->graph) {
        uint32_t component = s->visits[node->id].component;
        bool reports_it = false;
        EACH_INPUT (input, node) {
            if (!points_forward(input))
                continue;
            if (s->visits[input->producer->node->id].component != component) {
                report_forward_edge(d, input);
                continue;
            }
            if (!cycles[component]) {
                cycles[component] = report_cycle(d, input);
                reports_it = true;
            }
            finding_mark_edge(cycles[component], input);
            cut(d->graph, input);
        }
        struct finding *cycle = cycles[component];
        if (cycle && !reports_it) {
            finding_add_node(cycle, node);
            if (cycle->notes.count < NAMES_SHOWN)
                finding_note(cycle, node->name.loc, "'%s' is on the cycle", node->label);
        }
    }
}

void cut_cycles(struct deriver *d)
{
    bool ordered = true;
    EACH_NODE (node, d->graph)
        EACH_INPUT (input, node)
            ordered &= !points_forward(input);
    if (ordered)
        return;

    struct arena scratch;
    arena_begin_scratch(&scratch, d->arena->guard);
    struct search s = {.scratch = &scratch,
                       .visits = NEW_ARRAY(&scratch, struct visit, d->graph->nodes.count)};
    EACH_NODE (node, d->graph)
        if (!s.visits[node->id].number)
            search_from(&s, node);
    report_forward_edges(d, &s);
    guard_release(d->arena->guard);
}
