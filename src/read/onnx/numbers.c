#include "read/onnx/numbers.h"

#include <math.h>

#include "base/arith.h"

enum {
    FLOAT_DATA = 4,
    INT32_DATA,
    STRING_DATA,
    INT64_DATA,
    DOUBLE_DATA = 10,
    UINT64_DATA
};

struct onnx_encoding {
    unsigned size; /* in raw_data */
    enum {
        UNSIGNED,
        SIGNED,
        REAL
    } kind;
    uint32_t field; /* otherwise */
    pb_wire_type_t wire_type;
};

static const struct onnx_encoding encodings[] = {
    [ONNX_FLOAT] = {4, REAL, FLOAT_DATA, PB_WT_32BIT},
    [ONNX_UINT8] = {1, UNSIGNED, INT32_DATA, PB_WT_VARINT},
    [ONNX_INT8] = {1, SIGNED, INT32_DATA, PB_WT_VARINT},
    [ONNX_UINT16] = {2, UNSIGNED, INT32_DATA, PB_WT_VARINT},
    [ONNX_INT16] = {2, SIGNED, INT32_DATA, PB_WT_VARINT},
    [ONNX_INT32] = {4, SIGNED, INT32_DATA, PB_WT_VARINT},
    [ONNX_INT64] = {8, SIGNED, INT64_DATA, PB_WT_VARINT},
    [ONNX_BOOL] = {1, UNSIGNED, INT32_DATA, PB_WT_VARINT},
    [ONNX_FLOAT16] = {2, REAL, INT32_DATA, PB_WT_VARINT},
    [ONNX_DOUBLE] = {8, REAL, DOUBLE_DATA, PB_WT_64BIT},
    [ONNX_UINT32] = {4, UNSIGNED, UINT64_DATA, PB_WT_VARINT},
    [ONNX_UINT64] = {8, UNSIGNED, UINT64_DATA, PB_WT_VARINT},
};

struct onnx_numbers onnx_numbers_of(const struct onnx_tensor *tensor)
{
    struct onnx_numbers numbers = {.raw = tensor->raw, .fields.rest = tensor->message};
    if (!tensor->is_sparse && (!tensor->is_external || tensor->raw.data) &&
        (uint64_t)tensor->element < COUNT_OF(encodings) && encodings[tensor->element].size)
        numbers.encoding = &encodings[tensor->element];
    return numbers;
}

static int64_t packed_count(struct bytes packed, pb_wire_type_t wire_type)
{
    if (wire_type != PB_WT_VARINT)
        return (int64_t)packed.size / (wire_type == PB_WT_32BIT ? 4 : 8);
    int64_t last_bytes = 0;
    for (size_t i = 0; i < packed.size; i++)
        last_bytes += !(packed.data[i] & 0x80);
    return last_bytes;
}

/* Of a type whose values are not read, only the field is told. */
static struct onnx_encoding typed_encoding(int64_t element)
{
    if (element == ONNX_STRING)
        return (struct onnx_encoding){.field = STRING_DATA, .wire_type = PB_WT_STRING};
    if (element == ONNX_COMPLEX64 || element == ONNX_COMPLEX128)
        return encodings[element == ONNX_COMPLEX64 ? ONNX_FLOAT : ONNX_DOUBLE];
    return encodings[(uint64_t)element < COUNT_OF(encodings) ? element : ONNX_INT32];
}

int64_t onnx_typed_count(const struct onnx_tensor *tensor)
{
    struct onnx_encoding encoding = typed_encoding(tensor->element);
    struct proto_cursor fields = {.rest = tensor->message};
    int64_t count = 0;
    for (struct proto_field field; proto_next_field(&fields, &field);)
        if (field.number == encoding.field)
            count += field.wire_type == encoding.wire_type
                         ? 1
                         : packed_count(field.bytes, encoding.wire_type);
    return count;
}

static bool next_raw(struct onnx_numbers *numbers, uint64_t *bits)
{
    unsigned size = numbers->encoding->size;
    if (numbers->raw.size < size)
        return false;
    *bits = 0;
    for (unsigned i = 0; i < size; i++)
        *bits |= (uint64_t)(unsigned char)numbers->raw.data[i] << 8 * i;
    numbers->raw.data += size;
    numbers->raw.size -= size;
    return true;
}

static bool next_typed(struct onnx_numbers *numbers, uint64_t *bits)
{
    const struct onnx_encoding *encoding = numbers->encoding;
    while (!proto_next_packed(&numbers->packed, encoding->wire_type, bits)) {
        struct proto_field field;
        if (numbers->packed.damage || !proto_next_field(&numbers->fields, &field))
            return false;
        if (field.number != encoding->field)
            continue;
        *bits = field.bits;
        if (field.wire_type == encoding->wire_type)
            return true;
        numbers->packed.rest = field.bytes;
    }
    return true;
}

bool onnx_has_oversized_entry(const struct onnx_tensor *tensor, int64_t *entry)
{
    struct onnx_numbers numbers = onnx_numbers_of(tensor);
    const struct onnx_encoding *encoding = numbers.encoding;
    if (!encoding || encoding->size == sizeof *entry)
        return false;
    int64_t span = INT64_C(1) << 8 * encoding->size,
            least = encoding->kind == SIGNED ? -span / 2 : 0;
    for (uint64_t bits; next_typed(&numbers, &bits);) {
        *entry = encoding->field == INT32_DATA ? (int32_t)bits : (int64_t)bits;
        if (*entry < least || *entry >= least + span)
            return true;
    }
    return false;
}

static double half_value(uint64_t bits)
{
    int exponent = (int)(bits >> 10 & 0x1f);
    double fraction = (double)(bits & 0x3ff), size;
    if (exponent == 0x1f)
        size = fraction == 0 ? INFINITY : NAN;
    else
        size = exponent ? ldexp(fraction + 0x400, exponent - 25) : ldexp(fraction, -24);
    return bits & 0x8000 ? -size : size;
}

static double real_value(uint64_t bits, unsigned size)
{
    union {
        uint32_t bits;
        float number;
    } single = {(uint32_t)bits};
    union {
        uint64_t bits;
        double number;
    } twice = {bits};
    return size == 4 ? single.number : size == 8 ? twice.number : half_value(bits);
}

bool onnx_next_number(struct onnx_numbers *numbers, struct onnx_number *number)
{
    const struct onnx_encoding *encoding = numbers->encoding;
    uint64_t bits;
    if (!encoding || !(numbers->raw.size ? next_raw : next_typed)(numbers, &bits))
        return false;
    if (encoding->kind == REAL) {
        *number = (struct onnx_number){real_value(bits, encoding->size), 0};
    } else if (encoding->kind == SIGNED) {
        unsigned spare = (64 - 8 * encoding->size) % 64;
        int64_t integer = (int64_t)(bits << spare) >> spare;
        *number = (struct onnx_number){(double)integer, integer};
    } else {
        bits &= UINT64_MAX >> (64 - 8 * encoding->size);
        *number = (struct onnx_number){(double)bits, (int64_t)bits};
    }
    return true;
}

void onnx_read_values(const void *tensor, values_taker *take, void *context)
{
    double values[512];
    struct onnx_numbers numbers = onnx_numbers_of(tensor);
    size_t count;
    do {
        struct onnx_number number;
        for (count = 0; count < COUNT_OF(values) && onnx_next_number(&numbers, &number); count++)
            values[count] = number.real;
        take(context, values, count);
    } while (count == COUNT_OF(values));
}
