#include "rtl/netlist/types.h"

#include <inttypes.h>
#include <stdlib.h>

#include "rtl/netlist/values.h"

enum {
    TYPE_DEPTH_LIMIT = 64,
    TYPE_PART_LIMIT = 1 << 16 /* structures that share members have exponentially many */
};

bool type_is_array(const struct element *type)
{
    return element_is(type, "unpackarraydtype") || element_is(type, "packarraydtype");
}

/* Steps past typedefs, type parameters and enumerations. */
static const struct element *underlying(const struct netlist *netlist, const struct element *type)
{
    for (int step = 0; type && !type_is_array(type) && step < TYPE_DEPTH_LIMIT; step++) {
        const struct element *inner = netlist_follow(netlist, type, FIELD_TARGET);
        /* JSON gives a type parameter no target, but a type of its own. */
        if (!inner && (element_is(type, "paramtypedtype") || element_is(type, "refdtype")))
            inner = netlist_follow(netlist, type, FIELD_TYPE);
        if (!inner || inner == type)
            break;
        type = inner;
    }
    return type;
}

const struct element *type_of(const struct netlist *netlist, const struct element *typed)
{
    return underlying(netlist, netlist_follow(netlist, typed, FIELD_TYPE));
}

const struct element *array_item_type(const struct netlist *netlist, const struct element *array)
{
    return underlying(netlist, netlist_follow(netlist, array, FIELD_TARGET));
}

bool type_bounds(const struct element *type, int64_t *left, int64_t *right)
{
    if (type_is_array(type))
        return element_is(type->first, "range") && constant_integer(type->first->first, left) &&
               constant_integer(type->first->last, right);
    const char *range = element_is(type, "basicdtype") ? type->fields[FIELD_RANGE] : NULL;
    const char *colon = range ? strchr(range, ':') : NULL;
    if (!colon)
        return false;
    *left = strtoll(range, NULL, 10);
    *right = strtoll(colon + 1, NULL, 10);
    return true;
}

int64_t type_length(const struct element *type)
{
    int64_t left, right, distance;
    if (!type_bounds(type, &left, &right) ||
        __builtin_sub_overflow(larger_of(left, right), smaller_of(left, right), &distance))
        return UNKNOWN;
    return count_add(distance, 1);
}

static int64_t basic_width(const struct element *type)
{
    if (!type->fields[FIELD_RANGE])
        return str_in_words(element_name(type), "logic bit") ? 1 : UNKNOWN;
    return type_length(type);
}

/* Sums the leaves of a type, each times the lengths of the arrays around it. */
static int64_t type_bits(const struct netlist *netlist, const struct element *type)
{
    struct {
        const struct element *member; /* the next of a structure's */
        int64_t copies;
    } open[TYPE_DEPTH_LIMIT];
    int depth = 0;
    int64_t bits = 0, copies = 1;

    for (int parts = 0; parts < TYPE_PART_LIMIT; parts++) {
        type = underlying(netlist, type);
        if (type_is_array(type)) {
            copies = count_mul(copies, type_length(type));
            type = netlist_follow(netlist, type, FIELD_TARGET);
            continue;
        }
        if (element_is(type, "basicdtype")) {
            bits = count_add(bits, count_mul(copies, basic_width(type)));
        } else if (element_is(type, "uniondtype") && type->first) {
            type = type->first; /* the members of a packed union are all as wide */
            continue;
        } else if (element_is(type, "structdtype") && depth < TYPE_DEPTH_LIMIT) {
            open[depth].member = type->first;
            open[depth++].copies = copies;
        } else {
            return UNKNOWN;
        }
        while (depth && !open[depth - 1].member)
            depth--;
        if (!depth)
            return bits;
        type = open[depth - 1].member;
        copies = open[depth - 1].copies;
        open[depth - 1].member = type->next;
    }
    return UNKNOWN;
}

