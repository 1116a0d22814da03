/* The files that the library writes for its caller. */
#include "api/guarded.h"
#include "base/file_replace.h"
#include "diag/result.h"
#include "policy/waivers.h"
#include "report/stamp.h"

struct writing {
    const char *path;
    struct bytes content;
};

static void write_content(struct arena *arena, void *context)
{
    const struct writing *writing = context;
    file_replace(arena, writing->path, writing->content);
}

bool hwgate_write_file(const char *path, const void *data, size_t size, char **trouble)
{
    return run_guarded(write_content, &(struct writing){path, {data, size}}, trouble);
}

struct aftermath {
    const hwgate_result *const *results;
    size_t count;
    const char *path, *depfile, *target;
    bool narrows;
    struct waivers_written written;
};

static enum hwgate_status worst_status(const struct aftermath *aftermath)
{
    enum hwgate_status worst = HWGATE_PASSED;
    for (size_t i = 0; i < aftermath->count; i++)
        if (hwgate_result_status(aftermath->results[i]) > worst)
            worst = hwgate_result_status(aftermath->results[i]);
    return worst;
}

static void write_waivers(struct arena *arena, void *context)
{
    struct aftermath *aftermath = context;
    if (worst_status(aftermath) == HWGATE_UNCHECKED)
        guard_fail(arena->guard, "%s: was not written, because the check did not finish",
                   aftermath->path);
    aftermath->written = waivers_write(arena, aftermath->path, aftermath->results, aftermath->count,
                                       aftermath->narrows);
}

bool hwgate_write_waivers(const char *path, const hwgate_result *const *results, size_t count,
                          size_t *added, char **trouble)
{
    struct aftermath aftermath = {results, count, path};
    bool is_written = run_guarded(write_waivers, &aftermath, trouble);
    if (added)
        *added = aftermath.written.added;
    return is_written;
}

bool hwgate_update_waivers(const char *path, const hwgate_result *const *results, size_t count,
                           size_t *added, size_t *narrowed, char **trouble)
{
    struct aftermath aftermath = {results, count, path, .narrows = true};
    bool is_written = run_guarded(write_waivers, &aftermath, trouble);
    if (added)
        *added = aftermath.written.added;
    if (narrowed)
        *narrowed = aftermath.written.narrowed;
    return is_written;
}

static void remove_stamp(struct arena *arena, void *context)
{
    stamp_remove(arena, ((const struct aftermath *)context)->path);
}

bool hwgate_remove_stamp(const char *stamp, char **trouble)
{
    return run_guarded(remove_stamp, &(struct aftermath){.path = stamp}, trouble);
}

static void write_stamp(struct arena *arena, void *context)
{
    const struct aftermath *aftermath = context;
    if (worst_status(aftermath) != HWGATE_PASSED)
        guard_fail(arena->guard, "no stamp or depfile is written unless the check passes");
    if (aftermath->depfile && !aftermath->target)
        guard_fail(arena->guard, "%s: a depfile needs a stamp or a target", aftermath->depfile);
    struct inputs inputs = {.paths = {.arena = arena}};
    for (size_t i = 0; i < aftermath->count; i++)
        inputs_add_all(&inputs, &aftermath->results[i]->inputs);
    stamp_write(arena, &inputs, aftermath->path, aftermath->depfile, aftermath->target);
}

bool hwgate_write_stamp(const char *stamp, const char *depfile, const char *target,
                        const hwgate_result *const *results, size_t count, char **trouble)
{
    struct aftermath aftermath = {results, count, stamp, depfile, target ? target : stamp};
    return run_guarded(write_stamp, &aftermath, trouble);
}
