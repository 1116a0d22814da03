/* A graph's lists of inputs and outputs. */
#include "rules/checker.h"

static const char *graph_subject(struct checker *c)
{
    const struct graph *graph = c->graph;
    if (graph->index == 0)
        return "the graph";
    return graph->name.text && *graph->name.text
               ? str_format(c->arena, "the subgraph '%s'", graph->name.text)
               : str_format(c->arena, "subgraph #%u", graph->index);
}

static const char *terminal_text(struct arena *arena, const struct terminal *terminal)
{
    return terminal->result.text
               ? str_format(arena, "'%s' of '%s'", terminal->result.text, terminal->from.text)
               : str_format(arena, "'%s'", terminal->from.text);
}

static void check_outputs(struct checker *c)
{
    const struct graph *graph = c->graph;
    EACH (output, graph->outputs)
        if (!output->port && output->from.text)
            finding_help(REPORT(c, RULE_DANGLING_OUTPUT, NULL, output->from.loc,
                                "%s gives %s as an output, but there is no such result",
                                graph_subject(c), terminal_text(c->arena, output)),
                         "an output is a result of one of the graph's own nodes");

    /* What a subgraph must give is its caller's business. */
    if (graph->index == 0 && graph->outputs.count == 0 && !graph->unlinked &&
        !graph->model->is_draft) {
        struct finding *finding =
            REPORT(c, RULE_NO_OUTPUTS, NULL, graph->outputs.loc, "the graph has no outputs");
        finding_help(finding, "add a node with 'op: output', or list results under 'outputs'");
        /* Hardware still runs, with its loose ends for outputs. */
        if (graph->has_hardware && !graph->outputs.declared && !(c->profiles & PROFILE_OXFUSE))
            finding->severity = SEVERITY_WARNING;
    } else if (graph->outputs.count == 0 && !graph->unlinked && c->profiles & PROFILE_OXFUSE) {
        help_with_restriction(REPORT(c, RULE_OXFUSE_RESTRICTION, NULL, graph->outputs.loc,
                                     "%s has no outputs", graph_subject(c)),
                              PROFILE_OXFUSE);
    }

    size_t names = graph->output_names.count, outputs = graph->outputs.count;
    if (graph->output_names.items && names != outputs && outputs > 0)
        finding_help(REPORT(c, RULE_OUTPUT_NAMES, NULL, graph->output_names.loc,
                            "%s has %zu output%s but %zu name%s for them", graph_subject(c),
                            outputs, plural((int64_t)outputs), names, plural((int64_t)names)),
                     "give each output one name");
}

/* Returns the placeholder, or NULL if the entry is no new one. */
static const struct node *check_input(struct checker *c, const struct terminal *input,
                                      const bool *listed)
{
    const struct node *node = input->port ? input->port->node : NULL;
    if (node && node_is(node, OP_PLACEHOLDER) && !listed[node->id])
        return node;
    if (!node && !input->from.text)
        return NULL;
    const char *name = input->from.text ? terminal_text(c->arena, input)
                                        : str_format(c->arena, "'%s'", node->label);
    finding_help(REPORT(c, RULE_INPUT_LIST, node, input->from.loc, "%s lists %s as an input%s",
                        graph_subject(c), name,
                        !node                           ? ", but there is no such tensor"
                        : node_is(node, OP_PLACEHOLDER) ? " twice"
                                                        : ", but the graph itself produces it"),
                 "list each placeholder once, and nothing else");
    return NULL;
}

static void check_inputs(struct checker *c)
{
    bool *listed = NEW_ARRAY(c->arena, bool, c->graph->nodes.count);
    bool is_sound = true, is_ordered = true;
    const struct node *last = NULL;
    EACH (input, c->graph->inputs) {
        const struct node *node = check_input(c, input, listed);
        is_sound &= node != NULL;
        if (!node)
            continue;
        listed[node->id] = true;
        if (last && last->id > node->id && is_ordered && c->profiles & PROFILE_OXFUSE) {
            help_with_restriction(REPORT(c, RULE_OXFUSE_RESTRICTION, node, input->from.loc,
                                         "the input '%s' is listed after '%s', but comes before it",
                                         node->label, last->label),
                                  PROFILE_OXFUSE);
            is_ordered = false;
        }
        last = node;
    }
    /* A wrong entry most likely stands for the one that is missing. */
    EACH_NODE (node, c->graph)
        if (is_sound && node_is(node, OP_PLACEHOLDER) && !listed[node->id])
            finding_help(REPORT(c, RULE_INPUT_LIST, node, c->graph->inputs.loc,
                                "%s does not list the placeholder '%s' among its inputs",
                                graph_subject(c), node->label),
                         "nothing would give it a value; list it, or make it a constant");
}

void check_terminals(struct checker *c)
{
    check_outputs(c);
    if (c->graph->inputs.declared)
        check_inputs(c);
}
