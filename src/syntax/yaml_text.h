/* A YAML file as text, before it is parsed. */
#ifndef HWGATE_SYNTAX_YAML_TEXT_H
#define HWGATE_SYNTAX_YAML_TEXT_H

#include "diag/source.h"

enum {
    YAML_DEPTH_LIMIT = 64
};

#define NOT_UNICODE "not UTF-8 text, or UTF-16 with a byte-order mark"

/* Encoding errors come with a byte offset only. */
struct loc source_loc_of_offset(const struct source *source, size_t offset);

/* Turns a source in UTF-16, which has a byte-order mark, into UTF-8. */
void source_decode(struct arena *arena, struct source *source);

/* Refuses the %TAG directives that libyaml would take quadratic time over. */
void source_limit_directives(struct guard *guard, const struct source *source);

#endif
