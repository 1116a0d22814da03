/* For ONNX and TFLite: one field changes, and the lengths and offsets around it stay right. */
#include <pb_decode.h>
#include <pb_encode.h>

#include "mutation.h"

enum {
    MAX_DEPTH = 12,
    VARINT_SIZE = 10
};

struct field {
    pb_wire_type_t type;
    uint32_t number;
    const char *start, *after_tag, *content, *end;
};

/* One of the message's fields; with a number, one that has it. False if it is not a message. */
static bool pick_field(struct mutation *m, struct bytes message, uint32_t number,
                       struct field *picked)
{
    pb_istream_t stream = pb_istream_from_buffer((const uint8_t *)message.data, message.size);
    const char *end = message.data + message.size;
    size_t total_weight = 0;
    while (stream.bytes_left) {
        struct field field = {.start = end - stream.bytes_left};
        bool is_over;
        uint32_t size = 0;
        if (!pb_decode_tag(&stream, &field.type, &field.number, &is_over) || !field.number)
            return false;
        field.after_tag = end - stream.bytes_left;
        if (field.type == PB_WT_STRING
                ? !pb_decode_varint32(&stream, &size) || !pb_read(&stream, NULL, size)
                : !pb_skip_field(&stream, field.type))
            return false;
        field.end = end - stream.bytes_left;
        field.content = field.end - size;

        size_t weight = number && field.number != number ? 0 : 8 + (size < 400 ? size : 400);
        total_weight += weight;
        if (pick(m, total_weight) < weight)
            *picked = field;
    }
    return total_weight > 0;
}

static struct bytes between(const char *start, const char *end)
{
    return (struct bytes){start, (size_t)(end - start)};
}

static void put(struct mutation *m, struct bytes old, struct bytes new)
{
    replace(m, (size_t)(old.data - m->input), old.size, new);
}

static void put_varint(struct mutation *m, struct bytes old, uint64_t value)
{
    uint8_t bytes[VARINT_SIZE];
    pb_ostream_t stream = pb_ostream_from_buffer(bytes, sizeof bytes);
    pb_encode_varint(&stream, value);
    put(m, old, (struct bytes){(const char *)bytes, stream.bytes_written});
}

/* Overwrites a little-endian integer of that many bytes. */
static void overwrite_number(struct mutation *m, struct bytes bytes, size_t width, size_t step)
{
    if (bytes.size < width)
        return;
    size_t at = (size_t)(bytes.data - m->input) + pick(m, (bytes.size - width) / step + 1) * step;
    uint64_t number = (uint64_t)pick_number(m);
    for (size_t i = 0; i < width; i++)
        m->input[at + i] = (char)(number >> 8 * i);
}

/* Returns whether the field's own length has to be put right. */
static bool change_field(struct mutation *m, struct field field, const struct field *donated)
{
    struct bytes whole = between(field.start, field.end), text = between(field.content, field.end);
    size_t way = pick(m, 8);
    if (way == 0)
        put(m, whole, (struct bytes){"", 0});
    else if (way <= 3 && donated)
        put(m, way == 1 ? between(field.end, field.end) : whole,
            between(donated->start, donated->end));
    else if (field.type == PB_WT_VARINT)
        put_varint(m, between(field.after_tag, field.end), (uint64_t)pick_number(m));
    else if (field.type != PB_WT_STRING)
        overwrite_number(m, between(field.after_tag, field.end), 4, 4);
    else if (way == 4 || (way <= 6 && text.size % 4 == 0))
        overwrite_number(m, text, text.size % 8 ? 4 : 8, text.size % 8 ? 4 : 8);
    else {
        if (way == 5 && text.size)
            put_varint(m, (struct bytes){text.data + pick(m, text.size), 1},
                       (uint64_t)pick_number(m));
        else
            put(m, text, pick_word(m));
        return true;
    }
    return false;
}

void mutate_protobuf(struct mutation *m)
{
    struct field path[MAX_DEPTH] = {0}, donated = {0};
    struct bytes message = {m->input + m->start, m->end - m->start}, donor = m->donor;
    size_t depth = 0, old_size = m->size;
    bool has_donation = true;
    while (depth < MAX_DEPTH && (depth < 2 || pick(m, 8)) &&
           pick_field(m, message, 0, &path[depth])) {
        has_donation = has_donation && pick_field(m, donor, path[depth].number, &donated);
        if (has_donation)
            donor = between(donated.content, donated.end);
        message = between(path[depth].content, path[depth].end);
        depth++;
    }
    if (!depth)
        return;
    if (!change_field(m, path[depth - 1], has_donation ? &donated : NULL))
        depth--;
    while (depth--) {
        struct field field = path[depth];
        put_varint(m, between(field.after_tag, field.content),
                   (size_t)(field.end - field.content) + m->size - old_size);
    }
}

void mutate_flatbuffer(struct mutation *m)
{
    static const size_t widths[] = {1, 1, 2, 4, 4, 4, 4, 8};
    size_t width = widths[pick(m, COUNT_OF(widths))];
    overwrite_number(m, (struct bytes){m->input + m->start, m->end - m->start}, width,
                     width < 4 ? width : 4);
}
