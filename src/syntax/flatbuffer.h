/* A FlatBuffer, read where it lies. Any offset that leaves the file fails the check, with the byte
 * and the cause. So does a file whose shared parts make it many times more work than its size. */
#ifndef HWGATE_SYNTAX_FLATBUFFER_H
#define HWGATE_SYNTAX_FLATBUFFER_H

#include "base/text.h"

struct flat_file {
    struct arena *arena;
    const char *name, *format; /* for messages */
    struct bytes content;
    uint64_t visited; /* bytes, each as often as it was reached */
};

/* Zeroed, it is an absent table, whose fields are all absent. */
struct flat_table {
    struct flat_file *file;
    size_t at, vtable, vtable_size;
};

struct flat_vector {
    struct flat_file *file; /* NULL if it is absent */
    const char *what;
    size_t at, count, item_size;
};

enum {
    FLAT_OFFSET_SIZE = 4 /* of an item that is a table */
};

bool flat_has_identifier(struct bytes content, const char identifier[4]);
struct flat_table flat_root(struct flat_file *file);

/* Little-endian and sign-extended, from 1 to 8 bytes. */
int64_t flat_decode_integer(const char *bytes, size_t size);
float flat_decode_float(const char *bytes);

int64_t flat_integer(struct flat_table table, unsigned field, size_t size, int64_t fallback);

/* 0 if it is absent. */
uint64_t flat_unsigned(struct flat_table table, unsigned field, size_t size);

/* In these, what names the part for a message, as in "a tensor's shape". */
struct flat_table flat_table(struct flat_table table, unsigned field, const char *what);
struct flat_vector flat_vector(struct flat_table table, unsigned field, size_t item_size,
                               const char *what);

/* NULL if it is absent. It points into the file. */
const char *flat_string(struct flat_table table, unsigned field, const char *what);

/* Bulk data, which may be shared freely because the caller does not walk it. */
struct bytes flat_blob(struct flat_table table, unsigned field, const char *what);

/* The bytes that a table locates by their distance from the start of the file. */
struct bytes flat_span(struct flat_table table, uint64_t start, uint64_t size, const char *what);

struct flat_table flat_table_at(struct flat_vector vector, size_t index);
int64_t flat_integer_at(struct flat_vector vector, size_t index);
float flat_float_at(struct flat_vector vector, size_t index);

/* A copy of a vector of integers. */
int64_t *flat_integers(struct arena *arena, struct flat_vector vector);

#endif
