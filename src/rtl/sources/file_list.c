#include "rtl/sources/file_list.h"

#include <assert.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "ir/verilog_names.h"

enum {
    LIST_DEPTH_LIMIT = 32,
    LIST_COUNT_LIMIT = 10000 /* lists that each name the next twice would never end */
};

struct open_list {
    const char *path;
    const char *folder; /* that its paths are relative to */
    const char *text, *at;
    const char *word_start;
};

struct list_reader {
    struct rtl_library *library;
    struct arena *arena;
    struct open_list lists[LIST_DEPTH_LIMIT];
    size_t depth, opened;
    const char *working_folder;
    bool after_unknown_option;
};

static _Noreturn void refuse(const struct list_reader *reader, const char *cause)
{
    const struct open_list *list = &reader->lists[reader->depth - 1];
    unsigned line = 1;
    for (const char *at = list->text; at < list->word_start; at++)
        line += *at == '\n';
    guard_fail(reader->arena->guard, "%s:%u: %s", list->path, line, cause);
}

static void open_list(struct list_reader *reader, const char *path, bool is_relative)
{
    if (reader->depth == LIST_DEPTH_LIMIT)
        refuse(reader, "file lists nest too deeply; does one name itself?");
    if (reader->opened++ == LIST_COUNT_LIMIT)
        refuse(reader, str_format(reader->arena, "file lists name more than the limit of %d lists",
                                  LIST_COUNT_LIMIT));
    inputs_note(reader->library->files_read, path);
    const char *text = file_read(reader->arena, path).data;
    const char *after_mark = str_after(text, "\uFEFF");
    reader->lists[reader->depth++] = (struct open_list){
        path, is_relative ? path_folder(reader->arena, path) : reader->working_folder, text,
        after_mark ? after_mark : text, text};
    reader->library->has_user_rtl = true;
}

static const char *skip_blanks(const char *at)
{
    assert(at);
    for (;;) {
        at += strspn(at, " \t\r\n");
        if (str_after(at, "//") || *at == '#') {
            at += strcspn(at, "\n");
        } else if (str_after(at, "/*")) {
            const char *end = strstr(at + 2, "*/");
            at = end ? end + 2 : at + strlen(at);
        } else {
            return at;
        }
    }
}

/* Expands $NAME, $(NAME) or ${NAME}. One that is not set stays as written, as in Verilator. */
static const char *add_variable(struct text *word, const char *dollar)
{
    bool bracketed = dollar[1] == '(' || dollar[1] == '{';
    const char *name = dollar + 1 + bracketed;
    size_t size = strspn(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_");
    const char *value = size ? getenv(str_copy(word->arena, name, size)) : NULL;
    if (!value || (bracketed && name[size] != (dollar[1] == '(' ? ')' : '}'))) {
        text_add(word, "$");
        return dollar + 1;
    }
    text_add(word, value);
    return name + size + bracketed;
}

/* NULL at the end of the innermost list. */
static const char *next_word(struct list_reader *reader)
{
    struct open_list *list = &reader->lists[reader->depth - 1];
    const char *at = skip_blanks(list->at);
    if (!*at)
        return NULL;
    list->word_start = at;
    struct text word = {.arena = reader->arena};
    for (bool quoted = false; *at && (quoted || !strchr(" \t\r\n", *at));) {
        if (*at == '"') {
            quoted = !quoted;
            at++;
        } else if (*at == '$') {
            at = add_variable(&word, at);
        } else {
            at += *at == '\\' && at[1];
            text_add_bytes(&word, at++, 1);
        }
    }
    list->at = at;
    return text_string(&word);
}

static void add_define(struct rtl_library *library, const char *define)
{
    size_t size = strcspn(define, "=");
    const char *name = str_copy(library->arena, define, size),
               *value = define + size + (define[size] == '=');
    if (!is_verilog_identifier(name) || strchr(value, '\n'))
        guard_fail(library->arena->guard, "'%s' is not a macro definition, NAME or NAME=VALUE",
                   define);
    text_addf(&library->defines, "`define %s %s\n", name, value);
}

static void add_each(struct list_reader *reader, const char *items, enum rtl_input_kind kind)
{
    const char *folder = reader->lists[reader->depth - 1].folder;
    while (*items) {
        size_t size = strcspn(items, "+");
        const char *item = str_copy(reader->arena, items, size);
        if (size && kind == RTL_DEFINE)
            add_define(reader->library, item);
        else if (size)
            PUSH(reader->arena, reader->library->include_folders,
                 path_join(reader->arena, folder, item));
        items += size + (items[size] == '+');
    }
}

static const char *existing_path(struct list_reader *reader, const char *word)
{
    if (!word)
        refuse(reader, "the last option lacks its path");
    const char *path = path_join(reader->arena, reader->lists[reader->depth - 1].folder, word);
    if (access(path, F_OK) != 0)
        refuse(reader, str_format(reader->arena, "'%s' does not exist", path));
    return path;
}

static void take_word(struct list_reader *reader, const char *word)
{
    bool may_be_argument = reader->after_unknown_option;
    const char *rest;
    reader->after_unknown_option = false;

    if (str_in_words(word, "-f -F"))
        open_list(reader, existing_path(reader, next_word(reader)), word[1] == 'F');
    else if (str_in_words(word, "-v -y"))
        rtl_library_add_path(reader->library, existing_path(reader, next_word(reader)));
    else if ((rest = str_after(word, "+incdir+")) || (rest = str_after(word, "-I")))
        add_each(reader, rest, RTL_INCLUDE_FOLDER);
    else if ((rest = str_after(word, "+define+")))
        add_each(reader, rest, RTL_DEFINE);
    else if ((rest = str_after(word, "-D")))
        add_define(reader->library, rest);
    else if (word[0] == '-' || word[0] == '+')
        reader->after_unknown_option = word[0] == '-'; /* it steers a build, not a check */
    else if (has_hdl_extension(word) ||
             (!may_be_argument && !str_in_words(strrchr(word, '.') ? strrchr(word, '.') : "",
                                                ".vlt .c .cc .cpp .cxx .a .o .so")))
        rtl_library_add_path(reader->library, existing_path(reader, word));
}

static void read_list(struct rtl_library *library, struct rtl_input input)
{
    struct list_reader reader = {.library = library,
                                 .arena = library->arena,
                                 .working_folder =
                                     input.working_folder ? input.working_folder : "."};
    open_list(&reader, input.text, input.kind == RTL_RELATIVE_FILE_LIST);
    while (reader.depth) {
        const char *word = next_word(&reader);
        if (word)
            take_word(&reader, word);
        else
            reader.depth--;
    }
}

void rtl_library_add_input(struct rtl_library *library, struct rtl_input input)
{
    switch (input.kind) {
    case RTL_PATH:
        rtl_library_add_path(library, input.text);
        break;
    case RTL_INCLUDE_FOLDER:
        PUSH(library->arena, library->include_folders, input.text);
        break;
    case RTL_DEFINE:
        add_define(library, input.text);
        break;
    default:
        read_list(library, input);
    }
}
