#include "syntax/yaml_value.h"

#include <math.h>

static const char true_words[] = "true True TRUE yes Yes YES on On ON";
static const char false_words[] = "false False FALSE no No NO off Off OFF";
static const char digits[] = "0123456789";

static int digit_value(char c)
{
    if (c >= '0' && c <= '9')
        return c - '0';
    c = (char)(c | 0x20);
    return c >= 'a' && c <= 'f' ? c - 'a' + 10 : 16;
}

static bool read_integer(const char *text, bool decimal_only, struct value *value)
{
    struct numeral numeral = numeral_of(text);
    int base = numeral.base;
    if (!*numeral.digits || (base == 10 && *numeral.digits == '_') ||
        (decimal_only && (base != 10 || *text == '+' || strchr(text, '_'))))
        return false;

    int64_t number = 0;
    bool huge = false;
    for (text = numeral.digits; *text; text++) {
        if (*text == '_')
            continue;
        int digit = digit_value(*text);
        if (digit >= base)
            return false;
        huge = huge || __builtin_mul_overflow(number, base, &number) ||
               __builtin_add_overflow(number, numeral.is_negative ? -digit : digit, &number);
    }
    value->kind = huge ? VALUE_HUGE_INTEGER : VALUE_INTEGER;
    value->integer = huge ? 0 : number;
    return true;
}

static bool is_real(const char *text)
{
    text += *text == '-' || *text == '+';
    size_t whole = strspn(text, digits), fraction = 0;
    text += whole;
    bool has_point = *text == '.';
    if (has_point) {
        fraction = strspn(text + 1, digits);
        text += 1 + fraction;
    }
    if (whole + fraction == 0)
        return false;
    if (*text != 'e' && *text != 'E')
        return has_point && !*text;
    text += 1 + (text[1] == '-' || text[1] == '+');
    return *text && !text[strspn(text, digits)];
}

/* Python's division writes 4.0 for 4. With no point, as in 12e4, it may be meant as a string. */
static void read_whole_real(struct value *value)
{
    double real;
    if (strchr(value->text, '.') && value_real(value, &real) && fabs(real) <= 0x1p53 &&
        real == floor(real) && (real != 0 || !strpbrk(value->text, "eE"))) {
        value->kind = VALUE_INTEGER;
        value->integer = (int64_t)real;
    }
}

struct value tree_scalar_value(const struct tree *tree)
{
    const char *text = tree->text;
    struct value value = {.kind = VALUE_STRING, .text = text};
    if (*text >= '0' && *text <= '9' && !text[1])
        return (struct value){.kind = VALUE_INTEGER, .text = text, .integer = *text - '0'};
    if (read_integer(text, tree->quoted, &value))
        return value;
    if (*text <= '9' && is_real(text)) {
        value.kind = VALUE_REAL;
        if (!tree->quoted)
            read_whole_real(&value);
    } else if (tree->quoted || strnlen(text, 6) == 6) {
        return value;
    } else if (tree_is_null(tree)) {
        value.kind = VALUE_NULL;
    } else if (str_in_words(text, true_words) || str_in_words(text, false_words)) {
        value.kind = VALUE_BOOL;
        value.integer = str_in_words(text, true_words);
    }
    return value;
}

/* Mappings and empty lists have no items of their own to stand for them. */
static struct value leaf_value(const struct tree *tree)
{
    if (tree->kind == TREE_SCALAR)
        return tree_scalar_value(tree);
    return (struct value){.kind = tree->kind == TREE_MAPPING ? VALUE_MAPPING : VALUE_NULL};
}

struct value tree_value(struct arena *arena, const struct tree *tree)
{
    if (tree->kind != TREE_SEQUENCE)
        return leaf_value(tree);

    struct value *items = NEW_ARRAY(arena, struct value, tree->weight - 1);
    struct {
        const struct tree *next, *end;
    } levels[YAML_DEPTH_LIMIT];
    levels[0].next = tree->items;
    levels[0].end = tree->items + tree->count;
    uint32_t count = 0;
    uint8_t opens = 0;

    for (int depth = 0; depth > 0 || levels[0].next < levels[0].end;) {
        if (depth > 0 && levels[depth].next == levels[depth].end) {
            items[count - 1].closes++;
            depth--;
            continue;
        }
        const struct tree *item = levels[depth].next++;
        if (item->kind == TREE_SEQUENCE && item->count > 0) {
            depth++;
            levels[depth].next = item->items;
            levels[depth].end = item->items + item->count;
            opens++;
        } else {
            items[count] = leaf_value(item);
            items[count++].opens = opens;
            opens = 0;
        }
    }
    return (struct value){.kind = VALUE_LIST, .count = count, .items = items};
}

bool tree_read_bool(const struct tree *tree, bool *truth)
{
    if (tree->kind != TREE_SCALAR)
        return false;
    *truth = str_in_words(tree->text, true_words) || str_equal(tree->text, "1");
    return *truth || str_in_words(tree->text, false_words) || str_equal(tree->text, "0");
}
