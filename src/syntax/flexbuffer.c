#include "syntax/flexbuffer.h"

#include "syntax/flatbuffer.h"

enum {
    FLEX_INTEGER = 1,
    FLEX_UNSIGNED = 2,
    FLEX_MAP = 9,
    KEYS_SEARCHED = 64
};

/* The unsigned number at a place, or -1 if it is not in the buffer or too large to be a size. */
static int64_t size_at(struct bytes buffer, int64_t at, int64_t width)
{
    if (width < 1 || width > 8 || at < 0 || at + width > (int64_t)buffer.size)
        return -1;
    int64_t number = flat_decode_integer(buffer.data + at, (size_t)width);
    if (width < 8)
        number &= (INT64_C(1) << 8 * width) - 1;
    return number < 0 || number > UINT32_MAX ? -1 : number;
}

/* Offsets point backwards. Negative if this one leads nowhere. */
static int64_t follow(struct bytes buffer, int64_t at, int64_t width)
{
    int64_t offset = size_at(buffer, at, width);
    return offset < 0 ? -1 : at - offset;
}

bool flex_find_integer(struct bytes buffer, const char *key, int64_t *integer)
{
    int64_t end = (int64_t)buffer.size, root_width = size_at(buffer, end - 1, 1);
    int64_t root_type = size_at(buffer, end - 2, 1);
    if (root_type < 0 || root_type >> 2 != FLEX_MAP)
        return false;

    int64_t width = INT64_C(1) << (root_type & 3);
    int64_t values = follow(buffer, end - 2 - root_width, root_width);
    int64_t count = size_at(buffer, values - width, width);
    int64_t key_width = size_at(buffer, values - 2 * width, width);
    int64_t keys = follow(buffer, values - 3 * width, width);
    size_t key_size = strlen(key) + 1;
    for (int64_t i = 0; keys >= 0 && i < count && i < KEYS_SEARCHED; i++) {
        int64_t name = follow(buffer, keys + i * key_width, key_width);
        if (name < 0 || (size_t)name + key_size > buffer.size ||
            memcmp(buffer.data + name, key, key_size) != 0)
            continue;
        /* The types follow the values, so a type within the buffer vouches for its value. */
        int64_t type = size_at(buffer, values + count * width + i, 1);
        if (type < 0 || (type >> 2 != FLEX_INTEGER && type >> 2 != FLEX_UNSIGNED))
            return false;
        *integer = type >> 2 == FLEX_UNSIGNED
                       ? size_at(buffer, values + i * width, width)
                       : flat_decode_integer(buffer.data + values + i * width, (size_t)width);
        return true;
    }
    return false;
}
