#include "syntax/flatbuffer.h"

#include <assert.h>
#include <inttypes.h>

enum {
    VTABLE_HEADER_SIZE = 4,
    VISITS_PER_BYTE = 8,
    FREE_VISITS = 1 << 20
};

static _Noreturn void refuse(const struct flat_file *file, size_t at, const char *what,
                             const char *cause)
{
    guard_fail(file->arena->guard, "%s: damaged %s file at byte %zu: %s %s", file->name,
               file->format, at, what, cause);
}

/* The blame goes to the byte that made the claim. */
static void require(const struct flat_file *file, size_t blamed, uint64_t start, uint64_t size,
                    const char *what)
{
    size_t end = file->content.size;
    if (start > end || size > end - start)
        refuse(file, blamed, what,
               str_format(file->arena,
                          "needs %" PRIu64 " bytes from byte %" PRIu64 ", but the file has %zu",
                          size, start, end));
}

static void visit(struct flat_file *file, size_t at, uint64_t size)
{
    file->visited += size;
    if (file->visited > (uint64_t)file->content.size * VISITS_PER_BYTE + FREE_VISITS)
        guard_fail(file->arena->guard,
                   "%s: at byte %zu: shared offsets expand the %s file past the limit of %d times "
                   "its size",
                   file->name, at, file->format, VISITS_PER_BYTE);
}

static uint64_t decode_unsigned(const char *bytes, size_t size)
{
    uint64_t number = 0;
    while (size--)
        number = number << 8 | (unsigned char)bytes[size];
    return number;
}

int64_t flat_decode_integer(const char *bytes, size_t size)
{
    assert(size >= 1 && size <= 8);
    uint64_t sign = UINT64_C(1) << (8 * size - 1);
    return (int64_t)((decode_unsigned(bytes, size) ^ sign) - sign);
}

float flat_decode_float(const char *bytes)
{
    uint32_t bits = (uint32_t)decode_unsigned(bytes, sizeof bits);
    float real;
    memcpy(&real, &bits, sizeof real);
    return real;
}

/* Where the offset stored at this byte leads. Every target starts with four bytes of its own. */
static size_t follow(const struct flat_file *file, size_t at, const char *what)
{
    uint64_t offset = decode_unsigned(file->content.data + at, FLAT_OFFSET_SIZE);
    if (offset < FLAT_OFFSET_SIZE)
        refuse(file, at, what, "overlaps its own offset");
    require(file, at, at + offset, FLAT_OFFSET_SIZE, what);
    return (size_t)(at + offset);
}

static struct flat_table open_table(struct flat_file *file, size_t offset_at, const char *what)
{
    const char *data = file->content.data;
    size_t at = follow(file, offset_at, what);
    int64_t vtable = (int64_t)at - flat_decode_integer(data + at, FLAT_OFFSET_SIZE);
    if (vtable < 0 || (uint64_t)vtable + VTABLE_HEADER_SIZE > file->content.size)
        refuse(file, at, what, "has its vtable outside the file");

    struct flat_table table = {file, at, (size_t)vtable, decode_unsigned(data + vtable, 2)};
    if (table.vtable_size < VTABLE_HEADER_SIZE || table.vtable_size % 2 ||
        table.vtable_size > file->content.size - table.vtable)
        refuse(
            file, table.vtable, what,
            str_format(file->arena, "has a vtable of the impossible size %zu", table.vtable_size));
    require(file, table.vtable + 2, at, decode_unsigned(data + vtable + 2, 2), what);
    visit(file, at, FLAT_OFFSET_SIZE);
    return table;
}

bool flat_has_identifier(struct bytes content, const char identifier[4])
{
    return content.size >= 8 && memcmp(content.data + FLAT_OFFSET_SIZE, identifier, 4) == 0;
}

struct flat_table flat_root(struct flat_file *file)
{
    require(file, 0, 0, FLAT_OFFSET_SIZE, "the header");
    return open_table(file, 0, "the root table");
}

