#include "ir/op.h"

#include <stdio.h>

/* The words of ops.def. A constraint may end in a profile, and SAME in its exceptions. */
#define ANY SIZE_MAX
#define CHANNELS_LAST "layout=channels_last"
#define WINDOW_DEFAULTS "strides=1 pads=0 dilations=1 group=1"

#define IN(position) (position)
#define OUT(position) (FIRST_RESULT + (position))
#define EACH_IN EVERY_OPERAND
#define EACH_OUT EVERY_RESULT

#define F32 ELEMENT_BIT(FLOAT32)
#define F16 ELEMENT_BIT(FLOAT16)
#define BF16 ELEMENT_BIT(BFLOAT16)
#define F8                                                                                         \
    (ELEMENT_BIT(FLOAT8_E4M3FN) | ELEMENT_BIT(FLOAT8_E4M3FNUZ) | ELEMENT_BIT(FLOAT8_E5M2) |        \
     ELEMENT_BIT(FLOAT8_E5M2FNUZ))
#define FLOATS (F32 | F16 | BF16 | ELEMENT_BIT(FLOAT64))
#define INT2 (ELEMENT_BIT(INT2) | ELEMENT_BIT(UINT2))
#define INT4 (ELEMENT_BIT(INT4) | ELEMENT_BIT(UINT4))
#define I8 ELEMENT_BIT(INT8)
#define I16 ELEMENT_BIT(INT16)
#define I32 ELEMENT_BIT(INT32)
#define I64 ELEMENT_BIT(INT64)
#define U8 ELEMENT_BIT(UINT8)
#define U32 ELEMENT_BIT(UINT32)
#define INDEX (I32 | I64)
#define INTEGERS                                                                                   \
    (INT2 | INT4 | I8 | I16 | INDEX | U8 | ELEMENT_BIT(UINT16) | U32 | ELEMENT_BIT(UINT64) |       \
     ELEMENT_BIT(QINT8) | ELEMENT_BIT(QUINT8) | ELEMENT_BIT(QINT32))
#define GGML (ELEMENT_BIT(GGML_Q4_0) | ELEMENT_BIT(GGML_Q8_0))
#define PACKED                                                                                     \
    (INT2 | INT4 | I8 | U8 | F8 | GGML | ELEMENT_BIT(GGML_Q4_1) | ELEMENT_BIT(GGML_Q8_1) |         \
     ELEMENT_BIT(MXFP4) | ELEMENT_BIT(MXINT8))
#define BOOL ELEMENT_BIT(BOOL)
#define STRING ELEMENT_BIT(STRING)
#define COMPLEX (ELEMENT_BIT(COMPLEX64) | ELEMENT_BIT(COMPLEX128))
#define RESOURCE ELEMENT_BIT(RESOURCE)

#define OXFUSE .profile = PROFILE_OXFUSE
#define ONERT .profile = PROFILE_ONERT
#define LUCI .profile = PROFILE_LUCI
#define GLOW .profile = PROFILE_GLOW

/* clang-format off */
#define REQUIRES(...) .constraints = (const struct constraint[]){__VA_ARGS__, {CONSTRAINT_END}}
#define UNLESS(...) .exceptions = {__VA_ARGS__}
#define TYPE(port, ...) {CONSTRAINT_TYPE, port, .types = __VA_ARGS__}
#define SAME(port, ...) {CONSTRAINT_SAME_TYPE, port, __VA_ARGS__}
#define SAME_WIDTH(port, other) {CONSTRAINT_SAME_WIDTH, port, other}
#define KEEPS SAME(OUT(0), IN(0))
#define ALIKE SAME(EACH_IN, IN(0))
/* TFLite's: floats may meet packed weights, and integers have a bias as wide as their sums. */
#define WEIGHT_AND_BIAS(input, weight, bias) \
    SAME(IN(weight), IN(input), UNLESS({PACKED | F16 | BF16, FLOATS}, {PACKED | I16, INTEGERS})), \
    SAME(IN(bias), IN(input), UNLESS({FLOATS, FLOATS}, {INDEX | I16, INTEGERS}))
