#include "rtl/sources/file_list.h"

#include <ctype.h>

#include "base/file.h"
#include "rtl/sources/list_words.h"

enum {
    LIST_DEPTH_LIMIT = 32,
    LIST_COUNT_LIMIT = 10000 /* lists that each name the next twice would never end */
};

/* Options are spelt here with one dash. These are handed on. */
static const char kept_flags[] = "-relative-includes -no-relative-includes -bbox-unsup";
static const char kept_with_value[] =
    "-default-language -language -timescale -timescale-override -max-num-width "
    "-preproc-token-limit -replication-limit -func-recursion-depth";

/* These are passed over, and so is their value, whatever it looks like. */
static const char skipped_with_value[] =
    "-CFLAGS -FI -LDFLAGS -MAKEFLAGS -Mdir -build-dep-bin -clk -no-clk -compiler -compiler-include "
    "-future0 -future1 -getenv -get-supported -hierarchical-block -hierarchical-params-file "
    "-l2-name -lib-create -libmap -main-top-name -make -mod-prefix -o -pipe-filter -prefix "
    "-protect-key -protect-lib -unused-regexp -waiver-output -work -xml-output "
    "-json-only-output -json-only-meta-output -diagnostics-sarif-output";

/* After these, a word is a file. After any other option that is not known, it may be a value. */
static const char skipped_flags[] =
    "-sv -cc -sc -exe -main -binary -build -timing -no-timing -assert -lint-only -trace -trace-fst "
    "-trace-vcd -trace-structs -coverage -public -vpi -stats -quiet -MMD -MP -O0 -O1 -O2 -O3";

/* The verdict rests on these warnings, so a list cannot turn them off. */
static const char needed_warnings[] = "fatal context lint style USERERROR USERFATAL PINNOTFOUND "
                                      "MODMISSING UNDRIVEN WIDTH WIDTHTRUNC WIDTHEXPAND "
                                      "WIDTHXZEXPAND UNSUPPORTED";

struct open_list {
    const char *path;
    const char *folder; /* that its paths are relative to */
    struct list_words words;
};

/* A file is sought once all folders are known, since later ones count too. */
struct listed_file {
    const char *name;
    enum file_origin origin;
    const char *list; /* NULL for a path given with --rtl */
    unsigned line;
    const char *folder;
    bool may_be_value;
};

struct list_reader {
    struct rtl_sources *sources;
    struct arena *arena;
    struct open_list lists[LIST_DEPTH_LIMIT];
    size_t depth, opened;
    const char *working_folder;
    bool after_unknown_option;
    LIST(struct listed_file) files;
};

static struct open_list *innermost(struct list_reader *reader)
{
    return &reader->lists[reader->depth - 1];
}

static _Noreturn void refuse(struct list_reader *reader, const char *cause)
{
    const struct open_list *list = innermost(reader);
    guard_fail(reader->arena->guard, "%s:%u: %s", list->path, list->words.word_line, cause);
}

/* Why a path from a list leads nowhere. */
static const char *why_absent(struct arena *arena, const char *path)
{
    const char *variable = unset_variable_in(arena, path);
    return variable
               ? str_format(arena, "'%s' needs the variable %s, which is not set", path, variable)
               : str_format(arena, "'%s' does not exist, or is no file", path);
}

static void open_list(struct list_reader *reader, const char *path, bool is_relative)
{
    if (reader->depth == LIST_DEPTH_LIMIT)
        refuse(reader, "file lists nest too deeply; does one name itself?");
    if (reader->opened++ == LIST_COUNT_LIMIT)
        refuse(reader, str_format(reader->arena, "file lists name more than the limit of %d lists",
                                  LIST_COUNT_LIMIT));
    if (!inputs_note(&reader->sources->inputs, path) && reader->depth)
        refuse(reader, why_absent(reader->arena, path));
    struct bytes text = file_read(reader->arena, path);
    if (memchr(text.data, '\0', text.size))
        guard_fail(reader->arena->guard, "%s: is not a file list in UTF-8: it has NUL bytes", path);
    reader->lists[reader->depth++] = (struct open_list){
        path, is_relative ? path_folder(reader->arena, path) : reader->working_folder,
        list_words_of(text.data)};
    reader->sources->has_user_rtl = reader->sources->has_list = true;
}

