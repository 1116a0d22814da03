/* A YAML document under construction, through libyaml's emitter. */
#ifndef HWGATE_WRITE_YAML_OUT_H
#define HWGATE_WRITE_YAML_OUT_H

#include <yaml.h>

#include "syntax/value.h"

struct yaml_out {
    struct arena *arena;
    yaml_emitter_t emitter;
    struct text text;
};

enum yaml_layout {
    OVER_LINES,
    ON_ONE_LINE
};

/* Between the two, write one value. The emitter is released on failure too. */
void out_start(struct yaml_out *out, struct arena *arena);
const char *out_finish(struct yaml_out *out);

void out_begin_mapping(struct yaml_out *out, enum yaml_layout layout);
void out_end_mapping(struct yaml_out *out);
void out_begin_list(struct yaml_out *out, enum yaml_layout layout);
void out_end_list(struct yaml_out *out);

/* The text with each byte that is not UTF-8 spelt out, as out_text writes it. */
const char *out_spelling(struct arena *arena, const char *text);

/* Text that stays text, whatever it looks like. */
void out_text(struct yaml_out *out, const char *text);

/* A scalar to be read as whatever it looks like. */
void out_plain(struct yaml_out *out, const char *text);

void out_integer(struct yaml_out *out, int64_t integer);
void out_real(struct yaml_out *out, double real);
void out_value(struct yaml_out *out, const struct value *value);

/* Entries of a mapping. The first writes nothing if the text is NULL, the second if it is false. */
void out_text_entry(struct yaml_out *out, const char *key, const char *text);
void out_flag_entry(struct yaml_out *out, const char *key, bool flag);

#endif
