/* The option tables of operators, as attributes under their native names. */
#include "read/tflite/reader.h"
#include "read/values.h"
#include "syntax/flexbuffer.h"

enum operator_field {
    OPERATOR_OPTIONS_TAG = 3,
    OPERATOR_OPTIONS,
    OPERATOR_CUSTOM_OPTIONS,
    OPERATOR_LARGE_OPTIONS_OFFSET = 9,
    OPERATOR_LARGE_OPTIONS_SIZE,
    OPERATOR_MORE_OPTIONS_TAG,
    OPERATOR_MORE_OPTIONS
};

enum {
    MOST_OPTIONS = 6,
    SECOND_UNION = 256 /* added to a tag of builtin_options_2 */
};

enum option_kind {
    OPTION_INTEGER,
    OPTION_FLAG,
    OPTION_PER_AXIS, /* a field for each axis, outermost first */
    OPTION_LIST,     /* left out if it is empty */
    OPTION_NEW_SHAPE,
    OPTION_PADDING,
    OPTION_ACTIVATION,
    OPTION_TYPE,
    OPTION_CUSTOM /* an integer under that key of the custom options */
};

struct option {
    const char *name;
    uint8_t kind;
    uint8_t fields[3], field_count;
    uint8_t fallback;
};

struct tflite_options {
    const char *operators;
    unsigned tag;
    struct option options[MOST_OPTIONS];
};

/* clang-format off */
#define INTEGER(name, field) {name, OPTION_INTEGER, {field}}
#define FLAG(name, field) {name, OPTION_FLAG, {field}}
#define PADDING {"auto_pad", OPTION_PADDING, {0}}
#define ACTIVATION(field) {"activation", OPTION_ACTIVATION, {field}}
#define DTYPE {"dtype", OPTION_TYPE, {0}}
#define STRIDES {"strides", OPTION_PER_AXIS, {2, 1}, 2}
#define DILATIONS(height, width) {"dilations", OPTION_PER_AXIS, {height, width}, 2, 1}

