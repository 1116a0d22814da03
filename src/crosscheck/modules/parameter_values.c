#include "crosscheck/modules/parameter_values.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "crosscheck/modules/literals.h"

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

static bool is_same_text(struct arena *arena, const struct element *constant,
                         const struct value *value)
{
    /* The bits of a small integer may spell its digits only by chance. */
    bool may_be_text =
        *element_name(constant) == '"' || value->kind == VALUE_STRING || value->kind == VALUE_REAL;
    return may_be_text &&
           netlist_shows_string(arena, constant_string(arena, constant), value->text);
}

bool constant_holds(struct arena *arena, const struct element *constant, const struct value *value)
{
    struct literal literal;
    int64_t plain, extended;
    if (!element_is(constant, "const"))
        return true;
    bool is_literal = constant_literal(constant, &literal);
    struct value number;
    if (value->kind != VALUE_NULL && value->kind != VALUE_MAPPING &&
        is_same_text(arena, constant, value))
        return true;
    if (*element_name(constant) != '"' && is_verilog_number(value)) {
        number = verilog_number_value(arena, value->text);
        value = &number;
    }
    if (value->kind == VALUE_STRING || *element_name(constant) == '"')
        return false;
    if (value->kind == VALUE_NULL)
        return true;

    if (value->kind == VALUE_HUGE_INTEGER)
        return !is_literal || literal_equals(arena, literal, value->text);

    double wanted = value->kind == VALUE_REAL ? strtod(value->text, NULL) : (double)value->integer;
    if (!is_literal) {
        double error = strtod(element_name(constant), NULL) - wanted;
        return error * error <= 1e-10 * wanted * wanted; /* reals are dumped to six digits */
    }
    if (!literal_readings(literal, &plain, &extended))
        return value->integer < 0 &&
               literal_equals(arena, literal, str_format(arena, "%" PRId64, value->integer));
    if (value->kind == VALUE_REAL)
        return (double)plain == wanted || (double)extended == wanted;
    return plain == value->integer || extended == value->integer;
}

bool integer_fits(int64_t integer, int64_t bits)
{
    return bits < 1 || bits > 63 || (integer >> (bits - 1) >= -1 && integer >> (bits - 1) <= 1);
}

struct layout list_item_layout(const struct netlist *netlist, const struct element *parameter,
                               const struct value *list)
{
    static const struct layout misfit = {UNKNOWN, UNKNOWN};
    const struct element *type = type_of(netlist, parameter);
    struct layout item = misfit;
    int64_t count = 1;
    for (int depth = 0; depth <= list->items[0].opens; depth++) {
        if (type_length(type) != list_length_at(list, depth))
            return misfit;
        count = count_mul(count, type_length(type));
        /* The items of a vector are its bits. */
        type = type_is_array(type) ? array_item_type(netlist, type) : NULL;
        item = type ? type_layout(netlist, type) : (struct layout){1, 1};
    }
    if (item.lanes == UNKNOWN)
        item.lanes = 1; /* a string or a real */
    return count == list->count && !item.is_unpacked ? item : misfit;
}

/* Whether a type holds the value as the number that it is. One that is written in hexadecimal,
 * octal or binary is a pattern of bits, and so is any value of an array or a structure. */
static bool type_holds(struct arena *arena, struct layout type, const struct value *value)
{
    const struct element *lane = type.lane_type;
    struct value number;
    if (is_verilog_number(value)) {
        number = verilog_number_value(arena, value->text);
        value = &number;
    }
    if (value->kind == VALUE_STRING)
        return !(element_is(lane, "basicdtype") &&
                 str_in_words(element_name(lane), "int integer shortint longint real")) &&
               (type.width == UNKNOWN || 8 * (int64_t)strlen(value->text) <= layout_bits(type));
    if (type.width == UNKNOWN ||
        (value->kind != VALUE_INTEGER && value->kind != VALUE_HUGE_INTEGER))
        return true;

    struct numeral numeral = numeral_of(value->text);
    bool has_sign = !type.is_array && element_is(lane, "basicdtype");
    bool is_negative = value->kind == VALUE_INTEGER ? value->integer < 0 : numeral.is_negative;
    int64_t bits = layout_bits(type);
    if (is_negative)
        return (type.is_signed || !has_sign) && integer_fits(value->integer, bits);
    bits -= has_sign && type.is_signed && numeral.base == 10;
    if (value->kind == VALUE_INTEGER)
        return bits > 62 || value->integer >> bits == 0;
    return bits > WIDEST_LITERAL ||
           read_words(numeral.digits, numeral.base,
                      NEW_ARRAY(arena, uint32_t, (size_t)(bits / 32) + 1), (long)bits);
}

