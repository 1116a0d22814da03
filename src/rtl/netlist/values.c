#include "rtl/netlist/values.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
    WIDEST_LITERAL = 1 << 16, /* Verilator's own limit */
    TYPE_DEPTH_LIMIT = 64,
    TYPE_PART_LIMIT = 1 << 16 /* structures that share members have exponentially many */
};

/* A literal such as 32'sh1f. */
struct literal {
    long width;
    bool is_signed;
    const char *digits; /* hexadecimal */
};

static bool read_literal(const struct element *constant, struct literal *literal)
{
    if (!element_is(constant, "const"))
        return false;
    const char *text = element_name(constant);
    char *end;
    literal->width = strtol(text + (*text == '?'), &end, 10);
    const char *base = str_after(end + (*end == '?'), "'");
    if (!base)
        return false;
    literal->is_signed = *base == 's';
    literal->digits = str_after(base + literal->is_signed, "h");
    return literal->digits && !literal->digits[strspn(literal->digits, "0123456789abcdef")];
}

/* The bits as they stand, and as a two's complement number. */
static bool literal_readings(struct literal literal, int64_t *plain, int64_t *extended)
{
    if (strlen(literal.digits) > 16)
        return false;
    uint64_t bits = strtoull(literal.digits, NULL, 16);
    *plain = *extended = (int64_t)bits;
    if (literal.width > 0 && literal.width < 64 && bits >> (literal.width - 1) & 1)
        *extended = (int64_t)(bits | UINT64_MAX << literal.width);
    return true;
}

bool constant_integer(const struct element *constant, int64_t *integer)
{
    struct literal literal;
    int64_t plain, extended;
    if (!read_literal(constant, &literal) || !literal_readings(literal, &plain, &extended))
        return false;
    /* Verilator drops the 's' of some 32-bit integers. */
    *integer = literal.is_signed || literal.width == 32 ? extended : plain;
    return true;
}

static int64_t span(int64_t left, int64_t right)
{
    int64_t distance;
    return __builtin_sub_overflow(larger_of(left, right), smaller_of(left, right), &distance)
               ? UNKNOWN
               : count_add(distance, 1);
}

static bool array_bounds(const struct element *type, int64_t *left, int64_t *right)
{
    const struct element *range = type ? type->first : NULL;
    return element_is(range, "range") && constant_integer(range->first, left) &&
           constant_integer(range->last, right);
}

static bool basic_bounds(const struct element *type, int64_t *left, int64_t *right)
{
    const char *range = element_is(type, "basicdtype") ? type->fields[FIELD_RANGE] : NULL;
    const char *colon = range ? strchr(range, ':') : NULL;
    if (!colon)
        return false;
    *left = strtoll(range, NULL, 10);
    *right = strtoll(colon + 1, NULL, 10);
    return true;
}

static int64_t basic_width(const struct element *type)
{
    int64_t left, right;
    if (!type->fields[FIELD_RANGE])
        return str_in_words(element_name(type), "logic bit") ? 1 : UNKNOWN;
    return basic_bounds(type, &left, &right) ? span(left, right) : UNKNOWN;
}

static bool is_array(const struct element *type)
{
    return element_is(type, "unpackarraydtype") || element_is(type, "packarraydtype");
}

static int64_t array_length(const struct element *type)
{
    int64_t left, right;
    return array_bounds(type, &left, &right) ? span(left, right) : UNKNOWN;
}

static bool is_packed_ascending(const struct element *type)
{
    int64_t left, right;
    if (basic_bounds(type, &left, &right))
        return left < right;
    return element_is(type, "packarraydtype") && array_bounds(type, &left, &right) && left < right;
}

/* Steps past typedefs and enumerations. */
static const struct element *underlying(const struct netlist *netlist, const struct element *type)
{
    for (int step = 0; type && !is_array(type) && type->fields[FIELD_TARGET]; step++) {
        const struct element *inner = netlist_follow(netlist, type, FIELD_TARGET);
        if (!inner || inner == type || step == TYPE_DEPTH_LIMIT)
            break;
        type = inner;
    }
    return type;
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
        if (is_array(type)) {
            copies = count_mul(copies, array_length(type));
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

struct layout layout_of(const struct netlist *netlist, const struct element *typed)
{
    const struct element *type = underlying(netlist, netlist_follow(netlist, typed, FIELD_TYPE));
    struct layout layout = {.lanes = 1,
                            .is_array = is_array(type),
                            .is_unpacked = element_is(type, "unpackarraydtype"),
                            .ascends = is_packed_ascending(type)};
    /* Lanes are the unpacked dimensions, or where there are none, the outer packed ones. */
    const char *lane_kind = type ? type->fields[FIELD_KIND] : NULL;
    for (int depth = 0; is_array(type) && element_is(type, lane_kind) && depth < TYPE_DEPTH_LIMIT;
         depth++) {
        layout.lanes = count_mul(layout.lanes, array_length(type));
        type = underlying(netlist, netlist_follow(netlist, type, FIELD_TARGET));
    }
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

/* A string is either quoted, or packed into a number with its last character lowest. */
static const char *constant_string(struct arena *arena, const struct element *constant)
{
    const char *text = element_name(constant);
    struct literal literal;
    if (*text == '"' && strlen(text) >= 2)
        return str_copy(arena, text + 1, strlen(text) - 2);
    if (!read_literal(constant, &literal))
        return text;
    struct text bytes = {.arena = arena};
    for (const char *at = literal.digits; *at;) {
        size_t size = at == literal.digits && strlen(at) % 2 ? 1 : 2;
        char byte = (char)strtol((char[]){at[0], (char)(size == 2 ? at[1] : 0), 0}, NULL, 16);
        text_add_bytes(&bytes, &byte, byte != 0);
        at += size;
    }
    return text_string(&bytes);
}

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
    bool is_literal = read_literal(constant, &literal);
    if (value->kind == VALUE_STRING)
        /* XML cannot carry control characters, so such a string cannot be told from another. */
        return strstr(element_name(constant), "\\#") ||
               str_equal(constant_string(arena, constant), value->text);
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
    for (int depth = 0; is_array(type) && depth <= list->items[0].opens; depth++) {
        if (counts_differ(array_length(type), list_length_at(list, depth)))
            return false;
        type = underlying(netlist, netlist_follow(netlist, type, FIELD_TARGET));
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

    const struct element *type =
        underlying(netlist, netlist_follow(netlist, parameter, FIELD_TYPE));
    int64_t left, right;
    if (!element_is(held, "initarray") || !array_bounds(type, &left, &right) || value->count == 0)
        return true;
    if (!lengths_fit(netlist, type, value))
        return false;
    if (value->items[0].opens)
        return true;

    /* Items are dumped from the lowest index, and a pattern starts at the left bound. */
    array_bounds(underlying(netlist, netlist_follow(netlist, held, FIELD_TYPE)), &left, &right);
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