static const char *value_of_option(struct list_reader *reader)
{
    const char *word = list_next_word(reader->arena, &innermost(reader)->words);
    if (!word)
        refuse(reader, "the last option lacks its path or value");
    return word;
}

static const char *expanded(struct list_reader *reader, const char *word)
{
    if (!strchr(word, '$'))
        return word;
    reader->sources->inputs.is_incomplete = true;
    return expand_variables(reader->arena, word);
}

static const char *path_of(struct list_reader *reader, const char *word)
{
    return path_join(reader->arena, innermost(reader)->folder, expanded(reader, word));
}

/* As for Verilator, a folder need not exist. */
static const char *add_search_folder(struct list_reader *reader, const char *word)
{
    const struct open_list *list = innermost(reader);
    const char *folder = path_of(reader, word);
    PUSH(reader->arena, reader->sources->search.folders, folder);
    if (!path_is_folder(folder) && unset_variable_in(reader->arena, folder))
        reader->sources->unset_variable =
            str_format(reader->arena, "%s:%u: %s", list->path, list->words.word_line,
                       why_absent(reader->arena, folder));
    return folder;
}

static void add_file(struct list_reader *reader, const char *word, enum file_origin origin,
                     bool may_be_value)
{
    const struct open_list *list = innermost(reader);
    PUSH(reader->arena, reader->files,
         (struct listed_file){expanded(reader, word), origin, list->path, list->words.word_line,
                              list->folder, may_be_value});
}

static void add_define(struct rtl_sources *sources, const char *define)
{
    size_t size = 0;
    while (isalnum((unsigned char)define[size]) || define[size] == '_' || define[size] == '$')
        size++;
    if (!size || isdigit((unsigned char)*define) || strcspn(define, "=") != size ||
        strchr(define, '\n'))
        guard_fail(sources->arena->guard, "'%s' is not a macro definition, NAME or NAME=VALUE",
                   define);
    PUSH(sources->arena, sources->options, str_format(sources->arena, "-D%s", define));
}

/* +incdir+a+b and its like. */
static void take_plus_option(struct list_reader *reader, const char *word)
{
    struct rtl_sources *sources = reader->sources;
    struct arena *arena = reader->arena;
    const char *name = str_copy(arena, word + 1, strcspn(word + 1, "+"));
    for (const char *at = word + 1 + strlen(name); *at++ == '+'; at += strcspn(at, "+")) {
        const char *item = str_copy(arena, at, strcspn(at, "+"));
        if (!*item)
            continue;
        if (str_equal(name, "define"))
            add_define(sources, item);
        else if (str_equal(name, "incdir"))
            add_search_folder(reader, item);
        else if (str_equal(name, "libext"))
            PUSH(arena, sources->search.extensions, item);
        else if (str_in_words(name, "1364-1995ext 1364-2001ext 1364-2005ext 1800-2005ext "
                                    "1800-2009ext 1800-2012ext 1800-2017ext 1800-2023ext "
                                    "verilog1995ext verilog2001ext systemverilogext"))
            PUSH(arena, sources->options, str_format(arena, "+%s+%s", name, item));
    }
}

