#include "surroundings.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/folder_walk.h"
#include "base/process.h"

/* Each function here needs its --wrap in fuzz.mk. */
#define REPLACE(name)                                                                              \
    __typeof__(name) real_##name __asm__("__real_" #name), fake_##name __asm__("__wrap_" #name)

REPLACE(file_read);
REPLACE(file_try_read);
REPLACE(folder_walk);
REPLACE(process_locate);
REPLACE(process_run);

static const struct bundle *script;
static unsigned runs_answered;
static int first_folder;
static const char *last_run_folder;

static void write_part(struct arena *arena, const struct part *part)
{
    for (const char *slash = part->name; (slash = strchr(slash + 1, '/'));)
        mkdir(str_copy(arena, part->name, (size_t)(slash - part->name)), 0700);
    file_try_write(part->name, part->content);
}

void surroundings_enter(struct arena *arena, const struct bundle *bundle)
{
    script = bundle;
    runs_answered = 0;
    first_folder = open(".", O_RDONLY | O_CLOEXEC);
    if (chdir(folder_begin_temporary(arena)) != 0)
        abort();
    EACH (part, *bundle)
        if (!str_after(part->name, "run/") && !str_equal(part->name, GRAPH_PART))
            write_part(arena, part);
}

void surroundings_leave(struct arena *arena)
{
    if (fchdir(first_folder) != 0)
        abort();
    close(first_folder);
    guard_release(arena->guard);
    free((void *)last_run_folder);
    last_run_folder = NULL;
}

/* An input can name any path, and must mean the same on every machine. */
static bool is_in_reach(const char *path)
{
    return !strstr(path, "..") && !str_equal(path, "-") &&
           (*path != '/' || (last_run_folder && str_after(path, last_run_folder)));
}

struct bytes fake_file_read(struct arena *arena, const char *path)
{
    return real_file_read(arena, is_in_reach(path) ? path : "");
}

int fake_file_try_read(struct arena *arena, const char *path, struct bytes *content)
{
    return is_in_reach(path) ? real_file_try_read(arena, path, content) : ENOENT;
}

struct folder_listing fake_folder_walk(struct arena *arena, const char *folder)
{
    return is_in_reach(folder) ? real_folder_walk(arena, folder) : (struct folder_listing){0};
}

const char *fake_process_locate(struct arena *arena, const char *name)
{
    return str_format(arena, "%s", name);
}

static const struct part *answer(struct arena *arena, const char *kind)
{
    return bundle_find(script, str_format(arena, "run/%u.%s", runs_answered, kind));
}

static struct process_result say(int status, const char *words)
{
    return (struct process_result){.status = status, .output = {words, strlen(words)}};
}

/* A recorded run has a mark where it named its private folder. */
static struct bytes in_this_folder(struct arena *arena, struct bytes recorded)
{
    static const char mark[] = "@FOLDER@";
    struct text text = {.arena = arena};
    const char *at = recorded.data, *end = at + recorded.size;
    for (const char *next; at < end && (next = memmem(at, (size_t)(end - at), mark, strlen(mark)));
         at = next + strlen(mark)) {
        text_add_bytes(&text, at, (size_t)(next - at));
        text_add(&text, last_run_folder);
    }
    text_add_bytes(&text, at, (size_t)(end - at));
    return (struct bytes){text_string(&text), text.size};
}

static bool has_json(void)
{
    EACH (part, *script)
        if (str_ends_with(part->name, ".metadata"))
            return true;
    return false;
}

static struct process_result act_as_verilator(struct arena *arena, const struct process *process)
{
    const struct part *output = answer(arena, "output"), *netlist = answer(arena, "netlist"),
                      *metadata = answer(arena, "metadata");
    if (str_equal(process->argv[1], "--version"))
        return say(0, has_json() ? "Verilator 5.052" : "Verilator 5.006");
    if (!output || !str_ends_with(process->argv[1], "-only"))
        return say(1, "the input has no answer for this run");

    runs_answered++;
    free((void *)last_run_folder);
    last_run_folder = strdup(path_folder(arena, process->argv[3]));
    if (netlist)
        file_write(arena, process->argv[3], in_this_folder(arena, netlist->content));
    if (metadata)
        file_write(arena, process->argv[5], in_this_folder(arena, metadata->content));
    return (struct process_result){.status = !netlist,
                                   .output = in_this_folder(arena, output->content)};
}

struct process_result fake_process_run(struct arena *arena, const struct process *process)
{
    static const char svg[] = "<svg></svg>\n";
    free((void *)last_run_folder);
    last_run_folder = strdup(process->folder);
    if (!str_equal(process->argv[0], "dot"))
        return act_as_verilator(arena, process);
    file_write(arena, path_join(arena, process->folder, "graph.svg"),
               (struct bytes){svg, strlen(svg)});
    return (struct process_result){.output = {"", 0}};
}
