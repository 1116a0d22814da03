/* NumPy's .npy files of numbers. */
#ifndef HWGATE_SYNTAX_NPY_H
#define HWGATE_SYNTAX_NPY_H

#include "base/text.h"

struct npy_array {
    LIST(int64_t) shape;
    int64_t count;
    char kind; /* 'f', 'i', 'u' or 'b' */
    size_t item_size;
    bool is_big_endian, is_fortran_order;
    const unsigned char *data;
};

/* Fails the check, with the path and the cause, unless the file is a whole array of numbers. */
struct npy_array npy_read(struct arena *arena, const char *path);
struct npy_array npy_parse(struct arena *arena, const char *path, struct bytes file);

/* By its index in C order. A long double holds every 64-bit integer. */
long double npy_item(const struct npy_array *array, int64_t index);

#endif
