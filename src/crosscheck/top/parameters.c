/* An instance's parameters against those that the metadata gives its node. */
#include "crosscheck/top/design.h"

#include "ir/verilog_names.h"

static const struct element *parameter_of(struct top_design *top, const struct placed *placed,
                                          const char *name)
{
    return placed->module ? module_variable(placed->module, name)
                          : module_variable(placed->element,
                                            str_format(top->arena, STAND_IN_PARAMETER "%s", name));
}

int64_t placed_parameter(struct top_design *top, const struct placed *placed, const char *name)
{
    const struct element *parameter = parameter_of(top, placed, name);
    int64_t value;
    return parameter && constant_integer(parameter->last, &value) && value >= 0 ? value : UNKNOWN;
}

/* Two elaborations of one module agree if their constants do. Used for lists of any nesting. */
static bool same_constants(const struct element *a, const struct element *b)
{
    const struct element *a_at = a, *b_at = b;
    for (;;) {
        do
            a_at = element_after(a_at, a, true);
        while (a_at && !element_is(a_at, "const"));
        do
            b_at = element_after(b_at, b, true);
        while (b_at && !element_is(b_at, "const"));
        int64_t a_value, b_value;
        if (!a_at || !b_at)
            return a_at == b_at;
        if (constant_integer(a_at, &a_value) && constant_integer(b_at, &b_value)
                ? a_value != b_value
                : !str_equal(element_name(a_at), element_name(b_at)))
            return false;
    }
}

static bool is_stale(const struct top_design *top, const struct placed *placed,
                     const struct element *built, const struct setting *stated)
{
    const struct probe_instance *probed = top->c->instances[placed->node->id];
    const struct element *expected =
        probed && probed->module ? module_variable(probed->module, stated->name) : NULL;
    bool is_nested =
        stated->value.kind == VALUE_LIST && (!element_is(built->last, "initarray") ||
                                             (stated->value.count && stated->value.items[0].opens));
    if (expected && same_constants(built, expected))
        return false;
    return is_nested ? expected != NULL : !parameter_holds(top->netlist, built, stated);
}

/* The first of a stand-in's parameters for a list's items that shows it to be stale, or NULL. */
static const struct element *stale_item(struct top_design *top, const struct placed *placed,
                                        const struct setting *stated)
{
    size_t index = 0;
    const struct value *list = &stated->value;
    const char *name =
        str_format(top->arena, STAND_IN_PARAMETER STAND_IN_ITEM, index, stated->name);
    const struct element *last = NULL;
    EACH_CHILD (item, placed->element) {
        if (!element_is(item, "var") || !str_equal(element_name(item), name))
            continue;
        if (index == list->count || !constant_holds(top->arena, item->last, &list->items[index]))
            return item;
        last = item;
        name = str_format(top->arena, STAND_IN_PARAMETER STAND_IN_ITEM, ++index, stated->name);
    }
    return index < list->count ? last : NULL;
}

static void check_parameter(struct top_design *top, struct placed *placed,
                            const struct setting *stated, bool is_derived)
{
    struct arena *arena = top->arena;
    const struct node *node = placed->node;
    const struct element *built = parameter_of(top, placed, stated->name);
    bool is_itemised = !placed->module && stated->value.kind == VALUE_LIST;
    if (is_itemised)
        built = stale_item(top, placed, stated);
    if (is_itemised ? !built
        : built     ? !is_stale(top, placed, built, stated)
                    : placed->module || is_derived)
        return;

    const char *wanted = value_text(arena, &stated->value);
    const char *given = is_itemised ? "another list"
                        : built ? parameter_text(arena, built, stated->value.kind == VALUE_STRING)
                                : "its default";
    if (placed->finding) {
        finding_note(placed->finding, stated->loc, "also, %s is %s there, not %s", stated->name,
                     given, wanted);
    } else {
        placed->finding = top_report(top, RULE_TOP_STALE_PARAMETER, node, placed->element,
                                     "%s of '%s' is %s in the top level, but %s in the graph",
                                     stated->name, placed->name, given, wanted);
        /* Without the module, its default is unknown. */
        placed->finding->severity = SEVERITY_WARNING;
        finding_note(placed->finding, stated->loc, "'%s' sets it here", node->label);
        finding_help(placed->finding, "emit the top level again from this graph");
    }
    if (built) {
        placed->finding->severity = SEVERITY_ERROR;
        top->has_stale_parameter = true;
    }
}

static void check_derived_widths(struct top_design *top, struct placed *placed)
{
    const struct node *node = placed->node;
    EACH_PORT (port, node) {
        for (int entry = 0;
             entry < 2 && port_is_tensor(port) && format_is_trusted(top->c->doubts, port);
             entry++) {
            int64_t bits = format_precision(&port->format, (unsigned)entry);
            struct setting derived = {
                .name = port->node->hardware.naming->implied_parameter(top->arena, port, entry),
                .value = {.kind = VALUE_INTEGER,
                          .text = str_format(top->arena, "%" PRId64, bits),
                          .integer = bits},
                .loc = port->format.loc};
            if (bits != UNKNOWN && !settings_find(&node->hardware.parameters, derived.name))
                check_parameter(top, placed, &derived, true);
        }
    }
}

/* A parameter that only the top level sets is its own affair, unless it changes a stream. */
static void check_port_sizes(struct top_design *top, struct placed *placed)
{
    const struct node *node = placed->node;
    const struct probe_instance *probed = top->c->instances[node->id];
    if (placed->finding || !placed->module || !probed || !probed->module ||
        !parameters_are_trusted(top->c->doubts, node))
        return;
    EACH_PORT (port, node) {
        const char *name = stream_names_of(top->arena, port, module_has_port, probed->module).data;
        const struct element *built = module_variable(placed->module, name);
        const struct element *expected = module_variable(probed->module, name);
        if (!built || !expected || !port->stream.axes)
            continue;
        struct layout has = layout_of(top->netlist, built),
                      needs = layout_of(probed->netlist, expected);
        if (has.lanes == needs.lanes && has.width == needs.width)
            continue;
        placed->finding =
            top_report(top, RULE_TOP_STALE_PARAMETER, node, placed->element,
                       "the port '%s' of '%s' is %s in the top level, but %s by the graph", name,
                       placed->name, layout_text(top->arena, has), layout_text(top->arena, needs));
        finding_help(placed->finding, "the top level sets a parameter that the graph does not");
        top->has_stale_parameter = true;
        return;
    }
}

void top_check_parameters(struct top_design *top, struct placed *placed)
{
    const struct node *node = placed->node;
    EACH_PARAMETER (parameter, node)
        if (setting_is_trusted(top->c->doubts, parameter) && parameter->value.kind != VALUE_NULL)
            check_parameter(top, placed, parameter, false);
    if (node->hardware.naming && node->hardware.naming->implied_parameter)
        check_derived_widths(top, placed);
    check_port_sizes(top, placed);
}
