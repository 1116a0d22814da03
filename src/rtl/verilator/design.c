#include "rtl/verilator/design.h"

#include <ctype.h>
#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"

#define ALIAS "hwgate-alias-"
#define COPIES "hwgate-copies"

enum {
    LONGEST_ALIAS_TAIL = 200
};

static bool is_plain_character(char c)
{
    return isalnum((unsigned char)c) || strchr("_-./+@=,", c);
}

static bool is_plain(const char *path)
{
    for (const char *at = path; *at; at++)
        if (!is_plain_character(*at))
            return false;
    return *path != '-' && *path != '+';
}

/* The file's name stays at the end, since its extension says how it is read. */
static const char *new_alias(struct staging *stage, const char *original)
{
    const char *name = path_name(original);
    name += strlen(name) > LONGEST_ALIAS_TAIL ? strlen(name) - LONGEST_ALIAS_TAIL : 0;
    char *alias = str_format(stage->arena, ALIAS "%zu-%s", stage->aliases.count, name);
    for (char *at = alias; *at; at++)
        if (!is_plain_character(*at))
            *at = '_';
    PUSH(stage->arena, stage->aliases, alias);
    PUSH(stage->arena, stage->originals, original);
    return alias;
}

static const char *private_path(const struct staging *stage, const char *name)
{
    return path_join(stage->arena, stage->folder, name);
}

static const char *as_seen(const struct staging *stage, const char *name)
{
    return str_format(stage->arena, "%s%s", stage->prefix, name);
}

static const char *stage_text(struct staging *stage, const char *original, struct bytes text)
{
    const char *alias = new_alias(stage, original);
    file_write(stage->arena, private_path(stage, alias), text);
    return as_seen(stage, alias);
}

static const char *stage_link(struct staging *stage, const char *path)
{
    const char *alias = new_alias(stage, path), *link = private_path(stage, alias);
    if (symlink(path_absolute(stage->arena, path), link) != 0)
        guard_fail(stage->arena->guard, "%s: cannot be written: %s", link,
                   error_text(stage->arena, errno));
    return as_seen(stage, alias);
}

static const char *stage_path(struct staging *stage, const char *path)
{
    return *stage->prefix && is_plain(path) ? path : stage_link(stage, path);
}

/* Verilator seeks even a file that it is given in its search folders first. */
static bool is_shadowed(struct arena *arena, const struct search_path *search, const char *path)
{
    const char *found = search->folders.count ? search_path_find(arena, search, path, NULL) : path;
    return !str_equal(found, path);
}

static const char *stage_file(struct staging *stage, const struct design *design,
                              struct design_file entry)
{
    const struct rtl_file *file = entry.file;
    const char *path;
    if (file->is_copied)
        path = stage_text(stage, file->path, file->text);
    else if (is_shadowed(stage->arena, &design->search, file->path))
        path = stage_link(stage, file->path);
    else
        path = stage_path(stage, file->path);
    if (!entry.is_verilog_2005)
        return path;
    const char *text = str_format(
        stage->arena, "`begin_keywords \"1364-2005\"\n`include \"%s\"\n`end_keywords\n", path);
    return stage_text(stage, file->path, (struct bytes){text, strlen(text)});
}

/* The folder of copies comes first in the search. The name has no "..". */
static void stage_sought_file(struct staging *stage, struct design_file entry)
{
    char *path = str_format(stage->arena, "%s/" COPIES "/%s", stage->folder, entry.sought_as);
    for (char *slash = path + strlen(stage->folder); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    const char *text = str_format(stage->arena, "`include \"%s\"\n",
                                  stage_text(stage, entry.file->path, entry.file->text));
    file_write(stage->arena, path, (struct bytes){text, strlen(text)});
}

/* Escaped, so that it is one word to Verilator, with no comment or quote in it. */
static void add_argument(struct text *arguments, const char *option, const char *value)
{
    text_add(arguments, option);
    for (const char *at = value; *at; at++) {
        text_add(arguments, is_plain_character(*at) && *at != '/' ? "" : "\\");
        text_add_bytes(arguments, at, 1);
    }
    text_add(arguments, "\n");
}

struct staging design_stage(struct arena *arena, const struct design *design, const char *folder)
{
    /* If the private folder's own path is not plain, Verilator has to run in there. */
    bool in_place = is_plain(folder);
    struct staging stage = {arena, folder, in_place ? "." : folder,
                            in_place ? str_format(arena, "%s/", folder) : ""};
    struct text arguments = {.arena = arena};
    add_argument(&arguments, "--Mdir ", in_place ? folder : ".");
    add_argument(&arguments, "--top-module ", design->top);
    EACH (option, design->options)
        add_argument(&arguments, "", *option);
    add_argument(&arguments, "-I", as_seen(&stage, COPIES));
    EACH (searched, design->search.folders)
        add_argument(&arguments, "-I", stage_path(&stage, *searched));
    if (!in_place)
        add_argument(&arguments, "-I", stage_link(&stage, "."));
    EACH (extension, design->search.extensions)
        add_argument(&arguments, "+libext+", *extension);
    EACH (entry, design->files) {
        if (entry->sought_as)
            stage_sought_file(&stage, *entry);
        else
            add_argument(&arguments, entry->file->origin == FILE_LIBRARY ? "-v " : "",
                         stage_file(&stage, design, *entry));
    }
    file_write(arena, private_path(&stage, "hwgate-arguments"),
               (struct bytes){arguments.data, arguments.size});
    stage.arguments = as_seen(&stage, "hwgate-arguments");
    return stage;
}

const char *stage_restore_paths(const struct staging *stage, struct arena *arena, const char *text)
{
    struct text restored = {.arena = arena};
    const char *marker = as_seen(stage, ALIAS);
    for (const char *at; (at = strstr(text, marker));) {
        size_t number = strtoul(at + strlen(marker), NULL, 10);
        const char *rest = number < stage->aliases.count
                               ? str_after(at + strlen(stage->prefix), stage->aliases.items[number])
                               : NULL;
        text_add_bytes(&restored, text, (size_t)(at - text));
        text_add(&restored, rest ? stage->originals.items[number] : marker);
        text = rest ? rest : at + strlen(marker);
    }
    text_add(&restored, text);
    return text_string(&restored);
}
