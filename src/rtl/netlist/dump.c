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
                        "var instance begin initial initialstatic always func task module package "
                        "iface typetable netlist files file verilator_xml");
}

/* An outline keeps an always block only if it runs at time 0 and has a check. */
static bool is_at_optional_block(const struct netlist_builder *builder)
{
    return builder->kept_depth == 1 && element_is(builder->current, "always");
}

static void drop_block(struct netlist_builder *builder)
{
    struct element *scope = builder->current->parent, *before = builder->before_block;
    *(before ? &before->next : &scope->first) = NULL;
    scope->last = before;
    builder->current = scope;
    builder->kept_depth = 0;
}

void builder_open(struct netlist_builder *builder, const struct element *model)
{
    bool is_plain_variable = element_is(model, "var") && !model->fields[FIELD_ROLE] &&
                             !element_is(builder->current, "iface");
    if (!model || (is_plain_variable && !builder->kept_depth)) {
        builder->skipped_depth++;
        return;
    }
    if (element_is(model, "sentree") && is_at_optional_block(builder)) {
        drop_block(builder);
        builder->skipped_depth = 2;
        return;
    }
    if (!builder->kept_depth) {
        builder->before_block = builder->current->last;
        builder->block_may_stop = false;
    }
    builder->block_may_stop |= element_is_any(model, "stop finish display taskref");
    builder->current = netlist_append(builder->netlist, builder->current, model);
    builder->current->fields[FIELD_ORIGINAL] =
        name_decoded(builder->netlist, model->fields[FIELD_ORIGINAL]);
    bool is_whole =
        str_in_words(model->fields[FIELD_KIND], "module iface") &&
        (builder->netlist->extent == NETLIST_WHOLE || str_equal(element_name(model), builder->top));
    if (builder->kept_depth || is_whole ||
        str_in_words(model->fields[FIELD_KIND],
                     "var initial initialstatic always func task typetable"))
        builder->kept_depth++;
}

void builder_close(struct netlist_builder *builder)
{
    if (builder->skipped_depth) {
        builder->skipped_depth--;
        return;
    }
    if (is_at_optional_block(builder) && !builder->block_may_stop) {
        drop_block(builder);
        return;
    }
    builder->kept_depth -= builder->kept_depth > 0;
    builder->current = builder->current->parent;
}
