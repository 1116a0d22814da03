/* What the configuration and waiver files share. Unlike a graph's, their faults end the check. */
#ifndef HWGATE_SYNTAX_PROJECT_FILE_H
#define HWGATE_SYNTAX_PROJECT_FILE_H

#include "diag/rule.h"
#include "syntax/yaml_tree.h"

struct project_format {
    const char *name; /* "a waiver file" */
    int version;      /* the newest; every earlier one is read too */
    const char *const *keys;
};

struct project_file {
    struct arena *arena;
    const struct source *source;
};

struct trees {
    const struct tree *items;
    size_t count;
};

typedef void project_taker(void *context, struct project_file file, const struct tree *root);

/* As file_read, but "-" is a name like any other. */
struct bytes project_load(struct arena *arena, const char *path);

/* Hands over a root whose version and keys are sound. The file lasts as long as the arena. */
void project_parse(struct arena *arena, const char *path, struct bytes content,
                   const struct project_format *format, project_taker *take, void *context);

_Noreturn void project_refuse(struct project_file file, struct loc loc, const char *format, ...)
    PRINTF_LIKE(3, 4);

/* Refuses all but a mapping with no other keys than these. */
void project_check_keys(struct project_file file, const struct tree *mapping, const char *what,
                        const char *const *keys);

/* NULL if the key is absent or has no value. */
const struct tree *project_find(const struct tree *mapping, const char *key);

/* Text that is not empty. NULL for a NULL value. */
const char *project_text(struct project_file file, const struct tree *value, const char *key);

/* A list's items; or a lone value as a list of one; or none for NULL. */
struct trees project_items(const struct tree *value);

bool project_truth(struct project_file file, const struct tree *value, const char *key);
enum rule project_rule(struct project_file file, const struct tree *name);

#endif
