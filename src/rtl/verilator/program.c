#include "rtl/verilator/program.h"

#include <limits.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"
#include "rtl/verilator/messages.h"

enum {
    LONGEST_SCRIPT = 1 << 20
};

struct process_result verilator_run_program(const struct verilator *verilator, struct arena *arena,
                                            const char *const *argv, const char *folder,
                                            const char *activity)
{
    return process_run(arena,
                       &(struct process){argv, folder, verilator->seconds_allowed,
                                         verilator->cancelled, verilator->progress, activity});
}

_Noreturn void verilator_fail(const struct verilator *verilator, struct process_result result)
{
    struct arena *arena = verilator->arena;
    if (result.signal)
        guard_fail(arena->guard, "Verilator (%s) was killed by signal %d", verilator->path,
                   result.signal);
    guard_fail(arena->guard, "Verilator (%s) failed with status %d: %s%s", verilator->path,
               result.status, output_complaint(arena, result.output),
               verilator->release && strcasestr(result.output.data, "internal")
                   ? verilator_upgrade_advice(verilator)
                   : "");
}

/* The compiled program, if the path is that or Verilator's own Perl wrapper; else NULL. Any other
 * launcher may start anything. */
static const char *compiled_program(struct arena *arena, const char *path)
{
    char *real = NEW_ARRAY(arena, char, PATH_MAX);
    struct stat status;
    struct bytes wrapper;
    if (!realpath(path, real))
        return NULL;
    const char *program = str_format(arena, "%s/verilator_bin", path_folder(arena, real));
    if (stat(program, &status) != 0 || status.st_size < LONGEST_SCRIPT)
        return NULL;
    bool is_own_wrapper = str_equal(path_name(real), "verilator") && !getenv("VERILATOR_ROOT") &&
                          !getenv("VERILATOR_BIN") && file_try_read(arena, real, &wrapper) == 0 &&
                          str_after(wrapper.data, "#!") && strstr(wrapper.data, "$RealBin");
    return is_own_wrapper || str_equal(real, program) ? program : NULL;
}

static const char *identity_of(struct arena *arena, const char *program)
{
    struct stat status = {0};
    stat(program, &status);
    return str_format(arena, "%s %jd %jd.%ld %jd.%ld", program, (intmax_t)status.st_size,
                      (intmax_t)status.st_mtim.tv_sec, status.st_mtim.tv_nsec,
                      (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec);
}

/* A compiled program's answer is remembered, since asking takes as long as a cached check. */
static struct bytes ask_version(const struct verilator *verilator, const char *program,
                                const char *identity)
{
    struct arena *arena = verilator->arena;
    const char *entry = program ? cache_path(arena, verilator->cache_folder, identity) : NULL;
    struct bytes answer;
    if (cache_load(arena, entry, &answer))
        return answer;
    const char *const argv[] = {program ? program : verilator->path, "--version", NULL};
    struct process_result result =
        verilator_run_program(verilator, arena, argv, ".", "starting Verilator");
    if (result.signal || result.status)
        verilator_fail(verilator, result);
    cache_store(arena, entry, result.output);
    return result.output;
}

static int release_in(const char *version)
{
    char *end;
    long major = strtol(version + strlen("Verilator "), &end, 10);
    long minor = *end == '.' ? strtol(end + 1, NULL, 10) : -1;
    return major > 0 && major < 1000 && minor >= 0 && minor < 1000 ? (int)(1000 * major + minor)
                                                                   : 0;
}

void verilator_find(struct verilator *verilator, const char *advice)
{
    struct arena *arena = verilator->arena;
    if (verilator->identity)
        return;
    verilator->path = process_locate(arena, verilator->command);
    if (!verilator->path)
        guard_fail(arena->guard,
                   "Verilator was not found as '%s'; install it, or name it in VERILATOR%s",
                   verilator->command, advice);
    const char *program = compiled_program(arena, verilator->path);
    const char *identity = identity_of(arena, program ? program : verilator->path);
    struct bytes answer = ask_version(verilator, program, identity);

    /* A launcher may print something of its own first. */
    const char *version = answer.data;
    while ((version = strstr(version, "Verilator ")) && !release_in(version))
        version++;
    if (!version)
        guard_fail(arena->guard, "%s does not give a version of Verilator: %s", verilator->path,
                   output_complaint(arena, answer));
    verilator->release = release_in(version);
    if (verilator->release < VERILATOR_OLDEST)
        guard_fail(arena->guard, "%s (%s) is too old; install 5.006 or later%s",
                   verilator_name(verilator), verilator->path, advice);
    verilator->identity =
        str_format(arena, "%.*s %s", (int)strcspn(version, "\n"), version, identity);
}

const char *cache_entry(const struct verilator *verilator, struct arena *arena, struct bytes key)
{
    return cache_path(arena, verilator->cache_folder,
                      str_format(arena, "%s %s", cache_digest(arena, key), verilator->identity));
}

const char *verilator_name(const struct verilator *verilator)
{
    return str_format(verilator->arena, "Verilator %d.%03d", verilator->release / 1000,
                      verilator->release % 1000);
}

const char *verilator_upgrade_advice(const struct verilator *verilator)
{
    return verilator->release >= VERILATOR_RECENT
               ? ""
               : str_format(verilator->arena,
                            "; if the source is sound, a newer release than %s is needed",
                            verilator_name(verilator));
}
