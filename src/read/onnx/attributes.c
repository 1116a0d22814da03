#include "read/onnx/attributes.h"

#include <float.h>

#include "read/values.h"

static size_t item_count(const struct onnx_attribute *attribute)
{
    if (attribute->kind == KIND_INTS)
        return attribute->integers.count;
    return attribute->kind == KIND_FLOATS ? attribute->floats.count : attribute->strings.count;
}

static struct value item_value(struct arena *arena, const struct onnx_attribute *attribute,
                               size_t i)
{
    if (attribute->kind == KIND_INT || attribute->kind == KIND_INTS)
        return value_of_integer(arena, attribute->integers.items[i]);
    if (attribute->kind == KIND_STRING || attribute->kind == KIND_STRINGS)
        return value_of_string(attribute->strings.items[i]);
    return value_of_real(arena, attribute->floats.items[i], FLT_DECIMAL_DIG);
}

static struct value attribute_value(struct arena *arena, const struct onnx_attribute *attribute)
{
    switch (attribute->kind) {
    case KIND_FLOAT:
    case KIND_INT:
    case KIND_STRING:
        return item_value(arena, attribute, 0);
    case KIND_FLOATS:
    case KIND_INTS:
    case KIND_STRINGS: {
        size_t count = item_count(attribute);
        struct value *items = NEW_ARRAY(arena, struct value, count);
        for (size_t i = 0; i < count; i++)
            items[i] = item_value(arena, attribute, i);
        return (struct value){.kind = VALUE_LIST, .count = (uint32_t)count, .items = items};
    }
    case KIND_GRAPH:
        if (attribute->graph)
            return value_of_integer(arena, (int64_t)attribute->graph->index);
        break;
    default:
        break;
    }
    return (struct value){.kind = VALUE_NULL};
}

struct settings onnx_settings(struct arena *arena, const struct onnx_node *node)
{
    struct settings settings = {NEW_ARRAY(arena, struct setting, node->attributes.count)};
    EACH (attribute, node->attributes)
        settings.items[settings.count++] =
            (struct setting){attribute->name, attribute_value(arena, attribute)};
    return settings;
}

const char *onnx_string_attribute(const struct onnx_node *node, const char *name)
{
    EACH (attribute, node->attributes)
        if (attribute->kind == KIND_STRING && str_equal(attribute->name, name))
            return attribute->strings.items[0];
    return NULL;
}

/* A type that this release does not know is "?". */
static struct value type_name(enum element_type element)
{
    return value_of_string(element ? element_type_name(element) : "?");
}

/* Before opset 6, Cast named its type as onnx.proto does. */
static enum element_type type_named(struct arena *arena, const char *name)
{
    for (int64_t number = 1; number <= ONNX_UINT64; number++) {
        enum element_type element = onnx_element_type(number);
        const char *own = number == ONNX_FLOAT    ? "float"
                          : number == ONNX_DOUBLE ? "double"
                                                  : element_type_name(element);
        if (str_equal(name, str_upper(arena, own)))
            return element;
    }
    return ELEMENT_NONE;
}

static void reject(const struct attribute_reader *r, const struct onnx_attribute *attribute,
                   const char *fault, const char *help)
{
    finding_help(node_report(r->findings, RULE_INVALID_ATTRIBUTE, r->node, r->node->name.loc,
                             "'%s' of '%s' %s", attribute->name, r->node->label, fault),
                 "%s", help);
}

static bool check_kind(const struct attribute_reader *r, const struct onnx_attribute *attribute,
                       const struct formal_attribute *formal)
{
    int64_t kind = attribute->kind;
    bool fits = (uint64_t)kind < 32 && formal->kinds >> kind & 1;
    if (fits && attribute->kind_held && attribute->kind_held != kind) {
        kind = attribute->kind_held;
        fits = false;
    }
    if (!fits)
        reject(r, attribute,
               str_format(r->findings->arena, "is of the kind %s, but %s takes %s there",
                          attribute_kind_name(kind), r->op_name,
                          attribute_kind_name(__builtin_ctz(formal->kinds))),
               "onnx.helper goes by the Python type of the value, so 1, 1.0 and [1] all differ");
    return fits;
}

/* Null for the type number 0, which stands for none. */
static struct value read_type(const struct attribute_reader *r,
                              const struct onnx_attribute *attribute, bool is_required)
{
    if (attribute->kind == KIND_TENSOR) {
        const struct onnx_tensor *value = attribute->tensor;
        if (value && (value->dims.count != 1 || value->dims.items[0] != 1))
            reject(r, attribute, "is not of the shape [1]", "give the one value to fill with");
        return type_name(value ? onnx_element_type(value->element) : ELEMENT_NONE);
    }
    bool is_number = attribute->kind == KIND_INT;
    if (is_number && attribute->integers.items[0] == 0 && !is_required)
        return (struct value){.kind = VALUE_NULL};
    enum element_type element = is_number
                                    ? onnx_element_type(attribute->integers.items[0])
                                    : type_named(r->findings->arena, attribute->strings.items[0]);
    if (!element)
        reject(r, attribute, "names no type that ONNX defines",
               "use a type of onnx.TensorProto, such as FLOAT");
    return type_name(element);
}

void onnx_read_attributes(const struct attribute_reader *r, const struct onnx_node *source,
                          struct settings *settings)
{
    bool *is_taken = NEW_ARRAY(r->findings->arena, bool, r->signature->attributes.count);
    size_t kept = 0;
    for (size_t i = 0; i < source->attributes.count; i++) {
        const struct onnx_attribute *attribute = &source->attributes.items[i];
        const struct formal_attribute *formal =
            formal_attribute_named(r->signature, attribute->name);
        struct setting setting = settings->items[i];
        if (formal && is_taken[formal - r->signature->attributes.items]) {
            reject(r, attribute, "is given twice", "remove one of the two");
            continue;
        }
        if (formal) {
            is_taken[formal - r->signature->attributes.items] = true;
            setting.name = formal_attribute_native_name(r->op_name, formal);
            if (!check_kind(r, attribute, formal))
                setting.value = value_of_string("?");
            else if (str_equal(setting.name, "dtype"))
                setting.value = read_type(r, attribute, formal->is_required);
        }
        settings->items[kept++] = setting;
    }
    settings->count = kept;
}

void onnx_check_constant(const struct attribute_reader *r, const struct onnx_node *source)
{
    size_t values = 0;
    EACH (attribute, source->attributes) {
        const struct formal_attribute *formal =
            formal_attribute_named(r->signature, attribute->name);
        if (formal && check_kind(r, attribute, formal) && values++)
            reject(r, attribute, "is a second value", "a Constant has exactly one");
        else if (!formal && !str_after(attribute->name, "__"))
            finding_help(node_report(r->findings, RULE_UNKNOWN_ATTRIBUTE, r->node,
                                     r->node->name.loc,
                                     "'%s' has the attribute '%s', which %s does not take",
                                     r->node->label, attribute->name, r->op_name),
                         "remove it");
    }
}
