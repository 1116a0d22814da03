#include "ir/signature.h"

#include <assert.h>

struct signature_row {
    const char *names, *ports, *types, *attributes;
};

/* The types under 16 bits, as most operators that only move elements came to take them. */
#define SMALLEST "4bit@21 float4_e2m1@23 float8_e8m0@24 2bit@25"

static const struct signature_row rows[] = {
#define ONNX(...) {__VA_ARGS__},
#include "ir/ops/signatures.def"
#undef ONNX
};

#define TWO(a, b) (ELEMENT_BIT(a) | ELEMENT_BIT(b))
#define REAL (TWO(FLOAT16, FLOAT32) | ELEMENT_BIT(FLOAT64))
#define SIGNED (TWO(INT8, INT16) | TWO(INT32, INT64))
#define UNSIGNED (TWO(UINT8, UINT16) | TWO(UINT32, UINT64))

static const struct {
    const char *name;
    element_set types;
} type_groups[] = {
    {"any", REAL | SIGNED | UNSIGNED | TWO(BOOL, STRING) | TWO(COMPLEX64, COMPLEX128)},
    {"number", REAL | SIGNED | UNSIGNED},
    {"integer", SIGNED | UNSIGNED},
    {"real", REAL},
    {"signed", SIGNED},
    {"unsigned", UNSIGNED},
    {"wide", TWO(INT32, INT64) | TWO(UINT32, UINT64)},
    {"index", TWO(INT32, INT64)},
    {"complex", TWO(COMPLEX64, COMPLEX128)},
    {"float8", TWO(FLOAT8_E4M3FN, FLOAT8_E4M3FNUZ) | TWO(FLOAT8_E5M2, FLOAT8_E5M2FNUZ)},
    {"float6", TWO(FLOAT6_E2M3, FLOAT6_E3M2)},
    {"8bit", TWO(INT8, UINT8)},
    {"4bit", TWO(INT4, UINT4)},
    {"2bit", TWO(INT2, UINT2)},
};

static const char *const kind_names[] = {
    "nothing", "float",   "int",    "string",        "tensor",         "graph", "floats", "ints",
    "strings", "tensors", "graphs", "sparse_tensor", "sparse_tensors", "type",  "types"};

const char *attribute_kind_name(int64_t kind)
{
    return (uint64_t)kind < COUNT_OF(kind_names) ? kind_names[kind] : "unknown";
}

enum element_type onnx_element_type(int64_t element)
{
    static const uint8_t types[] = {ELEMENT_NONE,
                                    ELEMENT_FLOAT32,
                                    ELEMENT_UINT8,
                                    ELEMENT_INT8,
                                    ELEMENT_UINT16,
                                    ELEMENT_INT16,
                                    ELEMENT_INT32,
                                    ELEMENT_INT64,
                                    ELEMENT_STRING,
                                    ELEMENT_BOOL,
                                    ELEMENT_FLOAT16,
                                    ELEMENT_FLOAT64,
                                    ELEMENT_UINT32,
                                    ELEMENT_UINT64,
                                    ELEMENT_COMPLEX64,
                                    ELEMENT_COMPLEX128,
                                    ELEMENT_BFLOAT16,
                                    ELEMENT_FLOAT8_E4M3FN,
                                    ELEMENT_FLOAT8_E4M3FNUZ,
                                    ELEMENT_FLOAT8_E5M2,
                                    ELEMENT_FLOAT8_E5M2FNUZ,
                                    ELEMENT_UINT4,
                                    ELEMENT_INT4,
                                    ELEMENT_FLOAT4_E2M1,
                                    ELEMENT_FLOAT8_E8M0,
                                    ELEMENT_UINT2,
                                    ELEMENT_INT2,
                                    ELEMENT_FLOAT6_E2M3,
                                    ELEMENT_FLOAT6_E3M2};
    return (uint64_t)element < COUNT_OF(types) ? types[element] : ELEMENT_NONE;
}

/* A word of a row: its text, a mark such as '?' or 0, and its opsets. */
struct term {
    char *text;
    char mark;
    int first, last;
};

static bool next_term(struct arena *arena, const char **at, struct term *term)
{
    const char *start = *at + strspn(*at, " ");
    const char *end = start + strcspn(start, " @?*~!");
    *at = start + strcspn(start, " ");
    *term = (struct term){str_copy(arena, start, (size_t)(end - start)), 0, 1, NEWEST_OPSET};
    if (end < *at && *end != '@')
        term->mark = *end++;
    if (end < *at && *++end != '-')
        end = str_read_index(end, &term->first);
    if (end < *at)
        str_read_index(end + 1, &term->last);
    return *start != '\0';
}

static bool holds_in(const struct term *term, int opset)
{
    return opset == ANY_OPSET || (opset >= term->first && opset <= term->last);
}

static element_set types_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(type_groups); i++)
        if (str_equal(name, type_groups[i].name))
            return type_groups[i].types;
    assert(element_named(name));
    return UINT64_C(1) << element_named(name);
}

