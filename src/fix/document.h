/* A YAML or JSON file as it is written: where each value lies, with aliases and merge keys kept. */
#ifndef HWGATE_FIX_DOCUMENT_H
#define HWGATE_FIX_DOCUMENT_H

#include "diag/source.h"

enum span_kind {
    SPAN_SCALAR,
    SPAN_ALIAS,
    SPAN_SEQUENCE,
    SPAN_MAPPING
};

struct span {
    enum span_kind kind;
    char quote; /* of a scalar: ' or ", or | for a block, or 0 */
    bool is_flow, holds_aliases;
    struct loc start, end; /* the start is that of its anchor, if it has one */
    const char *text;      /* a scalar's value, or an alias's name */
    const char *anchor;
    const struct span *target; /* of an alias */
    struct span *parent;
    size_t id;                 /* in the order of the file */
    size_t index;              /* in its parent */
    LIST(struct span *) items; /* a mapping's alternate key and value */
};

struct document {
    struct sources sources; /* with the text as its one file */
    struct bytes text;
    bool is_json;
    LIST(struct span *) spans; /* the root first */
    struct loc last_loc; /* that document_offset was asked for, so a long line is walked once */
    size_t last_offset;
};

/* The text must be UTF-8 that yaml_read has accepted. */
struct document *document_read(struct arena *arena, const char *name, struct bytes text);

size_t document_offset(struct document *document, struct loc loc);

/* The scalar or alias that starts there, or NULL. */
const struct span *document_span_at(const struct document *document, struct loc loc);

/* Past an alias. NULL stays NULL. */
static inline const struct span *span_value(const struct span *span)
{
    return span && span->target ? span->target : span;
}

bool span_is_merge_key(const struct span *key);

struct spans {
    const struct span **items;
    size_t count, capacity;
};

/* The mappings that this one merges itself, the one that wins first. */
struct spans span_merged(struct arena *arena, const struct span *mapping);

/* A mapping's keys, those that it inherits included. */
struct spans span_keys(struct arena *arena, const struct span *mapping);

static inline const struct span *span_of_key(const struct span *key)
{
    return key->parent->items.items[key->index + 1];
}

/* The value under a key, or at an index in decimal. NULL if there is none, or no collection. */
const struct span *span_child(struct arena *arena, const struct span *span, const char *step);

#endif
