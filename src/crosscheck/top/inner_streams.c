#include "crosscheck/top/inner_streams.h"

#include "rtl/netlist/bit_runs.h"

/* A net may be oversized on purpose, with nothing in the bits that the pin drops. */
static bool drops_data(struct top_context *top, const struct net *pin, int64_t given)
{
    struct operand at = {NULL, pin->bits, pin->wires->first, pin->owner->parent};
    while (at.bit < given) {
        struct source_bit source = trace_deep(top->hierarchy, at);
        if (source.kind != SOURCE_NONE && source.kind != SOURCE_CONSTANT)
            return true;
        at.bit += source.length;
    }
    return false;
}

static void check_instance(struct top_context *top, const struct node *node,
                           struct instance *instance)
{
    struct stream_ends ends = streams_of(top->hierarchy, instance);
    EACH (end, ends) {
        struct net *data = (*end)->wires[WIRE_DATA].net;
        int64_t given = data && !(*end)->writes && is_implicit_resize(data->wires)
                            ? expression_bits(top->hierarchy, data->wires->first)
                            : UNKNOWN;
        if (given == UNKNOWN || given <= data->bits || !data->is_live ||
            !drops_data(top, data, given))
            continue;
        struct finding *finding =
            top_report(top, RULE_TOP_MISWIRED, node, data->connection,
                       "%s has %" PRId64 " bit%s, but is given %" PRId64,
                       net_text(top->arena, data), data->bits, plural(data->bits), given);
        finding->severity = SEVERITY_WARNING;
        finding_help(finding, "pass the width down, or select the bits that are meant");
        return;
    }
}

void check_inner_streams(struct top_context *top)
{
    const struct hierarchy *hierarchy = top->hierarchy;
    const struct node **within =
        NEW_ARRAY(top->arena, const struct node *, hierarchy->instances.count);
    struct map seen = {.arena = top->arena};
    for (size_t id = 1; id < hierarchy->instances.count && top->is_draft; id++) {
        struct instance *instance = hierarchy->instances.items[id];
        const struct node *node = within[instance->parent->id];
        within[id] = node ? node : block_of(top, instance)->node;
        if (node && !top->c->instances[node->id] && !entry_for(&seen, instance->element, 0)->mark++)
            check_instance(top, node, instance);
    }
}
