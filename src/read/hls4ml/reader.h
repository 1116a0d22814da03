/* What the parts of the reader share. A layer becomes a node whose parameters are its attributes,
 * in lower case, and what the configuration asks of it, in CamelCase. */
#ifndef HWGATE_READ_HLS4ML_READER_H
#define HWGATE_READ_HLS4ML_READER_H

#include "ir/report.h"
#include "read/graph_file.h"
#include "syntax/yaml_value.h"

struct fml_reader {
    struct arena *arena;
    struct findings *findings;
    const struct graph_file *file;
    struct graph *graph;
    struct map members; /* of struct bytes */
    struct map depths;  /* of struct value, by a stream's name in C++ */
    struct map tensors; /* of the ports that write them */
    struct map types;   /* the first definition of each name, which is the one that is built */
    struct map ops;
    size_t weight_bytes;
    LIST(struct setting) settings; /* of the layer that is being read */

    const struct tree *config;
    struct map entries; /* of struct tree: the configuration's, by section and lower-cased key */
    struct map layers_by_key; /* of their names, by the same in lower case */
};

_Noreturn void fml_refuse(const struct fml_reader *r, const char *format, ...) PRINTF_LIKE(2, 3);

/* Each takes and may give NULL. */
const struct tree *fml_field(const struct tree *mapping, const char *key);
const char *fml_text(const struct tree *scalar);

void fml_add_setting(struct fml_reader *r, const char *name, struct value value);
struct value fml_list(struct arena *arena, const struct value *items, size_t count);

/* layers.c */
void fml_read_layers(struct fml_reader *r, const struct tree *layers);

/* configuration.c */
void fml_index_configuration(struct fml_reader *r, const struct tree *layers);
void fml_add_requests(struct fml_reader *r, const char *layer, const char *kind, bool is_first);

#endif
