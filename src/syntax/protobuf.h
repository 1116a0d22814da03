/* The fields of a protobuf message, one by one, through nanopb. Nothing is copied. */
#ifndef HWGATE_SYNTAX_PROTOBUF_H
#define HWGATE_SYNTAX_PROTOBUF_H

#include <pb_decode.h>

#include "base/text.h"

struct proto_field {
    uint32_t number;
    pb_wire_type_t wire_type;
    uint64_t bits;      /* of a varint or a fixed-size number */
    struct bytes bytes; /* of a string, a message or packed numbers */
};

/* Start one as {.rest = message}. */
struct proto_cursor {
    struct bytes rest;
    const char *damage; /* why it stopped early, or NULL; rest then starts at the damage */
};

/* Both return false at the end and on damage. */
bool proto_next_field(struct proto_cursor *cursor, struct proto_field *field);
bool proto_next_packed(struct proto_cursor *cursor, pb_wire_type_t wire_type, uint64_t *bits);

#endif