static bool holds_item(struct arena *arena, struct layout type, const struct value *item)
{
    double real;
    bool is_rounded = item->kind == VALUE_REAL && type.width != UNKNOWN &&
                      value_real(item, &real) && real != floor(real);
    return !is_rounded && type_holds(arena, type, item);
}

/* A list for a structure, or for an array of them, whose fields Verilator has counted. */
static bool holds_fields(const struct netlist *netlist, struct layout layout,
                         const struct value *list)
{
    struct struct_fields fields = type_fields(netlist->arena, netlist, layout.lane_type);
    if (fields.count == 0 || count_mul((int64_t)fields.count, layout.lanes) != list->count)
        return true; /* a field is an array */
    for (uint32_t i = 0; i < list->count; i++)
        if (!holds_item(netlist->arena, (struct layout){1, fields.items[i % fields.count].bits},
                        &list->items[i]))
            return false;
    return true;
}

static bool holds_list(const struct netlist *netlist, const struct element *parameter,
                       const struct value *list)
{
    const struct element *held = parameter->last;
    struct layout whole = layout_of(netlist, parameter);
    int64_t left = 0, right = 0;
    if (list->count == 0)
        return true; /* it is not passed */
    struct layout item_layout = list_item_layout(netlist, parameter, list);
    if (item_layout.lanes == UNKNOWN)
        return element_is(whole.lane_type, "structdtype") && holds_fields(netlist, whole, list);
    for (uint32_t i = 0; i < list->count; i++)
        if (!holds_item(netlist->arena, item_layout, &list->items[i]))
            return false;
    if (!element_is(held, "initarray") || list->items[0].opens)
        return true;

    /* Items are dumped from the lowest index, and a pattern starts at the left bound. */
    if (!type_bounds(type_of(netlist, held), &left, &right))
        type_bounds(type_of(netlist, parameter), &left, &right);
    bool ascends = left <= right;
    uint32_t index = 0;
    EACH_CHILD (item, held) {
        if (!element_is(item, "inititem") || index == list->count)
            return true; /* it has a default, so its items are not all there */
        const struct value *wanted = &list->items[ascends ? index : list->count - 1 - index];
        const struct element *constant = item->first;
        if (!constant_holds(netlist->arena, constant, wanted))
            return false;
        index++;
    }
    return true;
}

bool parameter_holds(const struct netlist *netlist, const struct element *parameter,
                     const struct setting *setting)
{
    const struct element *held = parameter->last;
    const struct value *value = &setting->value;
    if (value->kind == VALUE_LIST)
        return holds_list(netlist, parameter, value);
    /* A number in quotes may have gone in as a string. */
    if (setting->is_quoted && value->kind != VALUE_STRING && element_is(held, "const") &&
        str_equal(constant_string(netlist->arena, held), value->text))
        return true;
    return !layout_of(netlist, parameter).is_unpacked &&
           constant_holds(netlist->arena, held, value) &&
           type_holds(netlist->arena, layout_of(netlist, parameter), value);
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

const char *misfit_text(const struct netlist *netlist, const struct element *parameter,
                        const struct value *stated)
{
    struct arena *arena = netlist->arena;
    struct layout layout = layout_of(netlist, parameter);
    if (!parameter->last)
        return "the module's type for it is another";
    if ((stated->kind == VALUE_LIST || layout.is_unpacked) && layout.width != UNKNOWN)
        return str_format(arena, "in the module it is %s%s", layout_text(arena, layout),
                          layout.is_signed ? ", signed" : "");

    bool is_text = stated->kind == VALUE_STRING && !is_verilog_number(stated) &&
                   type_holds(arena, layout, stated);
    const char *held =
        parameter_text(arena, parameter, is_text || *element_name(parameter->last) == '"');
    struct literal literal;
    int64_t plain, extended;
    if (!is_text && constant_literal(parameter->last, &literal) &&
        literal_readings(literal, &plain, &extended))
        held = layout.is_signed ? str_format(arena, "%" PRId64, extended)
                                : str_format(arena, "%" PRIu64, (uint64_t)plain);
    return str_format(arena, "in the module it becomes %s", held);
}
