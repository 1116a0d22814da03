#include "rtl/verilator/run.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/process.h"
#include "rtl/netlist/dump.h"
#include "rtl/verilator/cache.h"

#define FOLDER_LINK "folder%zu"

static const char *const fixed_options[] = {
    "--assert", "--timing", /* so that a check after a delay is not taken for one at time 0 */
    "-O0",      "-Wno-fatal",     "-Wno-lint", "-Wno-style", "--bbox-sys", "--error-limit",
    "1000000",  "--unroll-count", "1000000",   "--Mdir",     "."};
static const char *const json_options[] = {
    "--json-only", "--json-only-output", "netlist", "--json-only-meta-output", "metadata", NULL};
static const char *const xml_options[] = {"--xml-only", "--xml-output", "netlist", NULL};

struct process_result verilator_run_program(const struct verilator *verilator, struct arena *arena,
                                            const char *const *argv, const char *folder,
                                            const char *activity)
{
    return process_run(arena,
                       &(struct process){argv, folder, verilator->seconds_allowed,
                                         verilator->cancelled, verilator->progress, activity});
}

static struct process_result start(struct verilator *verilator, struct arena *arena,
                                   const struct design *design, const char *folder)
{
    LIST(const char *) argv = {0};
    PUSH(arena, argv, verilator->path);
    for (const char *const *option = verilator->dumps_xml ? xml_options : json_options; *option;
         option++)
        PUSH(arena, argv, *option);
    for (size_t i = 0; i < COUNT_OF(fixed_options); i++)
        PUSH(arena, argv, fixed_options[i]);
    EACH (option, design->options)
        PUSH(arena, argv, *option);
    for (size_t i = 0; i < design->open_folders.count; i++)
        PUSH(arena, argv, str_format(arena, "-I" FOLDER_LINK, i));
    PUSH(arena, argv, "--top-module");
    PUSH(arena, argv, design->top);
    EACH (file, design->files)
        if (!file->is_header)
            PUSH(arena, argv, file->name);
    PUSH(arena, argv, NULL);
    return verilator_run_program(verilator, arena, argv.items, folder, "elaborating the RTL");
}

static bool refuses_dump(struct process_result result)
{
    return result.status != 0 && (strstr(result.output.data, "Invalid option: --json-only") ||
                                  strstr(result.output.data, "Invalid option: --xml-only"));
}

/* The wrapper script takes as long to start as a small design to elaborate, so the question goes
 * to the program beside it. */
static bool likely_dumps_xml(const struct verilator *verilator, struct arena *scratch,
                             const char *folder)
{
    const char *program = process_locate(
        scratch, path_join(scratch, path_folder(scratch, verilator->path), VERILATOR_PROGRAM));
    const char *const argv[] = {program, json_options[0], "--version", NULL};
    return program && str_equal(path_name(verilator->path), "verilator") &&
           refuses_dump(
               verilator_run_program(verilator, scratch, argv, folder, "starting Verilator"));
}

static struct netlist *read_netlist(struct verilator *verilator, struct arena *scratch,
                                    const char *folder, const char *top)
{
    struct netlist *netlist = netlist_new(verilator->arena);
    struct bytes dump, metadata;
    const char *fault = "it wrote none";
    if (file_try_read(scratch, path_join(scratch, folder, "netlist"), &dump) == 0) {
        if (verilator->dumps_xml)
            fault = netlist_read_xml(netlist, top, dump);
        else if (file_try_read(scratch, path_join(scratch, folder, "metadata"), &metadata) == 0)
            fault = netlist_read_json(netlist, top, dump, metadata);
    }
    if (!fault && !netlist_index(netlist, top))
        fault = "the top module is not in it";
    if (fault)
        guard_fail(scratch->guard, "Verilator (%s) gave no usable netlist: %s", verilator->path,
                   fault);
    return netlist;
}

static void stage(struct arena *scratch, const struct design *design, const char *folder)
{
    EACH (file, design->files)
        file_write(scratch, path_join(scratch, folder, file->name), file->text);
    for (size_t i = 0; i < design->open_folders.count; i++) {
        char target[PATH_MAX];
        const char *link = str_format(scratch, "%s/" FOLDER_LINK, folder, i);
        if (realpath(design->open_folders.items[i], target) && symlink(target, link) != 0)
            guard_fail(scratch->guard, "%s: cannot be written: %s", link,
                       error_text(scratch, errno));
    }
}

/* The wrapper script turns a crash into a message and an exit status. */
static bool stopped_at_errors(struct arena *scratch, struct process_result result)
{
    return result.status == 1 && !strstr(result.output.data, "\n%Error: Command Failed") &&
           messages_parse(scratch, result.output).count > 0;
}

static struct elaboration run(struct verilator *verilator, const struct design *design)
{
    struct guard *guard = verilator->arena->guard;
    struct arena scratch;
    arena_begin_scratch(&scratch, guard);
    const char *folder = folder_begin_temporary(&scratch);
    stage(&scratch, design, folder);

    if (!verilator->has_run)
        verilator->dumps_xml = likely_dumps_xml(verilator, &scratch, folder);
    verilator->has_run = true;
    struct process_result result = start(verilator, &scratch, design, folder);
    if (refuses_dump(result)) {
        verilator->dumps_xml = !verilator->dumps_xml;
        result = start(verilator, &scratch, design, folder);
    }
    if (result.signal)
        guard_fail(guard, "Verilator (%s) was killed by signal %d", verilator->path, result.signal);

    struct elaboration elaboration = {
        .output = {str_copy(verilator->arena, result.output.data, result.output.size),
                   result.output.size}};
    if (result.status == 0)
        elaboration.netlist = read_netlist(verilator, &scratch, folder, design->top);
    else if (!stopped_at_errors(&scratch, result))
        guard_fail(guard, "Verilator (%s) failed with status %d: %s", verilator->path,
                   result.status, output_complaint(&scratch, result.output));
    guard_release(guard);
    guard_release(guard);
    return elaboration;
}

struct elaboration verilator_elaborate(struct verilator *verilator, const struct design *design)
{
    struct arena *arena = verilator->arena;
    if (!verilator->path)
        verilator->path = process_locate(arena, verilator->command);
    if (!verilator->path)
        guard_fail(arena->guard,
                   "Verilator was not found as '%s'; install it, name it in VERILATOR, or skip the "
                   "cross-check with --no-rtl",
                   verilator->command);

    struct elaboration elaboration;
    const char *entry =
        verilator->cache_folder && design->open_folders.count == 0
            ? cache_entry_for(verilator, design, fixed_options, COUNT_OF(fixed_options))
            : NULL;
    if (!entry || !cache_load(arena, entry, design->top, &elaboration)) {
        elaboration = run(verilator, design);
        if (entry)
            cache_store(arena, entry, &elaboration);
    }
    elaboration.errors = messages_parse(arena, elaboration.output);
    return elaboration;
}
