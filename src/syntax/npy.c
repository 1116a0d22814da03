/* The format is in NumPy's NEP 1: a magic string, a version, a length, a Python dict, the data. */
#include "syntax/npy.h"

#include <math.h>
#include <stdlib.h>

#include "base/arith.h"
#include "base/file.h"

#define MAGIC "\x93NUMPY"

static uint64_t unsigned_at(const unsigned char *bytes, size_t size, bool is_big_endian)
{
    uint64_t bits = 0;
    for (size_t i = 0; i < size; i++)
        bits = bits << 8 | bytes[is_big_endian ? i : size - 1 - i];
    return bits;
}

static const char *value_of(const char *header, const char *key)
{
    const char *at = strstr(header, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\": ") : "";
}

static bool read_header(struct arena *arena, const char *header, struct npy_array *array)
{
    const char *shape = value_of(header, "shape");
    array->is_fortran_order = str_after(value_of(header, "fortran_order"), "True");
    array->count = 1;
    if (*shape != '(')
        return false;
    for (char *end; shape += 1 + strspn(shape + 1, ", L"), *shape >= '0' && *shape <= '9';
         shape = end - 1) {
        PUSH(arena, array->shape, strtoll(shape, &end, 10));
        array->count = count_mul(array->count, array->shape.items[array->shape.count - 1]);
    }
    return *shape == ')' && array->count != UNKNOWN;
}

struct npy_array npy_read(struct arena *arena, const char *path)
{
    return npy_parse(arena, path, file_read(arena, path));
}

struct npy_array npy_parse(struct arena *arena, const char *path, struct bytes file)
{
    struct guard *guard = arena->guard;
    const unsigned char *bytes = (const unsigned char *)file.data;
    if (file.size < 12 || !str_after(file.data, MAGIC))
        guard_fail(guard, "%s: is not a NumPy array; write it with numpy.save", path);
    size_t start = bytes[6] == 1 ? 10 : 12, size = unsigned_at(bytes + 8, start - 8, false);
    const char *header = size <= file.size - start ? str_copy(arena, file.data + start, size) : "";
    struct npy_array array = {0};
    if (!read_header(arena, header, &array))
        guard_fail(guard, "%s: the header of the NumPy array is damaged", path);

    const char *type = value_of(header, "descr");
    type = str_copy(arena, type, strcspn(type, "'\""));
    if (!*type || !str_in_words(type + 1, "f2 f4 f8 i1 i2 i4 i8 u1 u2 u4 u8 b1"))
        guard_fail(guard, "%s: holds the NumPy type '%s', not integers or floats", path, type);
    array.is_big_endian = type[0] == '>';
    array.kind = type[1];
    array.item_size = (size_t)(type[2] - '0');
    array.data = bytes + start + size;
    if ((uint64_t)array.count > (file.size - start - size) / array.item_size)
        guard_fail(guard, "%s: the NumPy array is cut short", path);
    return array;
}

static long double half_value(uint64_t bits)
{
    int exponent = (int)(bits >> 10 & 31), mantissa = (int)(bits & 1023);
    double size = exponent == 31 ? (mantissa ? NAN : INFINITY)
                  : exponent     ? ldexp(mantissa + 1024, exponent - 25)
                                 : ldexp(mantissa, -24);
    return bits >> 15 ? -size : size;
}

long double npy_item(const struct npy_array *array, int64_t index)
{
    int64_t place = array->is_fortran_order ? 0 : index;
    for (size_t axis = array->shape.count; array->is_fortran_order && axis--;) {
        place = (place * array->shape.items[axis]) + (index % array->shape.items[axis]);
        index /= array->shape.items[axis];
    }
    size_t size = array->item_size;
    uint64_t bits = unsigned_at(array->data + ((size_t)place * size), size, array->is_big_endian);
    long double span = ldexpl(1, 8 * (int)size);
    if (array->kind != 'f')
        return (long double)bits - (array->kind == 'i' && 2 * (long double)bits >= span ? span : 0);
    float single;
    double whole;
    memcpy(&single, &(uint32_t){(uint32_t)bits}, sizeof single);
    memcpy(&whole, &bits, sizeof whole);
    return size == 2 ? half_value(bits) : size == 4 ? single : whole;
}
