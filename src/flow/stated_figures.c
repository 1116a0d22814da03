/* What the graph states of schedules and depths, against what the real RTL does. */
#include "flow/rules.h"

static void compare_buffer(const struct flow_checker *c, const struct port *input,
                           const struct built_buffer *built)
{
    int64_t stated = stated_depth(c->graph, input);
    const char *name =
        built->name ? str_format(c->findings->arena, "'%s'", built->name) : "the buffer";
    struct finding *finding;
    if (stated && built->capacity == UNKNOWN && !c->measured->top_level_ran) {
        finding = UNCHECKED(c, CHECK_DEPTH, input->origin->node, built->loc,
                            "nothing gives the depth of %s, before '%s'", name, input->node->label);
    } else {
        return;
    }
    finding_add_node(finding, input->node);
    finding_mark_edge(finding, input);
}

void check_stated_figures(const struct flow_checker *c)
{
    if (!c->measured->nodes.count && !c->measured->buffers.count)
        return;
    EACH_NODE (node, c->graph) {
        EACH_INPUT (input, node)
            if (input->origin && input->interface && built_buffer(c->measured, input))
                compare_buffer(c, input, built_buffer(c->measured, input));
    }
}