static const struct tflite_options tables[] = {
    {"CONV_2D", 1, {PADDING, STRIDES, DILATIONS(5, 4), ACTIVATION(3)}},
    {"DEPTHWISE_CONV_2D", 2, {PADDING, STRIDES, DILATIONS(6, 5), ACTIVATION(4)}},
    {"AVERAGE_POOL_2D MAX_POOL_2D L2_POOL_2D", 5,
     {PADDING, STRIDES, {"kernel_shape", OPTION_PER_AXIS, {4, 3}, 2}, ACTIVATION(5)}},
    {"SVDF", 6, {INTEGER("rank", 0), ACTIVATION(1)}},
    {"FULLY_CONNECTED", 8, {FLAG("keepdims", 2), ACTIVATION(0)}},
    {"CONCATENATION", 10, {INTEGER("axis", 0), ACTIVATION(1)}},
    {"ADD", 11, {ACTIVATION(0)}},
    {"RESIZE_BILINEAR", 15, {FLAG("align_corners", 2), FLAG("half_pixel_centers", 3)}},
    {"CALL", 16, {INTEGER("callee", 0)}},
    {"RESHAPE", 17, {{"new_shape", OPTION_NEW_SHAPE, {0}}}},
    {"SPACE_TO_DEPTH", 19, {INTEGER("blocksize", 0)}},
    {"MUL", 21, {ACTIVATION(0)}},
    {"GATHER", 23, {INTEGER("axis", 0), INTEGER("batch_dims", 1)}},
    {"MEAN SUM REDUCE_PROD REDUCE_MAX REDUCE_MIN REDUCE_ANY REDUCE_ALL", 27, {FLAG("keepdims", 0)}},
    {"SUB", 28, {ACTIVATION(0)}},
    {"DIV", 29, {ACTIVATION(0)}},
    {"SQUEEZE", 30, {{"axes", OPTION_LIST, {0}}}},
    {"STRIDED_SLICE", 32,
     {INTEGER("begin_mask", 0), INTEGER("end_mask", 1), INTEGER("ellipsis_mask", 2),
      INTEGER("new_axis_mask", 3), INTEGER("shrink_axis_mask", 4), FLAG("offset", 5)}},
    {"SPLIT", 35, {INTEGER("count", 0)}},
    {"ARG_MAX", 40, {DTYPE}},
    {"TRANSPOSE_CONV", 49, {PADDING, STRIDES, ACTIVATION(3)}},
    {"SHAPE", 55, {DTYPE}},
    {"ARG_MIN", 57, {DTYPE}},
    {"PACK", 59, {INTEGER("count", 0), INTEGER("axis", 1)}},
    {"ONE_HOT", 61, {INTEGER("axis", 0)}},
    {"UNPACK", 64, {INTEGER("count", 0), INTEGER("axis", 1)}},
    {"RESIZE_NEAREST_NEIGHBOR", 74, {FLAG("align_corners", 0), FLAG("half_pixel_centers", 1)}},
    {"SPLIT_V", 79, {INTEGER("count", 0)}},
    {"IF", 92, {INTEGER("then", 0), INTEGER("else", 1)}},
    {"WHILE", 93, {INTEGER("condition", 0), INTEGER("body", 1)}},
    {"DEPTH_TO_SPACE", 94, {INTEGER("blocksize", 0)}},
    {"BATCH_MATMUL", 101, {FLAG("transA", 0), FLAG("transB", 1)}},
    {"CALL_ONCE", 103, {INTEGER("callee", 0)}},
    {"CONV_3D CONV_3D_TRANSPOSE", 106,
     {PADDING, {"strides", OPTION_PER_AXIS, {1, 3, 2}, 3},
      {"dilations", OPTION_PER_AXIS, {5, 7, 6}, 3, 1}, ACTIVATION(4)}},
    {"STABLEHLO_WHILE", SECOND_UNION + 15, {INTEGER("condition", 0), INTEGER("body", 1)}},
    {"STABLEHLO_COMPOSITE", SECOND_UNION + 21, {INTEGER("callee", 1)}},
    {"TFLite_Detection_PostProcess", 0, {{"num_classes", OPTION_CUSTOM}}},
};
/* clang-format on */

static const char *const paddings[] = {"SAME", "VALID", NULL};
static const char *const activations[] = {"NONE",     "RELU", "RELU_N1_TO_1", "RELU6", "TANH",
                                          "SIGN_BIT", NULL};

const struct tflite_options *tflite_options_of(const char *builtin_name)
{
    for (size_t i = 0; i < COUNT_OF(tables); i++)
        if (str_in_words(builtin_name, tables[i].operators))
            return &tables[i];
    return NULL;
}

static struct value read_choice(struct tflite_reader *r, const struct node *node,
                                const struct option *option, struct flat_table table)
{
    int64_t number = flat_integer(table, option->fields[0], 1, 0);
    const char *name = NULL;
    if (option->kind == OPTION_TYPE) {
        name = element_type_name(tflite_element(r, number));
    } else {
        const char *const *names = option->kind == OPTION_PADDING ? paddings : activations;
        for (int64_t i = 0; names[i]; i++)
            name = i == number ? names[i] : name;
    }
    if (!name)
        finding_help(node_report(r->findings, RULE_INVALID_FIELD, node, node->name.loc,
                                 "the option '%s' of '%s' has the value %" PRId64
                                 ", which the schema does not define",
                                 option->name, node->label, number),
                     "the file is damaged, or its schema is newer than this hwgate");
    return name && name != activations[0] ? value_of_string(name) : (struct value){0};
}

/* The runtime goes by the operand only if that is a vector of int32. */
static bool has_shape_operand(struct tflite_reader *r, const struct node *node, bool has_option)
{
    const struct port *operand = ports_at(&node->inputs, 1);
    const struct port *shape = operand ? operand->producer : NULL;
    if (!shape || (shape->shape.dims && shape->shape.rank != 1))
        return false;
    if (shape->format.element == ELEMENT_INT32 || !shape->format.element)
        return true;
    if (!has_option && !r->is_circle)
        finding_help(node_report(r->findings, RULE_OPERAND_TYPE, node, operand->loc,
                                 "'%s' of '%s' is %s, but %s takes int32", operand->name,
                                 node->label, shape->format.name, node->op_name.text),
                     "correct the type, or give the shape in the option 'new_shape'");
    return !has_option;
}

