#include "crosscheck/modules/literals.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

#include "base/arith.h"

enum {
    ITEMS_ON_A_LINE = 64, /* Verilator limits the tokens on a line */
    MOST_SIZE_DIGITS = 5
};

/* IEEE 1800-2017 5.7.1, with a base. */
struct based_number {
    bool is_negative, is_signed;
    long size; /* 0 if it has none */
    int base;  /* 0 for '0, '1, 'x and 'z */
    const char *digits;
};

static bool read_based_number(const char *text, struct based_number *number)
{
    static const struct {
        char letter;
        int base;
        const char *digits;
    } bases[] = {{'b', 2, "01xzXZ?_"},
                 {'o', 8, "01234567xzXZ?_"},
                 {'d', 10, "0123456789_"},
                 {'h', 16, "0123456789abcdefABCDEFxzXZ?_"}};
    *number = (struct based_number){.is_negative = *text == '-'};
    if (text[0] == '\'' && text[1] && strchr("01xzXZ", text[1]) && !text[2])
        return true;
    const char *at = text + number->is_negative;
    size_t size_digits = strspn(at, "0123456789");
    if (size_digits > MOST_SIZE_DIGITS || at[size_digits] != '\'')
        return false;
    number->size = strtol(at, NULL, 10);
    at += size_digits + 1;
    number->is_signed = *at == 's' || *at == 'S';
    at += number->is_signed;
    for (size_t i = 0; i < COUNT_OF(bases); i++) {
        if (tolower((unsigned char)*at) != bases[i].letter)
            continue;
        number->base = bases[i].base;
        number->digits = ++at;
        return *at && *at != '_' && !at[strspn(at, bases[i].digits)];
    }
    return false;
}

bool is_verilog_number(const struct value *value)
{
    struct based_number number;
    return value->kind == VALUE_STRING && read_based_number(value->text, &number);
}

struct value verilog_number_value(struct arena *arena, const char *text)
{
    static const char *const prefixes[] = {[2] = "0b", [8] = "0", [10] = "", [16] = "0x"};
    struct based_number number;
    if (!read_based_number(text, &number) || !number.base || strpbrk(number.digits, "xzXZ?"))
        return (struct value){.kind = VALUE_NULL};
    struct text digits = {.arena = arena};
    for (const char *at = number.digits; *at; at++)
        if (*at != '_' && (*at != '0' || digits.size))
            text_add_bytes(&digits, at, 1);
    const char *plain = digits.size ? digits.data : "0";
    struct value value = {.kind = VALUE_INTEGER,
                          .text = str_format(arena, "%s%s%s", number.is_negative ? "-" : "",
                                             prefixes[number.base], plain)};
    errno = 0;
    value.integer = strtoll(plain, NULL, number.base);
    bool has_sign_bit = number.is_signed && number.size > 0 && number.size < 63 &&
                        value.integer >> (number.size - 1) == 1;
    if (errno)
        return (struct value){.kind = VALUE_HUGE_INTEGER, .text = value.text};
    if (has_sign_bit && number.base != 10)
        value.integer -= INT64_C(1) << number.size;
    if (number.is_negative)
        value.integer = -value.integer;
    return value;
}

/* Names and ranges, with brackets that match. So it can end no statement, and has no macro, comment
 * or call. */
static bool is_type_text(const char *text)
{
    int depth = 0;
    for (const char *at = text; *at; at++) {
        depth += (*at == '[') - (*at == ']');
        if (depth < 0 || !(isalnum((unsigned char)*at) || strchr(depth ? "_ :[]+-*" : "_ :]", *at)))
            return false;
    }
    return depth == 0 && isalpha((unsigned char)text[strspn(text, "_ ")]);
}

/* Everything but plain characters is escaped, so a value cannot end the string or name a macro. */
static void add_string_literal(struct text *text, const char *string)
{
    text_add(text, "\"");
    for (const unsigned char *at = (const unsigned char *)string; *at; at++) {
        if (*at < ' ' || *at > '~' || strchr("\"\\`", *at))
            text_addf(text, "\\%03o", *at);
        else
            text_add_bytes(text, at, 1);
    }
    text_add(text, "\"");
}

static void add_huge_integer(struct text *text, const char *written)
{
    static const char base_letters[] = {[2] = 'b', [8] = 'o', [10] = 'd', [16] = 'h'};
    struct numeral numeral = numeral_of(written);
    text_addf(text, "%s%zu's%c0%s", numeral.is_negative ? "-" : "", 4 * strlen(numeral.digits) + 4,
              base_letters[numeral.base], numeral.digits);
}

