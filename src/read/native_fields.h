/* Taking typed fields out of the native format's mappings, and reporting those that are not. */
#ifndef HWGATE_READ_NATIVE_FIELDS_H
#define HWGATE_READ_NATIVE_FIELDS_H

#include "ir/graph.h"
#include "read/yaml_value.h"

/* An edge whose producer may not have been read yet. */
struct pending_link {
    struct port *input;
    struct word result;
};

/* A further node that a defect involves. */
struct pending_subject {
    struct finding *finding;
    const char *handle;
};

struct native_reader {
    struct arena *arena;
    struct findings *findings;
    struct graph *graph;
    struct map ops;
    struct node *node; /* the one being read, or NULL */
    bool says_mase_op;
    LIST(struct pending_link) named_results;
    LIST(struct pending_subject) subjects;
    bool has_error_defect;
    bool is_incomplete;        /* the graph being read says so */
    struct loc incomplete_loc; /* where the file last says it of a graph or node */
};

/* Warns of keys that are nearly one of the known ones. */
void fields_check_keys(struct native_reader *r, const struct tree *mapping,
                       const char *const *known);

/* The entry under either spelling, or NULL if it is absent or null. other may be NULL. */
const struct tree_pair *field_find(struct native_reader *r, const struct tree *mapping,
                                   const char *key, const char *other);

/* owner names what lacks the key, such as "'weight' of 'fc1'". */
void field_report_missing(struct native_reader *r, struct loc loc, const char *owner,
                          const char *key);

/* expected completes "... must be ". */
struct finding *field_report_invalid(struct native_reader *r, const struct tree_pair *field,
                                     const char *expected);

/* Each takes NULL, reports a field of another kind, and then gives NULL, no text or the fallback.
 */
const struct tree *field_mapping(struct native_reader *r, const struct tree_pair *field);
const struct tree *field_list(struct native_reader *r, const struct tree_pair *field);
struct word field_word(struct native_reader *r, const struct tree_pair *field);
bool field_bool(struct native_reader *r, const struct tree_pair *field, bool fallback);

/* UNKNOWN for NULL, and for a field that is reported for being no count. */
int64_t field_count(struct native_reader *r, const struct tree_pair *field);

/* Whether it is "?", which says that the value is not known. */
static inline bool tree_is_unknown(const struct tree *tree)
{
    return tree->kind == TREE_SCALAR && str_equal(tree->text, "?");
}

static inline bool field_is_unknown(const struct tree_pair *field)
{
    return field && tree_is_unknown(&field->value);
}

struct setting field_setting(struct native_reader *r, const struct tree_pair *field);

/* "'fc1'", or "the graph" outside a node. */
const char *reader_subject(struct native_reader *r);

#endif
