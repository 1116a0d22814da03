#include "read/onnx/attributes.h"

#include <float.h>

#include "read/values.h"

static size_t item_count(const struct onnx_attribute *attribute)
{
    if (attribute->kind == ONNX_INTS)
        return attribute->integers.count;
    return attribute->kind == ONNX_FLOATS ? attribute->floats.count : attribute->strings.count;
}

static struct value item_value(struct arena *arena, const struct onnx_attribute *attribute,
                               size_t i)
{
    if (attribute->kind == ONNX_AN_INT || attribute->kind == ONNX_INTS)
        return value_of_integer(arena, attribute->integers.items[i]);
    if (attribute->kind == ONNX_A_STRING || attribute->kind == ONNX_STRINGS)
        return value_of_string(attribute->strings.items[i]);
    return value_of_real(arena, attribute->floats.items[i], FLT_DECIMAL_DIG);
}

static struct value attribute_value(struct arena *arena, const struct onnx_attribute *attribute)
{
    switch (attribute->kind) {
    case ONNX_A_FLOAT:
    case ONNX_AN_INT:
    case ONNX_A_STRING:
        return item_value(arena, attribute, 0);
    case ONNX_FLOATS:
    case ONNX_INTS:
    case ONNX_STRINGS: {
        size_t count = item_count(attribute);
        struct value *items = NEW_ARRAY(arena, struct value, count);
        for (size_t i = 0; i < count; i++)
            items[i] = item_value(arena, attribute, i);
        return (struct value){.kind = VALUE_LIST, .count = (uint32_t)count, .items = items};
    }
    case ONNX_A_GRAPH:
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
        if (attribute->kind == ONNX_A_STRING && str_equal(attribute->name, name))
            return attribute->strings.items[0];
    return NULL;
}
