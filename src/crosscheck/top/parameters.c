#include "crosscheck/top/parameters.h"

#include "crosscheck/modules/parameter_values.h"
#include "rtl/netlist/stand_in.h"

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

static bool is_stale(const struct top_context *top, const struct instance *instance,
                     const struct element *built, const struct setting *stated)
{
    const struct probe_instance *probed = top->c->instances[block_of(top, instance)->node->id];
    const struct element *expected =
        probed && probed->module ? module_variable(probed->module, stated->name) : NULL;
    bool is_nested =
        stated->value.kind == VALUE_LIST && (!element_is(built->last, "initarray") ||
                                             (stated->value.count && stated->value.items[0].opens));
    if (expected && same_constants(built, expected))
        return false;
    return is_nested ? expected != NULL : !parameter_holds(top->hierarchy->netlist, built, stated);
}

/* The first of a stand-in's parameters for a list's items that shows it to be stale, or NULL. */
static const struct element *stale_item(struct top_context *top, const struct instance *instance,
                                        const struct setting *stated)
{
    size_t index = 0;
    const struct value *list = &stated->value;
    const char *name =
        str_format(top->arena, STAND_IN_PARAMETER STAND_IN_ITEM, index, stated->name);
    const struct element *last = NULL;
    EACH_CHILD (item, instance->element) {
        if (!element_is(item, "var") || !str_equal(element_name(item), name))
            continue;
        if (index == list->count || !constant_holds(top->arena, item->last, &list->items[index]))
            return item;
        last = item;
        name = str_format(top->arena, STAND_IN_PARAMETER STAND_IN_ITEM, ++index, stated->name);
    }
    return index < list->count ? last : NULL;
}

static void check_parameter(struct top_context *top, const struct instance *instance,
                            const struct setting *stated, bool is_derived)
{
    struct arena *arena = top->arena;
    struct block *block = block_of(top, instance);
    const struct node *node = block->node;
    const struct element *built = instance_parameter(top->hierarchy, instance, stated->name);
    bool is_itemised = !instance->module && stated->value.kind == VALUE_LIST;
    if (is_itemised)
        built = stale_item(top, instance, stated);
    if (is_itemised ? !built
        : built     ? !is_stale(top, instance, built, stated)
                    : instance->module || is_derived)
        return;

    const char *wanted = value_text(arena, &stated->value);
    const char *given = is_itemised ? "another list"
                        : built ? parameter_text(arena, built, stated->value.kind == VALUE_STRING)
                                : "its default";
    /* A value of 32 bits is shown as signed, which hides that only the sign differs. */
    if (built && str_equal(given, wanted) && element_is(built->last, "const"))
        given = element_name(built->last);
    if (block->finding) {
        finding_note(block->finding, stated->loc, "also, %s is %s there, not %s", stated->name,
                     given, wanted);
    } else {
        block->finding = top_report(top, RULE_TOP_STALE_PARAMETER, node, instance->element,
                                    "%s of '%s' is %s in the top level, but %s in the graph",
                                    stated->name, instance->path, given, wanted);
        /* Without the module, its default is unknown. */
        block->finding->severity = SEVERITY_WARNING;
        finding_note(block->finding, stated->loc, "'%s' sets it here", node->label);
        finding_help(block->finding, "emit the top level again from this graph");
    }
    if (built) {
        block->finding->severity = SEVERITY_ERROR;
        top->has_stale_parameter = true;
    }
}

static void check_derived_widths(struct top_context *top, const struct instance *instance)
{
    const struct node *node = block_of(top, instance)->node;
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
                check_parameter(top, instance, &derived, true);
        }
    }
}

/* The module was checked with its own default for whatever the graph does not set. */
static void check_unstated(struct top_context *top, const struct instance *instance)
{
    struct block *block = block_of(top, instance);
    const struct node *node = block->node;
    const struct probe_instance *probed = top->c->instances[node->id];
    if (block->finding || instance->is_black_box || !probed || !probed->module ||
        !parameters_are_trusted(top->c->doubts, node))
        return;
    EACH_CHILD (built, instance->module) {
        const char *name = element_name(built);
        bool is_parameter = str_equal(built->fields[FIELD_ROLE], "parameter");
        const struct element *expected =
            is_parameter || variable_is_port(built) ? module_variable(probed->module, name) : NULL;
        if (!expected || (is_parameter && (settings_find(&node->hardware.parameters, name) ||
                                           same_constants(built, expected))))
            continue;
        struct layout has = layout_of(top->hierarchy->netlist, built);
        struct layout needs = layout_of(probed->netlist, expected);
        if (!is_parameter && has.lanes == needs.lanes && has.width == needs.width)
            continue;
        /* A port can differ though no value does, by a parameter that is a type. */
        block->finding = top_report(
            top, RULE_TOP_STALE_PARAMETER, node, instance->element,
            is_parameter ? "%s of '%s' is %s in the top level, but the graph leaves it at %s"
                         : "the port '%s' of '%s' is %s in the top level, but %s by the graph",
            name, instance->path,
            is_parameter ? parameter_text(top->arena, built, false) : layout_text(top->arena, has),
            is_parameter ? parameter_text(top->arena, expected, false)
                         : layout_text(top->arena, needs));
        finding_help(block->finding, "state the parameter in the node's 'verilog_parameters', so "
                                     "that the module is checked as it is built");
        top->has_stale_parameter = true;
        return;
    }
}

void check_instance_parameters(struct top_context *top, const struct instance *instance)
{
    const struct node *node = block_of(top, instance)->node;
    EACH_PARAMETER (parameter, node)
        if (setting_is_trusted(top->c->doubts, parameter) && parameter->value.kind != VALUE_NULL)
            check_parameter(top, instance, parameter, false);
    if (node->hardware.naming && node->hardware.naming->implied_parameter)
        check_derived_widths(top, instance);
    check_unstated(top, instance);
}
