#include "rtl/netlist/values.h"

#include <stdlib.h>

bool constant_literal(const struct element *constant, struct literal *literal)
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

bool literal_readings(struct literal literal, int64_t *plain, int64_t *extended)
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
    if (!constant_literal(constant, &literal) || !literal_readings(literal, &plain, &extended))
        return false;
    /* Verilator drops the 's' of some 32-bit integers. */
    *integer = literal.is_signed || literal.width == 32 ? extended : plain;
    return true;
}

const char *constant_string(struct arena *arena, const struct element *constant)
{
    const char *text = element_name(constant);
    struct literal literal;
    if (*text == '"' && strlen(text) >= 2)
        return str_copy(arena, text + 1, strlen(text) - 2);
    if (!constant_literal(constant, &literal))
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

static const char *tidied(struct arena *arena, const char *string)
{
    static const char *const spellings[][2] = {{"->", "."},      {"__DOT__", "."},
                                               {"__BRA__", "["}, {"__KET__", "]"},
                                               {"__PVT__", ""},  {"__Viftop", ""}};
    struct text shown = {.arena = arena};
    while (*string) {
        size_t i = 0;
        while (i < COUNT_OF(spellings) && !str_after(string, spellings[i][0]))
            i++;
        if (i < COUNT_OF(spellings)) {
            text_add(&shown, spellings[i][1]);
            string += strlen(spellings[i][0]);
        } else {
            char byte = name_next_character(&string);
            text_add_bytes(&shown, &byte, 1);
        }
    }
    return text_string(&shown);
}

bool netlist_shows_string(struct arena *arena, const char *shown, const char *string)
{
    if (str_equal(shown, string))
        return true;
    /* XML cannot carry a control character, so one arrives as "\#27;". */
    for (const char *at = tidied(arena, string); *at; at++) {
        const char *code = str_after(shown, str_format(arena, "\\#%d;", *at));
        if (!code && *shown != *at)
            return false;
        shown = code ? code : shown + 1;
    }
    return !*shown;
}
