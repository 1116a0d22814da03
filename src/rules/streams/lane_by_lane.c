/* A node that works lane by lane has the same lanes on all of its streams. */
#include "ir/edits.h"
#include "rules/checker.h"

static void check_same_lanes(struct checker *c, const struct port *port, const struct port *model)
{
    for (uint32_t axis = 0; port->stream.axes && model->stream.axes &&
                            axis < port->stream.axis_count && axis < model->stream.axis_count;
         axis++)
        tie_settings(c->findings, port->stream.axes[axis].source, model->stream.axes[axis].source);
    if (port == model || !lanes_dispute(c->doubts, port, model))
        return;
    const struct node *node = port->node;
    const struct setting *source = stream_differing_source(&port->stream, &model->stream);
    const struct setting *model_source = stream_differing_source(&model->stream, &port->stream);
    struct finding *finding = REPORT_PARAMETER(c, RULE_PARAMETER_RELATION, node, source->loc,
                                               "'%s' has %s on '%s' but %s on '%s'", node->label,
                                               stream_text(c->arena, &port->stream), port->name,
                                               stream_text(c->arena, &model->stream), model->name);
    finding_note(finding, model_source->loc, "%s is set here", model_source->name);
    finding_help(finding, "the module works lane by lane, so the two must be equal");
    edit_lanes(finding, port, source, setting_integer(model_source, 1));
    doubt_lanes(c->doubts, finding, port, &model->stream);
    doubt_lanes(c->doubts, finding, model, &port->stream);
}

/* A module of the user's own may convert widths as it goes, unless its operator rules that out. */
static bool works_lane_by_lane(const struct node *node)
{
    return node_is(node, OP_RELU) || node_is(node, OP_FORK) ||
           module_has(node, MODULE_LANE_BY_LANE);
}

void check_lane_by_lane(struct checker *c)
{
    EACH_NODE (node, c->graph) {
        const struct port *input =
            node_is_hardware(node) && works_lane_by_lane(node) ? node_input(node) : NULL;
        EACH_PORT (port, node)
            if (input && port->role == PORT_DATA)
                check_same_lanes(c, port, input);
    }
}