static element_set types_of_variable(const struct signatures *signatures, char variable, int opset)
{
    element_set types = 0;
    char current = 0;
    struct term term;
    for (const char *at = signatures->row->types; next_term(signatures->arena, &at, &term);) {
        if (str_ends_with(term.text, ":"))
            current = *term.text;
        else if (current == variable && holds_in(&term, opset))
            types |= types_named(term.text);
    }
    return types;
}

static void parse_ports(const struct signatures *signatures, struct signature *signature, int opset)
{
    formal_ports *side = &signature->operands;
    struct term term;
    for (const char *at = signatures->row->ports; next_term(signatures->arena, &at, &term);) {
        if (str_equal(term.text, "->")) {
            side = &signature->results;
        } else if (holds_in(&term, opset)) {
            bool is_variable = strlen(term.text) == 1;
            struct formal_port port = {
                is_variable ? types_of_variable(signatures, *term.text, opset)
                            : types_named(term.text),
                .is_optional = term.mark != 0, .is_variadic = term.mark == '*' || term.mark == '~'};
            if (is_variable && term.mark != '~')
                port.variable = *term.text;
            PUSH(signatures->arena, *side, port);
        }
    }
}

static unsigned kind_named(const char *name)
{
    unsigned kind = 0;
    while (kind < COUNT_OF(kind_names) && !str_equal(name, kind_names[kind]))
        kind++;
    assert(kind < COUNT_OF(kind_names));
    return kind;
}

/* An attribute that changed between opsets has several terms, one after the other. */
static void parse_attributes(const struct signatures *signatures, struct signature *signature,
                             int opset)
{
    int asked = opset == ANY_OPSET ? signatures->last - signatures->first + 1 : 1, required = 0;
    struct formal_attribute *last = NULL;
    struct term term;
    for (const char *at = signatures->row->attributes; next_term(signatures->arena, &at, &term);) {
        char *kind = term.text + strcspn(term.text, ":");
        *kind++ = '\0';
        char *choices = strchr(kind, '=');
        if (!holds_in(&term, opset))
            continue;
        if (choices)
            *choices++ = '\0';
        for (char *bar = choices; bar && (bar = strchr(bar, '|'));)
            *bar = ' ';
        if (!last || !str_equal(last->name, term.text)) {
            PUSH(signatures->arena, signature->attributes,
                 (struct formal_attribute){term.text, .choices = choices});
            last = &signature->attributes.items[signature->attributes.count - 1];
            required = 0;
        }
        for (int each = signatures->first; term.mark && each <= signatures->last; each++)
            required += holds_in(&term, each);
        last->kinds |= 1U << kind_named(kind);
        last->is_required = required >= asked;
    }
}

const struct signature *signature_in(struct signatures *signatures, int opset)
{
    if (!signatures->parsed[opset]) {
        struct signature *signature = NEW(signatures->arena, struct signature);
        if (opset != ANY_OPSET)
            parse_ports(signatures, signature, opset);
        parse_attributes(signatures, signature, opset);
        signatures->parsed[opset] = signature;
    }
    return signatures->parsed[opset];
}

static void index_rows(struct map *index)
{
    for (const struct signature_row *row = rows; row < rows + COUNT_OF(rows); row++) {
        struct term name;
        for (const char *at = row->names; next_term(index->arena, &at, &name);) {
            struct signatures signatures = {index->arena, row, name.first, name.last,
                                            !strchr(name.text, '.')};
            map_add(index, name.text, arena_copy(index->arena, &signatures, 1, sizeof signatures));
        }
    }
}

struct signatures *signatures_of(struct map *index, const char *op_name)
{
    const char *name = str_after(op_name, "onnx.");
    if (!name)
        return NULL;
    if (index->count == 0)
        index_rows(index);
    /* PRelu-6 is PRelu in its earlier opsets. */
    size_t size = strcspn(name, "-");
    return map_get(index, name[size] ? str_copy(index->arena, name, size) : name);
}

const struct formal_port *formal_port_at(const formal_ports *ports, size_t position)
{
    if (position < ports->count)
        return &ports->items[position];
    const struct formal_port *last = ports->count ? &ports->items[ports->count - 1] : NULL;
    return last && last->is_variadic ? last : NULL;
}

const struct formal_attribute *formal_attribute_named(const struct signature *signature,
                                                      const char *name)
{
    EACH (formal, signature->attributes)
        if (str_equal(formal->name, name))
            return formal;
    return NULL;
}

const char *formal_attribute_native_name(const char *op_name, const struct formal_attribute *formal)
{
    if (str_in_words(formal->name, "to output_datatype output_dtype") ||
        str_equal(op_name, "onnx.ConstantOfShape"))
        return "dtype";
    if (str_equal(formal->name, "then_branch"))
        return "then";
    return str_equal(formal->name, "else_branch") ? "else" : formal->name;
}
