#include "dialects/finn/generated/code.h"

#include <stdlib.h>

#include "base/file.h"

#define BLANKS " \t\r\n"
#define WORD "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"

const char *folder_name(struct arena *arena, const char *path)
{
    size_t size = strlen(path);
    while (size > 0 && path[size - 1] == '/')
        size--;
    return path_name(str_copy(arena, path, size));
}

const char *read_generated(struct arena *arena, struct inputs *inputs, const char *path)
{
    struct bytes content;
    if (!inputs_note(inputs, path))
        inputs_note_absent(inputs, path);
    return file_is_regular(path) && file_try_read(arena, path, &content) == 0 ? content.data : NULL;
}

bool code_has_file(const struct code *code, const char *name)
{
    return file_is_regular(path_join(code->arena, code->folder, name));
}

struct code_file code_read(struct code *code, const char *name)
{
    struct code_file file = {name, .definitions = {.arena = code->arena}};
    if (code->is_held_off)
        return file;
    file.text =
        read_generated(code->arena, code->inputs, path_join(code->arena, code->folder, name));
    if (!file.text)
        finding_help(unchecked_misleads(UNCHECKED(
                         code, CHECK_GENERATED, code->node, code->node->name.loc,
                         "the folder of '%s' has no readable %s", code->node->label, name)),
                     "FINN will not write it while %s exists; delete that, and run "
                     "step_hw_codegen again",
                     code->folder);
    return file;
}

/* What follows the comment at the start of text, or text itself if there is none. */
static const char *past_comment(const char *text)
{
    if (str_after(text, "//"))
        return text + strcspn(text, "\n");
    if (!str_after(text, "/*"))
        return text;
    const char *end = strstr(text + 2, "*/");
    return end ? end + 2 : text + strlen(text);
}

struct code_file code_read_source(struct code *code, const char *name)
{
    struct code_file file = code_read(code, name);
    bool is_macro = false;
    for (const char *at = file.text; at && *at;) {
        size_t size = strspn(at, WORD);
        if (size == 0) {
            const char *end = past_comment(at);
            at = end == at ? at + 1 : end;
            continue;
        }
        const char *next = at + size + strspn(at + size, BLANKS),
                   *before = at > file.text ? at - 1 : "";
        if (is_macro || (*next == '=' && next[1] != '=') || (*next == '(' && *before == '.')) {
            struct map_entry *entry = map_entry(&file.definitions, at, size);
            const char *value = is_macro ? next : next + 1 + strspn(next + 1, BLANKS);
            /* An instance may pass on a parameter, under its own name, before that is declared. */
            if (!entry->value && !(strncmp(value, at, size) == 0 && value[size] == ')'))
                entry->value = (void *)value;
        }
        is_macro = *before == '#' && str_after(at, "define");
        at += size;
    }
    return file;
}

void code_report(struct code *code, const char *file, const char *format, ...)
{
    if (code->is_held_off)
        return;
    va_list args;
    va_start(args, format);
    const char *difference = str_vformat(code->arena, format, args);
    va_end(args);
    const struct node *node = code->node;
    struct finding *finding = REPORT(code, RULE_STALE_GENERATED_CODE, node, node->name.loc,
                                     "%s of '%s' %s", file, node->label, difference);
    finding_help(finding,
                 "FINN skips a node whose folder exists; delete %s, and run step_hw_codegen again",
                 code->folder);
    code->is_held_off = holds_off(code->doubts, finding, CHECK_GENERATED, node);
}

void code_unchecked(const struct code *code, const char *reason)
{
    if (!code->is_held_off)
        UNCHECKED(code, CHECK_GENERATED, code->node, code->node->name.loc, "%s", reason);
}

bool read_integer(const char *text, int64_t *integer)
{
    if (!text)
        return false;
    char *end;
    *integer = strtoll(text, &end, 10);
    return end != text && strchr(",;)>}/\r\n", end[strspn(end, " \t")]);
}

void expect_integer(struct code *code, const struct code_file *file, const char *name,
                    int64_t integer)
{
    int64_t stated;
    if (!file->text)
        return; /* code_read has listed it */
    if (!read_integer(map_get(&file->definitions, name), &stated))
        code_unchecked(code,
                       str_format(code->arena, "its code gives no plain number for %s", name));
    else if (stated != integer)
        code_report(code, file->name, "has %s = %" PRId64 ", but the model gives %" PRId64, name,
                    stated, integer);
}

void expect_count(struct code *code, const struct code_file *file, const char *name, int64_t count)
{
    if (count == UNKNOWN)
        code_unchecked(code, "an attribute that its code is made from is not known");
    else
        expect_integer(code, file, name, count);
}

void expect_if_defined(struct code *code, const struct code_file *file, const char *name,
                       int64_t count)
{
    if (map_get(&file->definitions, name))
        expect_count(code, file, name, count);
}