struct layout type_layout(const struct netlist *netlist, const struct element *type)
{
    int64_t left, right;
    bool ascends = type_bounds(type, &left, &right) && left < right;
    struct layout layout = {.lanes = 1,
                            .is_array = type_is_array(type),
                            .is_unpacked = element_is(type, "unpackarraydtype")};
    layout.ascends = ascends && !layout.is_unpacked;
    layout.lanes_ascend = ascends && layout.is_array;
    /* Lanes are the unpacked dimensions, or where there are none, the outer packed ones. */
    const char *lane_kind = type ? type->fields[FIELD_KIND] : NULL;
    for (int depth = 0;
         type_is_array(type) && element_is(type, lane_kind) && depth < TYPE_DEPTH_LIMIT; depth++) {
        layout.lanes = count_mul(layout.lanes, type_length(type));
        type = array_item_type(netlist, type);
    }
    layout.lane_type = type;
    layout.is_signed = element_is(type, "basicdtype") && type->fields[FIELD_SIGNED];
    layout.width = type_bits(netlist, type);
    if (layout_bits(layout) == UNKNOWN)
        layout.lanes = layout.width = UNKNOWN;
    return layout;
}

const char *layout_text(struct arena *arena, struct layout layout)
{
    const char *bits = str_format(arena, "%" PRId64 " bit%s", layout.width, plural(layout.width));
    return layout.is_array ? str_format(arena, "%" PRId64 " x %s", layout.lanes, bits) : bits;
}

struct part part_of_whole(const struct netlist *netlist, const struct element *variable)
{
    const struct element *type = type_of(netlist, variable);
    return (struct part){type, 0, type_layout(netlist, type)};
}

bool part_select_range(const struct netlist *netlist, struct part *part, int64_t left,
                       int64_t right)
{
    /* A structure or a single bit is selected from as a vector [n-1:0] is. */
    int64_t first = layout_bits(part->layout) - 1, last = 0;
    if (!part->type || layout_bits(part->layout) == UNKNOWN)
        return false;
    type_bounds(part->type, &first, &last);
    int64_t low = smaller_of(left, right), high = larger_of(left, right);
    if (low < smaller_of(first, last) || high > larger_of(first, last) ||
        (left != right && (left < right) != (first < last)))
        return false;

    bool is_array = type_is_array(part->type);
    int64_t item_bits = is_array ? type_bits(netlist, array_item_type(netlist, part->type)) : 1;
    part->offset +=
        item_bits * (part->layout.ascends ? last - high : low - smaller_of(first, last));
    if (is_array)
        part->layout.lanes = item_bits * (high - low + 1) / part->layout.width;
    else
        part->layout = (struct layout){.lanes = 1, .width = high - low + 1};
    part->type = NULL;
    return true;
}

bool part_select_index(const struct netlist *netlist, struct part *part, int64_t index)
{
    const struct element *whole = part->type;
    if (!part_select_range(netlist, part, index, index))
        return false;
    if (type_is_array(whole)) {
        part->type = array_item_type(netlist, whole);
        part->layout = type_layout(netlist, part->type);
    }
    return true;
}

bool part_select_member(const struct netlist *netlist, struct part *part, const char *name)
{
    bool is_union = element_is(part->type, "uniondtype");
    int64_t below = layout_bits(part->layout);
    if (below == UNKNOWN || !(is_union || element_is(part->type, "structdtype")))
        return false;
    EACH_CHILD (member, part->type) {
        const struct element *type = underlying(netlist, member);
        below = is_union ? 0 : below - type_bits(netlist, type);
        if (str_equal(element_name(member), name)) {
            *part = (struct part){type, part->offset + below, type_layout(netlist, type)};
            return true;
        }
    }
    return false;
}

struct struct_fields type_fields(struct arena *arena, const struct netlist *netlist,
                                 const struct element *type)
{
    struct struct_fields fields = {0};
    if (!element_is(type, "structdtype") || type_bits(netlist, type) == UNKNOWN)
        return fields;
    struct {
        const struct element *member; /* the next of a structure's */
        const char *prefix;
    } open[TYPE_DEPTH_LIMIT + 1] = {{type->first, ""}};
    for (int depth = 0; depth >= 0;) {
        const struct element *member = open[depth].member;
        if (!member) {
            depth--;
            continue;
        }
        open[depth].member = member->next;
        const char *name = str_format(arena, "%s%s", open[depth].prefix, element_name(member));
        type = underlying(netlist, member);
        if (element_is(type, "structdtype") && depth < TYPE_DEPTH_LIMIT) {
            open[++depth].member = type->first;
            open[depth].prefix = str_format(arena, "%s.", name);
        } else {
            PUSH(arena, fields, (struct struct_field){name, type_bits(netlist, type)});
        }
    }
    return fields;
}
