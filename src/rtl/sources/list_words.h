/* The words of a file list, split by Verilator's rules for comments, quotes and escapes. */
#ifndef HWGATE_RTL_SOURCES_LIST_WORDS_H
#define HWGATE_RTL_SOURCES_LIST_WORDS_H

#include "base/text.h"

struct list_words {
    const char *at;
    unsigned line;      /* of `at` */
    unsigned word_line; /* where the last word began */
    bool has_open_comment;
};

struct list_words list_words_of(const char *text);

/* NULL at the end. */
const char *list_next_word(struct arena *arena, struct list_words *words);

/* Expands $NAME, $(NAME) and ${NAME}. One that is unset or empty stays as it is written. */
const char *expand_variables(struct arena *arena, const char *word);

/* The name of the first variable that stayed, or NULL. */
const char *unset_variable_in(struct arena *arena, const char *expanded);

#endif
