/* One node's folder of generated code. */
#ifndef HWGATE_DIALECTS_FINN_GENERATED_CODE_H
#define HWGATE_DIALECTS_FINN_GENERATED_CODE_H

#include "base/inputs.h"
#include "dialects/finn/release.h"
#include "ir/doubts.h"

struct code {
    struct arena *arena; /* emptied after each node */
    struct findings *findings;
    struct doubts *doubts;
    struct inputs *inputs;
    const struct graph *graph;
    const struct node *node;
    const char *folder;
    const char *stem; /* of its files: the node's name when they were made */
    bool is_compared; /* with at least its main file */
    bool is_held_off; /* by a difference that has been reported */
};

struct code_file {
    const char *name;
    const char *text; /* NULL if it could not be read */
    /* What follows the first `name =`, `.name(` or `#define name`, outside comments. */
    struct map definitions;
};

/* code.c */

/* The last part of a path, whatever slashes follow it. */
const char *folder_name(struct arena *arena, const char *path);

/* NULL unless it is a regular file that can be read. */
const char *read_generated(struct arena *arena, struct inputs *inputs, const char *path);

bool code_has_file(const struct code *code, const char *name);

/* Lists a file that is missing, as an error by default. */
struct code_file code_read(struct code *code, const char *name);
struct code_file code_read_source(struct code *code, const char *name);

/* "<file> of 'node' <difference>" */
void code_report(struct code *code, const char *file, const char *format, ...) PRINTF_LIKE(3, 4);
void code_unchecked(const struct code *code, const char *reason);

/* The file must define the name as this number. UNKNOWN stands for one that the model lacks. */
void expect_count(struct code *code, const struct code_file *file, const char *name, int64_t count);

/* For a name that only some releases or settings define. */
void expect_if_defined(struct code *code, const struct code_file *file, const char *name,
                       int64_t count);
void expect_integer(struct code *code, const struct code_file *file, const char *name,
                    int64_t integer);

/* Reads the decimal integer at the start of text, which may be NULL. Returns false if it is none,
 * or only the start of an expression. */
bool read_integer(const char *text, int64_t *integer);

/* The start of the C++ type, or NULL. One bit is signed in some places and not in others. */
const char *hls_spelling(struct arena *arena, const struct format *type);

/* The rest, by what they compare. */
void check_wrappers(struct code *code);
void check_hls_sources(struct code *code);
void check_hls_settings(struct code *code, const struct code_file *file);
void check_hls_types(struct code *code, const struct code_file *file);
void check_memories(struct code *code);
void check_streamer(struct code *code);

/* Returns whether the script was found. */
bool check_stitching(const struct run *run, const struct graph *graph, const char *moved_to,
                     struct inputs *inputs);

/* The words of the layer's memory, and the bits in each. Either may be UNKNOWN. */
struct memory_size {
    int64_t depth, bits;
};
struct memory_size memory_size_of(struct arena *arena, const struct node *node);

/* The port may be NULL. */
static inline int64_t beats_on(const struct port *port)
{
    return port ? count_ceil_div(shape_count_from(&port->shape, 0), stream_lanes(&port->stream))
                : UNKNOWN;
}

static inline int64_t in_whole_bytes(int64_t bits)
{
    return count_mul(count_ceil_div(bits, 8), 8);
}

/* v0.10 then puts the least value before each channel's thresholds, and lowers the bias by one. */
static inline bool lacks_a_step(int64_t steps, const struct format *output)
{
    return output->width < 62 && steps != ((int64_t)1 << output->width) - 1;
}

static inline int64_t bits_of_format(const struct format *format)
{
    return format->kind == FORMAT_UNKNOWN ? UNKNOWN : format->width;
}

#endif
