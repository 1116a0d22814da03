/* What YAML's scalars mean. They are read as PyYAML reads them, since it writes most graphs. */
#ifndef HWGATE_SYNTAX_YAML_VALUE_H
#define HWGATE_SYNTAX_YAML_VALUE_H

#include "syntax/value.h"
#include "syntax/yaml_tree.h"

/* A number in quotes is still a number, as long as it is written in the plain decimal way. */
struct value tree_scalar_value(const struct tree *tree);

/* The value outlives the tree. */
struct value tree_value(struct arena *arena, const struct tree *tree);

static inline bool tree_is_null(const struct tree *tree)
{
    if (tree->kind != TREE_SCALAR || tree->quoted)
        return false;
    char first = tree->text[0];
    return !first || ((first == '~' || first == 'n' || first == 'N') &&
                      str_in_words(tree->text, "~ null Null NULL"));
}

/* Reads true or false, quoted or not, or 1 or 0. */
bool tree_read_bool(const struct tree *tree, bool *truth);

#endif
