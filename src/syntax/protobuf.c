#include "syntax/protobuf.h"

static pb_istream_t open_rest(const struct proto_cursor *cursor)
{
    return pb_istream_from_buffer((const pb_byte_t *)cursor->rest.data, cursor->rest.size);
}

static bool advance(struct proto_cursor *cursor, const pb_istream_t *stream, bool decoded)
{
    if (!decoded) {
        cursor->damage = stream->bytes_left == 0 || str_equal(stream->errmsg, "end-of-stream")
                             ? "a field runs past the end of its message"
                             : "a field is not valid protobuf";
        return false;
    }
    cursor->rest.data += cursor->rest.size - stream->bytes_left;
    cursor->rest.size = stream->bytes_left;
    return true;
}

static bool decode_number(pb_istream_t *stream, pb_wire_type_t wire_type, uint64_t *bits)
{
    uint32_t half = 0;
    switch (wire_type) {
    case PB_WT_VARINT:
        return pb_decode_varint(stream, bits);
    case PB_WT_64BIT:
        return pb_decode_fixed64(stream, bits);
    case PB_WT_32BIT:
        if (!pb_decode_fixed32(stream, &half))
            return false;
        *bits = half;
        return true;
    default:
        return false;
    }
}

bool proto_next_field(struct proto_cursor *cursor, struct proto_field *field)
{
    if (cursor->rest.size == 0)
        return false;
    pb_istream_t stream = open_rest(cursor);
    bool at_end;
    *field = (struct proto_field){0};
    if (!pb_decode_tag(&stream, &field->wire_type, &field->number, &at_end) || field->number == 0)
        return advance(cursor, &stream, false);
    if (field->wire_type != PB_WT_STRING)
        return advance(cursor, &stream, decode_number(&stream, field->wire_type, &field->bits));

    uint32_t size = 0;
    bool decoded = pb_decode_varint32(&stream, &size);
    field->bytes = (struct bytes){cursor->rest.data + cursor->rest.size - stream.bytes_left, size};
    return advance(cursor, &stream, decoded && pb_read(&stream, NULL, size));
}

bool proto_next_packed(struct proto_cursor *cursor, pb_wire_type_t wire_type, uint64_t *bits)
{
    if (cursor->rest.size == 0)
        return false;
    pb_istream_t stream = open_rest(cursor);
    return advance(cursor, &stream, decode_number(&stream, wire_type, bits));
}
