/* A node's parameters can be written in Verilog, and its interface gives the lanes that they do
 * not. */
#include "infer/deriver.h"
#include "ir/edits.h"

/* The size of a range written [N:0], [0:N] or [$clog2(N)-1:0]; UNKNOWN for any other. */
static int64_t range_size(const char *range)
{
    int bound;
    if (str_after(str_read_index(str_after(range, "["), &bound), ":0]") ||
        str_after(str_read_index(str_after(range, "[0:"), &bound), "]"))
        return bound + 1;
    if (str_after(str_read_index(str_after(range, "[$clog2("), &bound), ")-1:0]") && bound > 1)
        return ceil_log2(bound);
    return UNKNOWN;
}

/* The declaration is emitted as it stands, so the list has to fit it. */
static void check_declaration(struct deriver *d, const struct node *node, struct setting *parameter)
{
    const char *key = parameter->declaration;
    const struct value *list = &parameter->value;
    const char *unpacked = strrchr(key, '[');
    if (list->kind != VALUE_LIST || key[0] != '[' || unpacked == key ||
        strchr(key + 1, '[') != unpacked || strrchr(key, ']')[1])
        return;
    int64_t bits = range_size(key), entries = range_size(unpacked);
    const char *fault = NULL;
    if (counts_differ(entries, list->count))
        fault = str_format(d->arena, "%" PRId64 " entries, but has %u", entries, list->count);
    for (uint32_t i = 0; !fault && bits != UNKNOWN && bits < 63 && i < list->count; i++)
        if (list->items[i].kind == VALUE_INTEGER && list->items[i].integer >= INT64_C(1) << bits)
            fault = str_format(d->arena, "%" PRId64 " bit%s, but entry %u is %s", bits,
                               plural(bits), i, list->items[i].text);
    if (!fault)
        return;
    finding_help(node_report(d->findings, RULE_INVALID_PARAMETER, node, parameter->key,
                             "%s of '%s' is declared with %s", parameter->name, node->label, fault),
                 "correct the range in the key, or the list");
    parameter->rejected = true;
}

static bool holds_a_mapping(const struct value *value)
{
    for (uint32_t i = 0; value->kind == VALUE_LIST && i < value->count; i++)
        if (value->items[i].kind == VALUE_MAPPING)
            return true;
    return value->kind == VALUE_MAPPING;
}

static void check_parameter(struct deriver *d, const struct node *node, struct setting *parameter)
{
    if (parameter->declaration)
        check_declaration(d, node, parameter);
    if (parameter->rejected || !d->graph->model->is_native || !holds_a_mapping(&parameter->value))
        return;
    REPORT(d, RULE_INVALID_PARAMETER, node, parameter->loc,
           "%s of '%s' must be a number, a string or a list of them, not %s", parameter->name,
           node->label, value_text(d->arena, &parameter->value));
    parameter->rejected = true;
}

static void take_stated_lanes(struct deriver *d, struct port *port, const struct setting *stated)
{
    struct lanes lanes = {stated->value.integer, stated};
    struct stream stream = {arena_copy(d->arena, &lanes, 1, sizeof lanes), 1, .flat = true,
                            .order_is_assumed = true};
    if (!port->stream.axes)
        port->stream = stream;
    if (stream_lanes(&port->stream) == lanes.count)
        return;

    struct finding *finding = REPORT_PARAMETER(
        d, RULE_PARAMETER_MISMATCH, port->node, stated->loc,
        "the interface gives '%s' of '%s' %s, but its parameters give it %s", port->name,
        port->node->label, stream_text(d->arena, &stream), stream_text(d->arena, &port->stream));
    const struct setting *source = stream_source(&port->stream);
    finding_note(finding, source->loc, "%s is set here", source->name);
    finding_help(edit_lanes(finding, port, stated, stream_lanes(&port->stream)),
                 "make the two agree");
    doubt_lanes(d->doubts, finding, port, arena_copy(d->arena, &stream, 1, sizeof stream));
}

void derive_lanes(struct deriver *d)
{
    EACH_NODE (node, d->graph) {
        EACH_PARAMETER (parameter, node)
            check_parameter(d, node, parameter);
        EACH_PORT (port, node)
            if (port->interface && port->interface->lanes)
                take_stated_lanes(d, port, port->interface->lanes);
    }
}