#define KEEPS_FLOAT {CONSTRAINT_FLOAT_KEPT, OUT(0), .types = FLOATS}
#define NAMED_TYPE_OR(port, other) {CONSTRAINT_NAMED_TYPE, port, other}
#define NUMBERED_TYPE(port, name) {CONSTRAINT_NAMED_TYPE, port, NO_PORT, .attribute = (name)}
#define NAMED_TYPE(port) NAMED_TYPE_OR(port, NO_PORT)
#define QUANTISED_LIKE(port, other, set) {CONSTRAINT_QUANTISATION, port, other, .types = (set)}
#define SYMMETRIC(port, set) {CONSTRAINT_SYMMETRIC, port, .types = (set)}
#define CONSTANT(...) {CONSTRAINT_CONSTANT, __VA_ARGS__}
#define NOT_CONSTANT(...) {CONSTRAINT_NOT_CONSTANT, __VA_ARGS__}
#define RANK(port, least, ...) {CONSTRAINT_RANK, port, .low = (least), .high = __VA_ARGS__}
#define SHAPED(port, ...) {CONSTRAINT_SHAPED, port, .text = __VA_ARGS__}
#define ONE_ELEMENT(port) {CONSTRAINT_ONE_ELEMENT, port}
#define AXIS_OF(port) {CONSTRAINT_AXIS, port, .attribute = "axis"}
#define AXES_OF(port) {CONSTRAINT_AXIS, port, .attribute = "axes"}
#define AXIS_OR_END_OF(port) {CONSTRAINT_AXIS, port, .attribute = "axis", .high = 1}
#define VECTOR(port) RANK(port, 1, 1)
#define NO_SCALAR(port) RANK(port, 1, INT64_MAX)
#define STATED(name) {CONSTRAINT_STATED, .attribute = (name)}
#define BETWEEN(name, least, ...) \
    {CONSTRAINT_RANGE, .attribute = (name), .low = (least), .high = __VA_ARGS__}
#define AT_LEAST(name, ...) \
    {CONSTRAINT_RANGE, .attribute = (name), .high = INT64_MAX, .low = __VA_ARGS__}
/* Tools disagree on whether any other number is true. */
#define FLAG(name) BETWEEN(name, 0, 1)
#define STEPS_POSITIVE AT_LEAST("strides", 1), AT_LEAST("dilations", 1)
#define WORD(name, words) {CONSTRAINT_WORD, .attribute = (name), .text = (words)}
#define DIRECTED .defaults = "direction=forward", REQUIRES(FLAG("layout"))
#define NOT_BOTH(name, other) {CONSTRAINT_NOT_BOTH, .attribute = (name), .text = (other)}
#define COUNTS_INPUTS(name) {CONSTRAINT_COUNTS_OPERANDS, .attribute = (name)}
#define COUNTS_RESULTS(name) {CONSTRAINT_COUNTS_RESULTS, .attribute = (name)}
#define INPUTS(...) {CONSTRAINT_FEWEST_OPERANDS, .low = __VA_ARGS__}
#define RESULTS(...) {CONSTRAINT_FEWEST_RESULTS, .low = __VA_ARGS__}
#define RESULT_PER_INPUT {CONSTRAINT_RESULT_PER_OPERAND}

static const struct op ops[] = {
#define OP(id, names, fewest_in, most_in, fewest_out, most_out, shape, ...) \
    {names, {fewest_in, most_in}, {fewest_out, most_out}, OP_##id, SHAPE_##shape, __VA_ARGS__},
#define ALSO OP
#include "ir/ops.def"
#undef ALSO
#undef OP
};
/* clang-format on */

enum {
    LONGEST_NAME = 64
};

static void each_name(void (*visit)(void *, const char *, const struct op *), void *context)
{
    static const char *const prefixes[] = {"", "tflite.", "onnx.", "torch."};
    for (const struct op *op = ops; op < ops + COUNT_OF(ops); op++) {
        const char *const dialects[] = {op->names, op->tflite, op->onnx, op->torch};
        for (size_t i = 0; i < COUNT_OF(dialects); i++) {
            for (const char *at = dialects[i]; at && *at;) {
                char name[LONGEST_NAME];
                size_t size = strcspn(at, " ");
                snprintf(name, sizeof name, "%s%.*s", prefixes[i], (int)size, at);
                visit(context, name, op);
                at += size + (at[size] == ' ');
            }
        }
    }
}

static void index_name(void *by_name, const char *name, const struct op *op)
{
    map_add(by_name, name, op);
}

void ops_index(struct map *by_name)
{
    each_name(index_name, by_name);
}

struct search {
    struct arena *arena;
    struct nearest nearest;
};

static void offer_name(void *context, const char *name, const struct op *op)
{
    struct search *search = context;
    (void)op;
    if (nearest_offer(&search->nearest, name))
        search->nearest.best = str_copy(search->arena, name, strlen(name));
}

const char *op_name_meant(struct arena *arena, const char *name)
{
    struct search search = {arena, {.word = name}};
    each_name(offer_name, &search);
    return nearest_typo(&search.nearest);
}

int op_operand_position(const struct op *op, const char *name)
{
    size_t wanted = strlen(name);
    const char *at = op->operands ? op->operands : "input";
    for (int position = 0; *at; position++) {
        size_t size = strcspn(at, " ");
        if (size == wanted && memcmp(at, name, size) == 0)
            return position;
        at += size + (at[size] == ' ');
    }
    return -1;
}
