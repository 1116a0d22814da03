/* Taking typed fields out of the native format's mappings, and reporting those that are not. */
#ifndef HWGATE_READ_NATIVE_FIELDS_H
#define HWGATE_READ_NATIVE_FIELDS_H

#include "ir/report.h"
#include "syntax/yaml_value.h"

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

enum {
    ACCEPTED_KEYS = 256
};

/* A key that was found to be no typo of those in a list. */
struct accepted_key {
    const char *key;
    const char *const *among;
    bool is_known;
};

/* A graph repeats a few shapes and precisions, which are read and kept once. */
struct shared_list {
    struct value value;
    const int64_t *sizes; /* set once it has been read as a shape with no size below 1 */
};

struct native_reader {
    struct arena *arena;
    struct findings *findings;
    struct graph *graph;
    struct map ops, shared_lists;
    struct accepted_key accepted[ACCEPTED_KEYS];
    struct node *node;        /* the one being read, or NULL */
    const char *module_name;  /* that of the entry of 'modules' being read, or NULL */
    struct map module_fields; /* the tree of each sound entry */
    bool has_modules;
    bool modules_came_late; /* after nodes that were read without them */
    struct arena *scratch;  /* emptied after each node */

    LIST(struct pending_link) named_results;
    LIST(struct pending_subject) subjects;
    bool has_error_defect;
    bool is_incomplete;        /* the graph being read says so */
    struct loc incomplete_loc; /* where the file last says it of a graph or node */
};

/* Reports keys that belong at another level, and warns of near misses of the known ones. */
void fields_check_keys(struct native_reader *r, const struct tree *mapping,
                       const char *const *known);

/* As that, but every unknown key is an error. */
void fields_allow_only(struct native_reader *r, const struct tree *mapping,
                       const char *const *known);

/* The same for one key. Returns false, with no finding, if the key is like none of the format's. */
bool field_check_key(struct native_reader *r, const struct tree *key, const char *const *known,
                     enum severity severity);

/* Where the key belongs, if a graph's verdict would change by its being ignored. Else NULL. */
const char *home_of_key(const char *key);
void field_report_misplaced(struct native_reader *r, const struct tree *key);

ALWAYS_INLINE const struct tree_pair *field_stated(const struct tree *mapping, const char *key)
{
    const struct tree_pair *field = key ? tree_find(mapping, key) : NULL;
    return field && !tree_is_null(&field->value) ? field : NULL;
}

/* Chooses between two spellings of a field, and reports them if they differ. */
const struct tree_pair *field_of_two(struct native_reader *r, const struct tree_pair *field,
                                     const struct tree_pair *twin);

/* The entry under either spelling, or NULL if it is absent or null. other may be NULL. */
ALWAYS_INLINE const struct tree_pair *
field_find(struct native_reader *r, const struct tree *mapping, const char *key, const char *other)
{
    const struct tree_pair *field = field_stated(mapping, key),
                           *twin = field_stated(mapping, other);
    return field && twin ? field_of_two(r, field, twin) : field ? field : twin;
}

struct shared_list *field_shared_list(struct native_reader *r, const struct tree *list);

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

/* UNKNOWN for NULL, and for a field that is reported for being no integer of least or more. */
int64_t field_count(struct native_reader *r, const struct tree_pair *field, int64_t least,
                    const char *expected);

/* The index of its text among the choices. -1 for NULL, and for another text, which is reported. */
int field_choice(struct native_reader *r, const struct tree_pair *field,
                 const char *const *choices);

/* A mapping from names to integers, or to values of one other kind. Empty for NULL. */
enum integer_or {
    OR_UNKNOWN,
    OR_TEXT
};
struct settings field_integers(struct native_reader *r, const struct tree_pair *field,
                               enum integer_or allowed);

/* A mapping with the entries of both, where those of the first win. Either may be NULL. */
const struct tree *fields_over(struct native_reader *r, const struct tree *own,
                               const struct tree *inherited);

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
