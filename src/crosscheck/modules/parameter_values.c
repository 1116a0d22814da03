#include "crosscheck/modules/parameter_values.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    WIDEST_LITERAL = 1 << 16 /* Verilator's own limit */
};

/* Reads digits into words, lowest first. Returns false if they need more than `width` bits. */
static bool read_words(const char *digits, int base, uint32_t *words, long width)
{
    for (; *digits; digits++) {
        if (*digits == '_')
            continue;
        uint64_t carry = strtoul((char[]){*digits, 0}, NULL, 16);
        for (long i = 0; i <= width / 32; i++) {
            carry += (uint64_t)words[i] * (uint64_t)base;
            words[i] = (uint32_t)carry;
            carry >>= 32;
        }
        if (carry || words[width / 32] >> width % 32)
            return false;
    }
    return true;
}

/* For an integer of any size, as it is written in the graph. */
static bool literal_equals(struct arena *arena, struct literal literal, const char *written)
{
    long width = literal.width;
    if (width < 1 || width > WIDEST_LITERAL)
        return true;
    struct numeral numeral = numeral_of(written);
    size_t count = ((size_t)width / 32) + 1;
    uint32_t *held = NEW_ARRAY(arena, uint32_t, 2 * count), *wanted = held + count;
    if (!read_words(literal.digits, 16, held, width) ||
        !read_words(numeral.digits, numeral.base, wanted, width))
        return false;
    if (numeral.is_negative) {
        bool carry = true;
        for (size_t i = 0; i < count; i++) {
            wanted[i] = ~wanted[i] + carry;
            carry &= wanted[i] == 0;
        }
        wanted[count - 1] &= (UINT32_C(1) << width % 32) - 1;
        if (!(wanted[(width - 1) / 32] >> (width - 1) % 32 & 1))
            return false;
    }
    return memcmp(held, wanted, count * sizeof *held) == 0;
}

bool constant_holds(struct arena *arena, const struct element *constant, const struct value *value)
{
    struct literal literal;
    int64_t plain, extended;
    if (!element_is(constant, "const"))
        return true;
    bool is_literal = constant_literal(constant, &literal);
    if (value->kind == VALUE_STRING)
        return netlist_shows_string(arena, constant_string(arena, constant), value->text);
    if (*element_name(constant) == '"')
        return str_equal(constant_string(arena, constant), value->text);

    if (value->kind == VALUE_HUGE_INTEGER)
        return !is_literal || literal_equals(arena, literal, value->text);

    double wanted = value->kind == VALUE_REAL ? strtod(value->text, NULL) : (double)value->integer;
    if (!is_literal) {
        double error = strtod(element_name(constant), NULL) - wanted;
        return error * error <= 1e-10 * wanted * wanted; /* reals are dumped to six digits */
    }
    if (!literal_readings(literal, &plain, &extended))
        return value->integer < 0 && literal_equals(arena, literal, value->text);
    if (value->kind == VALUE_REAL)
        return (double)plain == wanted || (double)extended == wanted;
    return plain == value->integer || extended == value->integer;
}

uint32_t list_length_at(const struct value *list, int depth)
{
    uint32_t length = 0;
    int open = 0;
    for (uint32_t i = 0; i < list->count && (i == 0 || open >= depth); i++) {
        open += list->items[i].opens - list->items[i].closes;
        length += open <= depth;
    }
    return length;
}

static bool lengths_fit(const struct netlist *netlist, const struct element *type,
                        const struct value *list)
{
    for (int depth = 0; type_is_array(type) && depth <= list->items[0].opens; depth++) {
        if (counts_differ(type_length(type), list_length_at(list, depth)))
            return false;
        type = array_item_type(netlist, type);
    }
    return true;
}

static bool items_fit(const struct value *list, int64_t width)
{
    for (uint32_t i = 0; width > 0 && width < 63 && i < list->count; i++)
        if (list->items[i].integer >= INT64_C(1) << width ||
            list->items[i].integer < -(INT64_C(1) << (width - 1)))
            return false;
    return true;
}

bool parameter_holds(const struct netlist *netlist, const struct element *parameter,
                     const struct setting *setting)
{
    const struct element *held = parameter->last;
    const struct value *value = &setting->value;
    /* A number in quotes may have gone in as a string. */
    if (setting->is_quoted && element_is(held, "const") &&
        str_equal(constant_string(netlist->arena, held), value->text))
        return true;
    if (value->kind != VALUE_LIST)
        return !element_is(held, "initarray") && constant_holds(netlist->arena, held, value);

    /* The items of a packed array, or of a list that came by way of a localparam, do not show
     * whether they were cut. */
    struct layout layout = layout_of(netlist, parameter);
    if (layout.is_array && layout.lanes == value->count && !items_fit(value, layout.width))
        return false;

    const struct element *type = type_of(netlist, parameter);
    int64_t left, right;
    if (!element_is(held, "initarray") || !type_bounds(type, &left, &right) || value->count == 0)
        return true;
    if (!lengths_fit(netlist, type, value))
        return false;
    if (value->items[0].opens)
        return true;

    /* Items are dumped from the lowest index, and a pattern starts at the left bound. */
    type_bounds(type_of(netlist, held), &left, &right);
    bool ascends = left <= right;
    uint32_t index = 0;
    EACH_CHILD (item, held) {
        if (!element_is(item, "inititem") || index == value->count)
            return true; /* it has a default, so its items are not all there */
        const struct value *wanted = &value->items[ascends ? index : value->count - 1 - index];
        if (!constant_holds(netlist->arena, item->first, wanted))
            return false;
        index++;
    }
    return true;
}

const char *parameter_text(struct arena *arena, const struct element *parameter, bool is_string)
{
    const struct element *held = parameter->last;
    int64_t integer;
    if (!element_is(held, "const"))
        return "another list";
    if (is_string)
        return str_format(arena, "'%s'", constant_string(arena, held));
    if (!element_name(held)[strspn(element_name(held), "0123456789.e+-")])
        return str_format(arena, "%.15g", strtod(element_name(held), NULL));
    return constant_integer(held, &integer) ? str_format(arena, "%" PRId64, integer)
                                            : element_name(held);
}