static struct value read_list(struct tflite_reader *r, const struct node *node,
                              const struct option *option, struct flat_table table)
{
    struct flat_vector list = flat_vector(table, option->fields[0], 4, "an operator's options");
    if (option->kind == OPTION_NEW_SHAPE) {
        if (has_shape_operand(r, node, list.count > 0))
            return (struct value){0};
        if (list.count == 1 && flat_integer_at(list, 0) == 0) /* a scalar */
            return value_of_integers(r->arena, (struct integers){0});
    }
    if (list.count == 0)
        return (struct value){0};
    return value_of_integers(r->arena,
                             (struct integers){flat_integers(r->arena, list), list.count});
}

/* Null for an option that makes no attribute. */
static struct value read_option(struct tflite_reader *r, const struct node *node,
                                const struct option *option, struct flat_table table,
                                struct bytes custom)
{
    int64_t numbers[COUNT_OF(option->fields)];
    switch (option->kind) {
    case OPTION_INTEGER:
        return value_of_integer(r->arena, flat_integer(table, option->fields[0], 4, 0));
    case OPTION_FLAG:
        return value_of_integer(r->arena, flat_unsigned(table, option->fields[0], 1) != 0);
    case OPTION_PER_AXIS:
        for (size_t i = 0; i < option->field_count; i++)
            numbers[i] = flat_integer(table, option->fields[i], 4, option->fallback);
        return value_of_integers(r->arena, (struct integers){numbers, option->field_count});
    case OPTION_LIST:
    case OPTION_NEW_SHAPE:
        return read_list(r, node, option, table);
    case OPTION_CUSTOM:
        return flex_find_integer(custom, option->name, numbers)
                   ? value_of_integer(r->arena, numbers[0])
                   : (struct value){0};
    default:
        return read_choice(r, node, option, table);
    }
}

static struct bytes custom_options(struct flat_table operation)
{
    const char *what = "an operator's block of custom options";
    struct bytes custom = flat_blob(operation, OPERATOR_CUSTOM_OPTIONS, what);
    uint64_t offset = flat_unsigned(operation, OPERATOR_LARGE_OPTIONS_OFFSET, 8);
    if (offset <= 1)
        return custom;
    return flat_span(operation, offset, flat_unsigned(operation, OPERATOR_LARGE_OPTIONS_SIZE, 8),
                     what);
}

void tflite_read_options(struct tflite_reader *r, struct node *node,
                         const struct tflite_options *options, struct flat_table operation)
{
    const char *what = "an operator's table of options";
    struct flat_table first = flat_table(operation, OPERATOR_OPTIONS, what);
    struct flat_table second = flat_table(operation, OPERATOR_MORE_OPTIONS, what);
    struct bytes custom = custom_options(operation);
    if (!options)
        return;

    /* Like the runtime, take a table of another kind as one that is absent. */
    struct flat_table table = {0};
    if (flat_unsigned(operation, OPERATOR_OPTIONS_TAG, 1) == options->tag)
        table = first;
    else if (flat_unsigned(operation, OPERATOR_MORE_OPTIONS_TAG, 1) + SECOND_UNION == options->tag)
        table = second;

    struct setting attributes[MOST_OPTIONS];
    size_t count = 0;
    for (size_t i = 0; i < MOST_OPTIONS && options->options[i].name; i++) {
        struct value value = read_option(r, node, &options->options[i], table, custom);
        if (value.kind != VALUE_NULL)
            attributes[count++] = (struct setting){options->options[i].name, value};
    }
    node->attributes =
        (struct settings){arena_copy(r->arena, attributes, count, sizeof *attributes), count};
}
