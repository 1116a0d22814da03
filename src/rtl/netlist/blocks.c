#include "rtl/netlist/blocks.h"

#include "rtl/netlist/trace.h"

bool is_named_like_buffer(const struct instance *instance)
{
    static const char *const words[] = {"fifo",  "buf",   "queue", "skid",
                                        "slice", "spill", "reg",   "pipe"};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (strcasestr(instance->module_name, words[i]) || strcasestr(instance->name, words[i]))
            return true;
    EACH (pin, instance->pins)
        if (str_in_words((*pin)->name, "w_rdy if_full_n full"))
            return true;
    return false;
}

bool passes_data_on(struct hierarchy *hierarchy, const struct stream_end *in,
                    const struct stream_end *out)
{
    struct slice from = in->wires[WIRE_DATA], to = out->wires[WIRE_DATA];
    return from.net && to.net && from.bits == to.bits && block_only_moves(hierarchy, from, to);
}

int64_t instance_count(const struct hierarchy *hierarchy, const struct instance *instance,
                       const char *parameter)
{
    const struct element *variable = instance_parameter(hierarchy, instance, parameter);
    int64_t value;
    return variable && constant_integer(variable->last, &value) && value >= 0 ? value : UNKNOWN;
}

/* The beats that the registers between the two could hold. */
struct storage {
    int64_t in_memories, in_registers;
};

/* Returns false if the data's way cannot be told. */
static bool count_storage(struct hierarchy *hierarchy, struct slice in, struct slice out,
                          struct storage *storage)
{
    if (!in.net || !out.net || in.net->owner->is_opaque)
        return false;
    struct cone cone =
        cone_of(hierarchy, net_bit(out.net, out.low), 1, CONE_THROUGH_REGISTERS | CONE_OF_VALUES);
    EACH (pin, cone.pins)
        if (pin->net->owner != in.net->owner)
            return false; /* a vendor's memory */
    EACH (stored, cone.registers) {
        const struct net *net = stored->net;
        int64_t words = net->layout.is_array && net->layout.width >= in.bits
                            ? net->layout.lanes
                            : larger_of(net->bits / in.bits, 1);
        *(words > 1 ? &storage->in_memories : &storage->in_registers) += words;
    }
    return cone_has(&cone, in) && !cone.has_arithmetic;
}

struct buffer_depth buffer_depth_of(struct hierarchy *hierarchy, const struct stream_end *in,
                                    const struct stream_end *out)
{
    static const char *const names[] = {"DEPTH", "FIFO_DEPTH", "Depth", "depth"};
    int64_t named = UNKNOWN;
    for (size_t i = 0; i < COUNT_OF(names) && named == UNKNOWN; i++)
        named = instance_count(hierarchy, in->owner, names[i]);
    struct storage storage = {0};
    if (!count_storage(hierarchy, in->wires[WIRE_DATA], out->wires[WIRE_DATA], &storage))
        return (struct buffer_depth){named, named};
    int64_t all = storage.in_memories + storage.in_registers;
    if (all == 0)
        return (struct buffer_depth){larger_of(named, 0), larger_of(named, 0)};
    if (named == UNKNOWN)
        return (struct buffer_depth){UNKNOWN, all, storage.in_memories};

    /* The parameter may count address bits, or bytes. */
    int64_t words = storage.in_memories ? storage.in_memories : all;
    bool counts_address_bits = named > 2 && named < 62 && words == INT64_C(1) << named;
    int64_t likely = counts_address_bits ? words : smaller_of(named, words);
    /* A memory is often rounded up to a power of two, and then used in full. */
    return (struct buffer_depth){likely,
                                 words < 2 * likely || (named < 62 && words == INT64_C(1) << named)
                                     ? all
                                     : likely + storage.in_registers};
}

/* Whether any of its data, valid and ready is a plain wire to a pin of a stream further in. */
static bool leads_further_in(struct hierarchy *hierarchy, const struct stream_end *end,
                             const struct map *inner_pins)
{
    static const enum wire_role roles[] = {WIRE_DATA, WIRE_VALID, WIRE_READY};
    for (size_t i = 0; i < COUNT_OF(roles); i++) {
        struct slice wire = end->wires[roles[i]];
        if (!wire.net)
            continue;
        struct source_bit source = trace(hierarchy, net_bit(wire.net, wire.low));
        const struct net *pin = pin_reads(wire.net)         ? wire.net
                                : source.kind == SOURCE_PIN ? source.at.net
                                                            : NULL;
        if (pin && map_find(inner_pins, (const char *)&pin, sizeof(void *)))
            return true;
    }
    return false;
}

/* Notes the child's stream pins, and the pins that drive them. */
static void note_stream_pins(struct hierarchy *hierarchy, struct stream_ends ends, struct map *pins)
{
    EACH (end, ends) {
        for (enum wire_role role = WIRE_DATA; role <= WIRE_READY; role++) {
            struct slice wire = (*end)->wires[role];
            const struct net *pin = wire.net;
            if (pin && (*end)->writes != wire_goes_forward(role)) {
                struct source_bit source = trace(hierarchy, net_bit(wire.net, wire.low));
                pin = source.kind == SOURCE_PIN ? source.at.net : NULL;
            }
            if (pin)
                map_entry(pins, (const char *)&pin, sizeof(void *));
        }
    }
}

