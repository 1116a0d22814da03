/* What the parts of the reader of folding files share. */
#ifndef HWGATE_DIALECTS_FINN_FOLDING_FILE_H
#define HWGATE_DIALECTS_FINN_FOLDING_FILE_H

#include "dialects/finn/release.h"
#include "syntax/yaml_tree.h"

struct named {
    const char *key;
    struct node *node;
};

struct folding {
    struct arena *arena;
    struct findings *findings;
    struct graph *graph;
    enum release release;
    const struct source *source;
    LIST(struct named) layers;
    struct map by_key;
    struct map entries; /* the file's objects, by their keys */
    struct map pieces;  /* of each Shuffle that FINN has decomposed, by its old name */
    bool has_fifos, has_converters;
    size_t misses;
    struct finding *deferred;
};

/* The layers that FINN has split a deep FIFO or a Shuffle into, in order. */
struct pieces {
    struct node **items;
    size_t count, capacity;
};

/* folding.c */

void folding_report_shape(const struct folding *f, const struct tree_pair *entry,
                          const char *expected);

/* Makes a node for a key such as StreamingFIFO_rtl_3. Returns false if it is no such key. */
bool folding_stand_in(const struct folding *f, const char *key, struct node *node);

/* Whether FINN has yet to insert such a node. It then applies the file a second time. */
bool folding_awaits(const struct folding *f, const struct node *stand_in);

/* defaults.c */

void folding_apply_defaults(struct folding *f, const struct tree *root);

/* entry.c */

bool layer_has_attribute(const struct folding *f, const struct node *node, const char *name);
void folding_report_value(const struct folding *f, const struct node *node,
                          const struct tree_pair *setting, const char *expected);

/* These return false after reporting the attribute's name, or the form of its value. */
bool folding_check_name(const struct folding *f, const struct node *node, const struct tree *name);
bool folding_check_default(const struct folding *f, const struct tree *name);
bool folding_set(const struct folding *f, struct node *node, const struct tree_pair *setting);

void folding_set_on_fifos(const struct folding *f, const struct pieces *pieces,
                          const struct tree_pair *setting);

#endif
