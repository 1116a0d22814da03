#include "rtl/netlist/dump.h"

bool builder_may_keep(const struct netlist_builder *builder, const char *kind)
{
    if (builder->skipped_depth)
        return false;
    if (builder->kept_depth)
        return true;
    if (element_is(builder->current, "instance"))
        return str_equal(kind, "range"); /* of an array of instances */
    if (str_after(kind, "modport"))
        return true;
    return str_in_words(kind,
                        "var instance begin initial initialstatic func task module package iface "
                        "typetable netlist files file verilator_xml");
}

void builder_open(struct netlist_builder *builder, const struct element *model)
{
    bool is_plain_variable = element_is(model, "var") && !model->fields[FIELD_ROLE] &&
                             !element_is(builder->current, "iface");
    if (!model || (is_plain_variable && !builder->kept_depth)) {
        builder->skipped_depth++;
        return;
    }
    builder->current = netlist_append(builder->netlist, builder->current, model);
    builder->current->fields[FIELD_ORIGINAL] =
        name_decoded(builder->netlist, model->fields[FIELD_ORIGINAL]);
    bool is_whole =
        str_in_words(model->fields[FIELD_KIND], "module iface") &&
        (builder->netlist->extent == NETLIST_WHOLE || str_equal(element_name(model), builder->top));
    if (builder->kept_depth || is_whole ||
        str_in_words(model->fields[FIELD_KIND], "var initial initialstatic func task typetable"))
        builder->kept_depth++;
}

void builder_close(struct netlist_builder *builder)
{
    if (builder->skipped_depth) {
        builder->skipped_depth--;
        return;
    }
    builder->kept_depth -= builder->kept_depth > 0;
    builder->current = builder->current->parent;
}