static bool is_a_buffer(struct hierarchy *hierarchy, const struct instance *instance,
                        struct stream_ends ends)
{
    if (ends.count != 2 || ends.items[0]->writes == ends.items[1]->writes ||
        !is_named_like_buffer(instance))
        return false;
    size_t out = ends.items[1]->writes;
    return passes_data_on(hierarchy, ends.items[!out], ends.items[out]);
}

struct survey {
    struct hierarchy *hierarchy;
    struct stream_ends *ends;
    size_t *stream_blocks; /* how many lie within each instance, were it opened */
};

/* Whether two copies of a module can hold a stream up, and get the same valids and readies. */
static bool run_in_step(struct hierarchy *hierarchy, struct stream_ends a, struct stream_ends b)
{
    bool can_stall = false;
    for (size_t i = 0; i < a.count && a.count == b.count; i++) {
        enum wire_role role = a.items[i]->writes ? WIRE_READY : WIRE_VALID;
        struct slice one = a.items[i]->wires[role], other = b.items[i]->wires[role];
        if (!one.net || !other.net)
            continue;
        struct source_bit first = trace(hierarchy, net_bit(one.net, one.low));
        struct source_bit second = trace(hierarchy, net_bit(other.net, other.low));
        if (first.kind == SOURCE_CONSTANT && second.kind == SOURCE_CONSTANT &&
            first.value == second.value)
            continue;
        if (!same_bit(first.at, second.at) || first.is_inverted != second.is_inverted)
            return false;
        can_stall |= role == WIRE_VALID && a.items[i]->wires[WIRE_READY].net;
    }
    return can_stall;
}

/* Lanes that a generate loop runs in step are one computation, and need no fork between them. */
static bool has_lanes_in_step(const struct survey *survey, const struct instance *instance)
{
    struct map first_copies = {.arena = survey->hierarchy->arena};
    size_t in_step = 0, others = 0;
    EACH (child, instance->children) {
        const char *place = (*child)->element->fields[FIELD_PLACE];
        const struct instance *first =
            place && (*child)->is_block ? map_add(&first_copies, place, *child) : NULL;
        if (!first)
            continue;
        bool is_twin =
            first->module && first->module == (*child)->module &&
            run_in_step(survey->hierarchy, survey->ends[first->id], survey->ends[(*child)->id]);
        ++*(is_twin ? &in_step : &others);
    }
    return in_step && !others;
}

/* It holds several instances with streams, and its own streams go to those. */
static bool is_sub_block(const struct survey *survey, struct instance *instance)
{
    struct hierarchy *hierarchy = survey->hierarchy;
    struct stream_ends ends = survey->ends[instance->id];
    if (survey->stream_blocks[instance->id] < 2)
        return false;
    instance->is_block = true;
    bool is_wiring = !is_a_buffer(hierarchy, instance, ends);

    struct map inner_pins = {.arena = hierarchy->arena};
    EACH (child, instance->children)
        (*child)->is_block = survey->ends[(*child)->id].count > 0;
    EACH (child, instance->children)
        note_stream_pins(hierarchy, survey->ends[(*child)->id], &inner_pins);
    size_t inward = 0;
    EACH (end, ends)
        inward += leads_further_in(hierarchy, *end, &inner_pins);
    is_wiring &= !ends.count || !has_lanes_in_step(survey, instance);
    EACH (child, instance->children)
        (*child)->is_block = false;
    instance->is_block = false;
    return is_wiring && (2 * inward > ends.count || ends.count == 0);
}

struct stream_ends *find_blocks(struct hierarchy *hierarchy)
{
    struct arena *arena = hierarchy->arena;
    size_t count = hierarchy->instances.count;
    struct survey survey = {hierarchy, NEW_ARRAY(arena, struct stream_ends, count),
                            NEW_ARRAY(arena, size_t, count)};
    bool *is_within_block = NEW_ARRAY(arena, bool, count), *is_open = NEW_ARRAY(arena, bool, count);
    EACH (each, hierarchy->instances) {
        struct instance *instance = *each, *parent = instance->parent;
        is_within_block[instance->id] = parent && (parent->is_block || is_within_block[parent->id]);
        if (!is_within_block[instance->id])
            survey.ends[instance->id] = streams_of(hierarchy, instance);
    }
    for (size_t id = count; id-- > 1;) {
        const struct instance *instance = hierarchy->instances.items[id];
        size_t parent = instance->parent->id;
        is_open[parent] |= is_open[id] || instance->is_block;
        survey.stream_blocks[parent] +=
            (size_t)larger_of((int64_t)survey.stream_blocks[id], survey.ends[id].count > 0);
    }

    for (size_t id = 1; id < count; id++) {
        struct instance *instance = hierarchy->instances.items[id];
        is_within_block[id] = instance->parent->is_block || is_within_block[instance->parent->id];
        bool is_only_wires = !instance->has_logic && !survey.ends[id].count;
        if (is_within_block[id])
            instance->is_block = false;
        else if (!instance->is_block && !is_open[id] && !instance->is_interface && !is_only_wires)
            instance->is_block = !is_sub_block(&survey, instance);
        if (!instance->is_block)
            survey.ends[id].count = 0;
    }
    return survey.ends;
}
