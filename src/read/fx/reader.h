/* What the parts of the FX reader share. */
#ifndef HWGATE_READ_FX_READER_H
#define HWGATE_READ_FX_READER_H

#include "read/software_node.h"
#include "syntax/yaml_value.h"

struct fx_module {
    const struct tree *fields;
    const char *name; /* NULL for the outermost */
    struct graph *graph;
    struct map children;
    size_t result_count;
};

/* An operand whose producer may not have been read yet. */
struct fx_link {
    struct port *input;
    int64_t result; /* the one that a getitem picks, from the end if negative; or UNKNOWN_VALUE */
};

struct fx_reader {
    struct arena *arena;
    struct findings *findings;
    struct graph *graph;
    struct map ops;
    struct map weights; /* of all modules, to a port that describes each */
    struct fx_module *module;
    LIST(struct fx_link) links;
};

/* fx_fields.c */

enum json_kind {
    JSON_STRING,
    JSON_INTEGER,
    JSON_REAL,
    JSON_ARRAY,
    JSON_OBJECT
};

bool json_is(const struct tree *value, enum json_kind kind);

/* NULL if the object, which may be NULL or something else, has no such key. */
const struct tree *json_find(const struct tree *object, const char *key);
bool json_is_true(const struct tree *object, const char *key);

/* An object whose fields are being read, and how to blame it. */
struct fx_object {
    const struct tree *fields;
    const struct node *node; /* may be NULL */
    const char *subject;     /* such as "the view of 'relu'" */
    struct loc loc;
};

struct fx_object fx_node_object(struct fx_reader *r, const struct node *node,
                                const struct tree *fields);

void fx_report_invalid(struct fx_reader *r, const struct fx_object *object, const char *key,
                       const struct tree *value, const char *expected);

/* Each gives NULL for a field that is absent, or that it has reported. */
const struct tree *fx_optional(struct fx_reader *r, const struct fx_object *object, const char *key,
                               enum json_kind kind);
const struct tree *fx_required(struct fx_reader *r, const struct fx_object *object, const char *key,
                               enum json_kind kind);

/* Reads "[2, 16]", "(3,)" or "4". */
bool fx_parse_integers(struct arena *arena, const char *text, struct integers *integers);

/* fx_tensor.c */

/* ELEMENT_NONE if it is no dtype string. */
enum element_type fx_element(const char *dtype);

/* Gives a port the tensor that the object describes. */
void fx_describe(struct fx_reader *r, struct port *port, const struct fx_object *object);

/* The same for each result of a node, with the views in its kwargs. */
size_t fx_result_count(const struct tree *node);
void fx_describe_results(struct fx_reader *r, struct node *node, const struct fx_object *object);

/* Where a view lies in its buffer. */
struct view *fx_read_view(struct fx_reader *r, const struct fx_object *object);

/* fx_operands.c */

/* Makes the node's ports and attributes. Its operator must be set. module is the target of a call
 * of a leaf module, or else NULL. */
void fx_read_operands(struct fx_reader *r, struct node *node, const struct fx_object *object,
                      const char *module, size_t result_count);

/* Adds the references within a value to the list, in order. */
typedef LIST(const struct tree *) fx_references;
void fx_find_references(struct arena *arena, const struct tree *value, fx_references *found);

/* fx_node.c */

void fx_read_node(struct fx_reader *r, const struct tree *entry);

/* fx_weights.c */

void fx_read_weights(struct fx_reader *r, const struct tree *weights);

/* The weight that the current module knows by this name, or NULL. */
const struct port *fx_weight(struct fx_reader *r, const char *name);

/* Holds a get_attr node against the weight that it names. */
void fx_check_weight(struct fx_reader *r, struct node *node, const struct tree *target);

#endif