/* Verilog wants a digit on each side of the point. */
static void add_real(struct text *text, const char *written)
{
    for (const char *at = written; *at; at++) {
        bool is_point = *at == '.';
        text_add(text, is_point && (at == written || at[-1] < '0') ? "0" : "");
        text_add_bytes(text, at, 1);
        text_add(text, is_point && (at[1] < '0' || at[1] > '9') ? "0" : "");
    }
}

static void add_scalar(struct text *text, const struct value *value, bool is_text)
{
    int64_t integer = value->integer;
    if (!is_text && is_verilog_number(value))
        text_add(text, value->text);
    else if (value->kind == VALUE_STRING ||
             (is_text && value->kind != VALUE_NULL && value->kind != VALUE_MAPPING))
        add_string_literal(text, value->text);
    else if (value->kind == VALUE_REAL)
        add_real(text, value->text);
    else if (value->kind == VALUE_HUGE_INTEGER)
        add_huge_integer(text, value->text);
    else if (integer > INT32_MIN && integer <= INT32_MAX)
        text_addf(text, "%" PRId64, integer);
    else
        text_addf(text, "64'sh%" PRIx64, (uint64_t)integer);
}

static void add_separator(struct text *text, uint32_t index)
{
    text_add(text, index == 0 ? "" : index % ITEMS_ON_A_LINE ? "," : ",\n");
}

static void add_pattern(struct text *text, const struct value *list, bool is_text)
{
    text_add(text, "'{");
    for (uint32_t i = 0; i < list->count; i++) {
        add_separator(text, i);
        for (int open = 0; open < list->items[i].opens; open++)
            text_add(text, "'{");
        add_scalar(text, &list->items[i], is_text);
        for (int close = 0; close < list->items[i].closes; close++)
            text_add(text, "}");
    }
    text_add(text, "}");
}

const char *literal_of(struct arena *arena, const struct setting *setting,
                       const struct declared_parameter *declared)
{
    const struct value *value = &setting->value;
    bool is_string = declared && declared->is_string;
    struct text text = {.arena = arena};
    if (declared && declared->is_type && value->kind == VALUE_STRING && is_type_text(value->text))
        text_add(&text, value->text);
    else if (value->kind == VALUE_LIST)
        add_pattern(&text, value, is_string);
    else /* PyYAML writes the string 12e4 with no quotes, since it would not read it as a number. */
        add_scalar(&text, value,
                   is_string && (setting->is_quoted || value->kind == VALUE_STRING ||
                                 value->kind == VALUE_REAL));
    return text.data;
}

const char *concatenation_of(struct arena *arena, const struct value *list, int64_t item_bits)
{
    struct text text = {.arena = arena};
    text_add(&text, "{");
    for (uint32_t i = 0; i < list->count; i++) {
        add_separator(&text, i);
        text_addf(&text, "%" PRId64 "'(", item_bits);
        add_scalar(&text, &list->items[i], false);
        text_add(&text, ")");
    }
    text_add(&text, "}");
    return text.data;
}

const char *item_type_of(struct arena *arena, const struct value *list,
                         const struct declared_parameter *declared)
{
    if (declared && declared->is_string)
        return "string";
    const char *type = "int";
    int64_t bits = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        const struct value *item = &list->items[i];
        struct based_number number;
        if (item->kind == VALUE_STRING && read_based_number(item->text, &number))
            bits = larger_of(bits, larger_of(number.size, 32) + 1);
        else if (item->kind == VALUE_STRING || item->kind == VALUE_REAL)
            return item->kind == VALUE_STRING ? "string" : "real";
        else if (item->kind == VALUE_HUGE_INTEGER)
            bits = larger_of(bits, (4 * (int64_t)strlen(item->text)) + 4);
        else if (item->integer <= INT32_MIN || item->integer > INT32_MAX)
            type = "longint";
    }
    return bits ? str_format(arena, "logic signed [%" PRId64 ":0]", larger_of(bits, 64) - 1) : type;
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

const char *list_ranges_of(struct arena *arena, const struct value *list)
{
    struct text ranges = {.arena = arena};
    for (int depth = 0; depth <= list->items[0].opens; depth++)
        text_addf(&ranges, "[0:%u]", list_length_at(list, depth) - 1);
    return ranges.data;
}