/* Where a field lies, or 0 if it is absent. */
static size_t locate(struct flat_table table, unsigned field, size_t size, const char *what)
{
    size_t entry = VTABLE_HEADER_SIZE + 2 * (size_t)field;
    if (!table.file || entry >= table.vtable_size)
        return 0;
    size_t offset = decode_unsigned(table.file->content.data + table.vtable + entry, 2);
    if (offset == 0)
        return 0;
    require(table.file, table.vtable + entry, (uint64_t)table.at + offset, size, what);
    return table.at + offset;
}

int64_t flat_integer(struct flat_table table, unsigned field, size_t size, int64_t fallback)
{
    size_t at = locate(table, field, size, "a field");
    return at ? flat_decode_integer(table.file->content.data + at, size) : fallback;
}

uint64_t flat_unsigned(struct flat_table table, unsigned field, size_t size)
{
    size_t at = locate(table, field, size, "a field");
    return at ? decode_unsigned(table.file->content.data + at, size) : 0;
}

struct flat_table flat_table(struct flat_table table, unsigned field, const char *what)
{
    size_t at = locate(table, field, FLAT_OFFSET_SIZE, what);
    return at ? open_table(table.file, at, what) : (struct flat_table){0};
}

static struct flat_vector open_vector(struct flat_table table, unsigned field, size_t item_size,
                                      const char *what)
{
    size_t offset_at = locate(table, field, FLAT_OFFSET_SIZE, what);
    if (!offset_at)
        return (struct flat_vector){0};
    size_t at = follow(table.file, offset_at, what);
    uint64_t count = decode_unsigned(table.file->content.data + at, FLAT_OFFSET_SIZE);
    require(table.file, at, at + FLAT_OFFSET_SIZE, count * item_size, what);
    return (struct flat_vector){table.file, what, at + FLAT_OFFSET_SIZE, (size_t)count, item_size};
}

struct flat_vector flat_vector(struct flat_table table, unsigned field, size_t item_size,
                               const char *what)
{
    struct flat_vector vector = open_vector(table, field, item_size, what);
    if (vector.file)
        visit(vector.file, vector.at, (uint64_t)vector.count * item_size);
    return vector;
}

const char *flat_string(struct flat_table table, unsigned field, const char *what)
{
    struct flat_vector vector = flat_vector(table, field, 1, what);
    if (!vector.file)
        return NULL;
    struct bytes content = vector.file->content;
    if (vector.at + vector.count == content.size || content.data[vector.at + vector.count])
        refuse(vector.file, vector.at + vector.count, what, "does not end in a zero byte");
    return content.data + vector.at;
}

struct bytes flat_blob(struct flat_table table, unsigned field, const char *what)
{
    struct flat_vector vector = open_vector(table, field, 1, what);
    return (struct bytes){vector.file ? vector.file->content.data + vector.at : NULL, vector.count};
}

struct bytes flat_span(struct flat_table table, uint64_t start, uint64_t size, const char *what)
{
    require(table.file, table.at, start, size, what);
    return (struct bytes){table.file->content.data + start, (size_t)size};
}

static size_t item_at(struct flat_vector vector, size_t index)
{
    assert(index < vector.count);
    return vector.at + index * vector.item_size;
}

struct flat_table flat_table_at(struct flat_vector vector, size_t index)
{
    return open_table(vector.file, item_at(vector, index), vector.what);
}

int64_t flat_integer_at(struct flat_vector vector, size_t index)
{
    size_t at = item_at(vector, index);
    return flat_decode_integer(vector.file->content.data + at, vector.item_size);
}

float flat_float_at(struct flat_vector vector, size_t index)
{
    size_t at = item_at(vector, index);
    return flat_decode_float(vector.file->content.data + at);
}

int64_t *flat_integers(struct arena *arena, struct flat_vector vector)
{
    int64_t *items = NEW_ARRAY(arena, int64_t, vector.count);
    for (size_t i = 0; i < vector.count; i++)
        items[i] = flat_integer_at(vector, i);
    return items;
}
