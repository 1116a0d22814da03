#include "crosscheck/top/buffers.h"

#include "ir/measurements.h"
#include "rtl/netlist/blocks.h"

static int64_t stated_depth(const struct top_link *link)
{
    return link->input->interface ? link->input->interface->fifo_depth : 0;
}

static const struct module_description *description_of(const struct top_context *top,
                                                       const struct top_buffer *buffer)
{
    return map_get(&top->c->graph->model->modules, buffer->in->owner->module_name);
}

/* A black box, or a block with a vendor's memory in it, hides what becomes of the data. */
static bool hides_its_data(struct top_context *top, const struct top_buffer *buffer)
{
    struct slice out = buffer->out->wires[WIRE_DATA];
    return buffer->in->owner->is_opaque ||
           (out.net && cone_of(top->hierarchy, net_bit(out.net, out.low), out.bits,
                               CONE_THROUGH_REGISTERS | CONE_OF_VALUES)
                           .is_incomplete);
}

struct finding *check_only_buffers(struct top_context *top, const struct top_link *link)
{
    EACH (buffer, link->buffers) {
        const struct instance *instance = buffer->in->owner;
        const struct module_description *described = description_of(top, buffer);
        if ((described && described->facts.depth.name.text) ||
            (!instance->is_opaque && passes_data_on(top->hierarchy, buffer->in, buffer->out)))
            continue;
        bool is_hidden = hides_its_data(top, buffer);
        bool is_declared = stated_depth(link) > 0 && link->buffers.count == 1 &&
                           !map_get(&top->stages, instance->module_name);
        bool is_as_wide = buffer->in->wires[WIRE_DATA].bits == buffer->out->wires[WIRE_DATA].bits;
        if (is_hidden && (is_declared || is_named_like_buffer(instance)) &&
            (is_as_wide || instance->is_black_box))
            continue;
        if (is_declared && is_named_like_buffer(instance) && is_as_wide)
            continue; /* it may encode what it stores */
        if (is_named_like_buffer(instance) && !is_as_wide && buffer->in->wires[WIRE_DATA].net &&
            buffer->out->wires[WIRE_DATA].net)
            return link_report(top, link, RULE_TOP_MISWIRED, instance->element,
                               "'%s' takes beats of %" PRId64 " bits, but gives beats of %" PRId64,
                               instance->path, buffer->in->wires[WIRE_DATA].bits,
                               buffer->out->wires[WIRE_DATA].bits);
        if (is_hidden && !map_get(&top->stages, instance->module_name))
            return link_unfollowed(top, link, instance->element,
                                   "what '%s' does with the stream through it is not known",
                                   instance->path);

        struct finding *finding = link_report(
            top, link, RULE_TOP_EXTRA_INSTANCE, instance->element,
            "the instance '%s' of '%s' is on the edge from '%s' to '%s', but belongs to no node",
            instance->path, instance->module_name, link->input->origin->node->label,
            link->input->node->label);
        finding_help(finding, "it does more than store beats, so add it to the graph as a node");
        return block_of(top, instance)->finding = finding;
    }
    return NULL;
}

static struct buffer_depth depth_of(struct top_context *top, const struct top_buffer *buffer)
{
    const struct module_description *described = description_of(top, buffer);
    struct buffer_depth found = buffer_depth_of(top->hierarchy, buffer->in, buffer->out);
    if (!described || !described->facts.depth.name.text)
        return found;
    struct depth_parameter parameter = described->facts.depth;
    int64_t beats = depth_in_beats(
        parameter.unit, instance_count(top->hierarchy, buffer->in->owner, parameter.name.text),
        buffer->in->wires[WIRE_DATA].bits);
    return (struct buffer_depth){beats, beats == found.likely ? found.most : beats};
}

struct finding *check_depth(struct top_context *top, struct top_link *link)
{
    int64_t needed = stated_depth(link), likely = 0, most = 0, in_memories = 0;
    EACH (buffer, link->buffers) {
        struct buffer_depth depth = depth_of(top, buffer);
        in_memories += depth.likely == UNKNOWN ? depth.words : depth.likely;
    }
    EACH (buffer, link->buffers) {
        struct buffer_depth depth = depth_of(top, buffer);
        /* With no parameter, a memory of just the stated size bears the graph out. */
        if (depth.likely == UNKNOWN && depth.words && needed == in_memories)
            depth.likely = depth.words;
        else if (depth.likely == UNKNOWN && depth.words && link->buffers.count == 1 &&
                 needed == depth.most)
            depth.likely = needed;
        buffer->depth = depth.likely;
        likely = count_add(likely, depth.likely);
        most = count_add(most, depth.most);
    }
    const struct instance *buffer = link->buffers.count ? link->buffers.items->in->owner : NULL;
    const struct element *place = (buffer ? buffer : link->reader->owner)->element;
    *measurements_add_buffer(top->c->measurements, link->input) = (struct built_buffer){
        likely, UNKNOWN, false, buffer ? buffer->path : NULL, top_loc(top, place)};
    if (most == UNKNOWN || most >= needed)
        return NULL;
    return link_report(
        top, link, buffer ? RULE_TOP_STALE_PARAMETER : RULE_TOP_MISSING_INSTANCE, place,
        "the graph has a buffer of %" PRId64 " beat%s from '%s' to '%s', but %s", needed,
        plural(needed), link->input->origin->node->label, link->input->node->label,
        !buffer ? "the top level has none"
        : likely == UNKNOWN
            ? str_format(top->arena, "'%s' has registers for only %" PRId64, buffer->path, most)
            : str_format(top->arena, "'%s' has a depth of %" PRId64, buffer->path, likely));
}