static void take_dash_option(struct list_reader *reader, const char *option)
{
    struct rtl_sources *sources = reader->sources;
    struct arena *arena = reader->arena;
    const char *rest;
    if (str_in_words(option, "-f -F")) {
        open_list(reader, path_of(reader, value_of_option(reader)), option[1] == 'F');
    } else if (str_equal(option, "-v")) {
        add_file(reader, value_of_option(reader), FILE_LIBRARY, false);
    } else if (str_equal(option, "-y")) {
        const char *folder = add_search_folder(reader, value_of_option(reader));
        if (path_is_folder(folder))
            rtl_sources_add_folder(sources, folder, FILE_BELOW_Y);
    } else if (str_in_words(option, "-top -top-module")) {
        sources->top_module = value_of_option(reader);
    } else if (str_in_words(option, kept_with_value)) {
        PUSH(arena, sources->options, option);
        PUSH(arena, sources->options, value_of_option(reader));
    } else if (str_in_words(option, skipped_with_value)) {
        value_of_option(reader);
    } else if ((rest = str_after(option, "-I")) && *rest) {
        add_search_folder(reader, rest);
    } else if ((rest = str_after(option, "-D"))) {
        add_define(sources, rest);
    } else if (((rest = str_after(option, "-G")) || (rest = str_after(option, "-pvalue+"))) &&
               *rest) {
        PUSH(arena, sources->top_parameters, str_format(arena, "-G%s", rest));
    } else if ((rest = str_after(option, "-Wno-")) && *rest) {
        if (!str_in_words(rest, needed_warnings)) {
            PUSH(arena, sources->options, str_format(arena, "-Wfuture-%s", rest));
            PUSH(arena, sources->options, option);
        }
    } else if ((str_after(option, "-U") && option[2]) || str_in_words(option, kept_flags)) {
        PUSH(arena, sources->options, option);
    } else {
        reader->after_unknown_option = !str_in_words(option, skipped_flags) && option[1] != 'W';
    }
}

static void take_word(struct list_reader *reader, const char *word)
{
    bool may_be_value = reader->after_unknown_option;
    reader->after_unknown_option = false;
    if (word[0] == '+')
        take_plus_option(reader, word);
    else if (word[0] == '-')
        take_dash_option(reader, word + (word[1] == '-'));
    else if (!has_extension(word, ".c .cc .cpp .cxx .sp .a .o .so"))
        add_file(reader, word, FILE_LISTED, may_be_value && !has_hdl_extension(word));
}

static void read_list(struct list_reader *reader, struct rtl_input input)
{
    reader->working_folder = input.working_folder ? input.working_folder : ".";
    open_list(reader, input.text, input.kind == RTL_RELATIVE_FILE_LIST);
    while (reader->depth) {
        struct list_words *words = &innermost(reader)->words;
        const char *word = list_next_word(reader->arena, words);
        if (words->has_open_comment)
            refuse(reader, "a comment that opens after this is never closed");
        if (word)
            take_word(reader, word);
        else
            reader->depth--;
    }
}

static void seek_listed_file(struct rtl_sources *sources, const struct listed_file *file,
                             const char *working_folder)
{
    struct arena *arena = sources->arena;
    const char *joined = path_join(arena, file->folder, file->name);
    const char *name = str_equal(file->folder, working_folder) ? file->name : joined;
    const char *path = search_path_find(arena, &sources->search, name, &sources->inputs);
    if (path)
        rtl_sources_add_file(sources, path, file->origin);
    else if (path_is_folder(joined) && !file->may_be_value)
        rtl_sources_add_path(sources, joined);
    else if (!file->may_be_value)
        guard_fail(arena->guard, "%s:%u: %s", file->list, file->line, why_absent(arena, joined));
}

struct rtl_sources *rtl_sources_read(struct arena *arena, const struct rtl_input *inputs,
                                     size_t count)
{
    struct rtl_sources *sources = rtl_sources_new(arena);
    struct list_reader reader = {.sources = sources, .arena = arena};
    const char *working_folder = NULL;
    for (size_t i = 0; i < count; i++) {
        const struct rtl_input *input = &inputs[i];
        if (input->kind == RTL_PATH)
            PUSH(arena, reader.files, (struct listed_file){.name = input->text});
        else if (input->kind == RTL_INCLUDE_FOLDER)
            PUSH(arena, sources->search.folders, input->text);
        else if (input->kind == RTL_DEFINE)
            add_define(sources, input->text);
        else
            read_list(&reader, *input);
        working_folder = input->working_folder ? input->working_folder : working_folder;
    }
    if (working_folder)
        PUSH(arena, sources->search.folders, working_folder);
    EACH (file, reader.files) {
        if (file->list)
            seek_listed_file(sources, file, working_folder);
        else
            rtl_sources_add_path(sources, file->name);
    }
    return sources;
}
