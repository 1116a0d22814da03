#include "report/depfile.h"

#include "base/file.h"

/* Stands for what make cannot spell or watch. No such file exists, so it always checks again. */
static const char always[] = "hwgate-input-that-make-cannot-name";

static const char directives[] = "define endef undefine ifdef ifndef ifeq ifneq else endif include "
                                 "sinclude export unexport override private vpath load";

static bool can_be_spelt(const char *path)
{
    for (const char *at = path; *at; at++)
        if ((unsigned char)*at < ' ' || strchr(";\\", *at))
            return false;
    /* A home folder; a member of an archive; a group of targets. */
    return path[0] != '~' && !strchr(") &", path[strlen(path) - 1]);
}

static void add_path(struct text *out, const char *path, bool is_target)
{
    if (str_in_words(path, directives))
        text_add(out, "./");
    for (const char *at = path; *at; at++) {
        if (*at == '=') {
            text_add(out, "$(strip =)");
            continue;
        }
        if (*at == '$')
            text_add(out, "$");
        else if (strchr(" #:*?[", *at) || (*at == '%' && is_target))
            text_add(out, "\\");
        text_add_bytes(out, at, 1);
    }
}

/* A folder is "rtl/.", so that it is not taken for a target of the Makefile that is named "rtl". */
static const char *name_of(struct arena *arena, const struct input *input)
{
    const char *path = input->is_folder ? path_join(arena, input->path, ".") : input->path;
    path = path_without_dot(path);
    /* For make these two are escaped in one place and not in another, which Ninja refuses. */
    return can_be_spelt(path) && !strpbrk(path, "%|") ? path : always;
}

struct bytes depfile_text(struct arena *arena, const struct inputs *inputs, const char *target)
{
    struct text rule = {.arena = arena}, empty_rules = {.arena = arena};
    struct map listed = {.arena = arena};
    if (!*target || !can_be_spelt(target))
        guard_fail(arena->guard, "%s: make has no way to name this as a target", target);
    add_path(&rule, target, true);
    text_add(&rule, ":");
    EACH (input, inputs->list) {
        const char *name = name_of(arena, input);
        if (map_add(&listed, name, input))
            continue;
        text_add(&rule, " \\\n  ");
        add_path(&rule, name, false);
        /* So that a deleted input makes the check run again, and does not stop make. */
        add_path(&empty_rules, name, true);
        text_add(&empty_rules, ":\n");
    }
    if (inputs->is_incomplete && !map_get(&listed, always)) {
        text_addf(&rule, " \\\n  %s", always);
        text_addf(&empty_rules, "%s:\n", always);
    }
    text_addf(&rule, "\n\n%s", text_string(&empty_rules));
    return (struct bytes){rule.data, rule.size};
}
