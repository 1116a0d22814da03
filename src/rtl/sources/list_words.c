#include "rtl/sources/list_words.h"

#include <stdlib.h>

#define BLANKS " \t\r\n\f\v"
#define NAME_LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_"

struct list_words list_words_of(const char *text)
{
    const char *after_mark = str_after(text, "\uFEFF");
    return (struct list_words){after_mark ? after_mark : text, 1, 1, false};
}

static char take(struct list_words *words)
{
    char c = *words->at++;
    words->line += c == '\n' || (c == '\r' && *words->at != '\n');
    return c;
}

/* Two slashes within a word belong to a path. */
static bool skip_comment(struct list_words *words, bool in_word)
{
    const char *at = words->at, *end = at;
    if (str_after(at, "/*")) {
        end = strstr(at + 2, "*/");
        words->has_open_comment = !end;
        end = end ? end + 2 : at + strlen(at);
    } else if (!in_word && (str_after(at, "//") || *at == '#')) {
        end = at + strcspn(at, "\r\n");
    }
    while (words->at < end)
        take(words);
    return end > at;
}

const char *list_next_word(struct arena *arena, struct list_words *words)
{
    struct text word = {.arena = arena};
    char quote = 0;
    while (*words->at) {
        if (!quote && skip_comment(words, word.size > 0))
            continue;
        if (!word.size && !strchr(BLANKS, *words->at))
            words->word_line = words->line;
        char c = take(words);
        if (!quote && strchr(BLANKS, c)) {
            if (word.size)
                break;
        } else if (c == '\\' && quote != '\'' && *words->at) {
            c = take(words);
            text_add_bytes(&word, &c, c != '\n' && c != '\r');
        } else if (c == quote) {
            quote = 0;
        } else if (!quote && (c == '"' || (c == '\'' && *words->at == '"'))) {
            quote = c; /* any other apostrophe is a number's, as in 8'hff */
        } else {
            text_add_bytes(&word, c == '\n' || c == '\r' ? " " : &c, 1);
        }
    }
    return word.size ? word.data : NULL;
}

const char *expand_variables(struct arena *arena, const char *word)
{
    struct text text = {.arena = arena};
    for (const char *at = word; *at;) {
        bool bracketed = str_after(at, "$(") || str_after(at, "${");
        const char *name = at + 1 + bracketed;
        size_t size = *at == '$' ? strspn(name, NAME_LETTERS) : 0;
        const char *value = size ? getenv(str_copy(arena, name, size)) : NULL;
        if (value && *value && (!bracketed || name[size] == (at[1] == '(' ? ')' : '}'))) {
            text_add(&text, value);
            at = name + size + bracketed;
        } else {
            text_add_bytes(&text, at++, 1);
        }
    }
    return text_string(&text);
}

const char *unset_variable_in(struct arena *arena, const char *expanded)
{
    const char *name = strchr(expanded, '$');
    if (!name)
        return NULL;
    name += name[1] == '(' || name[1] == '{' ? 2 : 1;
    size_t size = strspn(name, NAME_LETTERS);
    return size ? str_copy(arena, name, size) : NULL;
}
