/* A cache entry's key is all that Verilator is given. The entry is NUL-terminated strings:
 * Verilator's output; each file that it found for itself, with its digest; an empty string; each
 * name that it may have sought, with the path that this led to; an empty string; and the netlist.
 */
#include "rtl/verilator/run.h"

#include "base/file.h"
#include "rtl/netlist/dump.h"
#include "rtl/netlist/packed.h"
#include "rtl/verilator/cache.h"

/* Changes whenever the entries, or what the netlist keeps, do. */
#define ENTRY_FORMAT "hwgate netlist 9"

/* Verilator writes a depfile only if it succeeds. This trace names each file that it reads. */
#define TRACE_OPTION "--debugi-V3PreShell"
#define TRACE_LINE "- V3PreShell.cpp:"

static const char *const fixed_options[] = {
    "--assert",
    "--timing", /* so that a check after a delay is not taken for one at time 0 */
    "-O0",
    "--bbox-sys",
    "--error-limit",
    "1000000",
    "--unroll-count",
    "1000000",
    "--comp-limit-syms",
    "0", /* long names are not hashed */
    "-Wno-fatal",
    "-Wno-style",
    "-Wwarn-UNDRIVEN",
    "-Wno-PINMISSING",
    "-Wno-MODDUP",
    TRACE_OPTION,
    "2"};

struct run {
    struct verilator *verilator;
    struct arena *arena;
    struct rtl_sources *sources;
    const struct design *design;
    enum netlist_extent extent;
    struct inputs *inputs;
    struct map given; /* the design's files, by path */
    const char *output;
    struct elaboration result;
};

static void add_string(struct text *text, const char *string)
{
    text_add_bytes(text, string, strlen(string) + 1);
}

static const char *digest_of(const struct run *run, struct rtl_file *file)
{
    if (!file->digest)
        file->digest = cache_digest(run->sources->arena, file->text);
    return file->digest;
}

static bool has_relative_includes(const struct design *design)
{
    EACH (option, design->options)
        if (str_ends_with(*option, "-relative-includes"))
            return true;
    return false;
}

static struct bytes key_of(const struct run *run)
{
    const struct design *design = run->design;
    struct text key = {.arena = run->arena};
    text_addf(&key, ENTRY_FORMAT " %d %d %s\n", FIELD_COUNT, run->extent, design->top);
    for (size_t i = 0; i < COUNT_OF(fixed_options); i++)
        add_string(&key, fixed_options[i]);
    EACH (option, design->options)
        add_string(&key, *option);
    /* Verilator then gives absolute paths, which say nothing of another copy of the project. */
    if (has_relative_includes(design))
        add_string(&key, path_absolute(run->arena, "."));
    EACH (folder, design->search.folders)
        add_string(&key, str_format(run->arena, "-I%s", *folder));
    EACH (extension, design->search.extensions)
        add_string(&key, str_format(run->arena, "+libext+%s", *extension));
    EACH (entry, design->files) {
        add_string(&key, entry->file->path);
        text_addf(&key, "%s %d %d %s;", digest_of(run, entry->file),
                  entry->file->origin == FILE_LIBRARY, entry->is_verilog_2005,
                  entry->sought_as ? entry->sought_as : "");
    }
    return (struct bytes){key.data, key.size};
}

static const char *search(const struct run *run, const char *name)
{
    const char *path = search_path_find(run->arena, &run->design->search, name, run->inputs);
    return path ? path : "";
}

static struct rtl_file *load(struct run *run, const char *path)
{
    struct rtl_file *file =
        inputs_note(run->inputs, path) ? rtl_sources_load(run->sources, path) : NULL;
    if (file)
        PUSH(run->arena, run->result.files, file);
    return file;
}

/* Verilator may reach a file by another path than hwgate did, or tidy the one that it is given. */
static const char *own_path(const struct run *run, const char *path)
{
    const struct rtl_file *file =
        path && !map_get(&run->given, path) ? map_get(&run->sources->by_path, path) : NULL;
    return file ? str_format(run->arena, "%s", file->path) : path;
}

static void use_own_paths(const struct run *run, struct messages messages)
{
    EACH (message, messages) {
        message->place.file = own_path(run, message->place.file);
        message->includer.file = own_path(run, message->includer.file);
    }
}

static const char *next_string(struct bytes *rest)
{
    const char *string = rest->size ? rest->data : "";
    size_t size = strnlen(string, rest->size);
    size += size < rest->size;
    *rest = (struct bytes){rest->data + size, rest->size - size};
    return string;
}

static bool recall(struct run *run, const char *entry)
{
    struct bytes rest;
    if (!cache_load(run->arena, entry, &rest))
        return false;
    run->output = next_string(&rest);
    for (const char *path; *(path = next_string(&rest));) {
        struct rtl_file *file = load(run, path);
        if (!file || !str_equal(digest_of(run, file), next_string(&rest)))
            return false;
    }
    for (const char *name; *(name = next_string(&rest));)
        if (!str_equal(search(run, name), next_string(&rest)))
            return false;
    if (rest.size)
        run->result.netlist = netlist_unpack(run->arena, run->design->top, rest);
    if (rest.size && !run->result.netlist)
        return false;
    if (rest.size)
        run->result.netlist->extent = run->extent;
    messages_parse(run->arena, (struct bytes){run->output, strlen(run->output)},
                   &run->result.errors, &run->result.warnings);
    return true;
}

static struct process_result start(const struct run *run, const struct staging *stage)
{
    struct arena *arena = stage->arena;
    const struct verilator *verilator = run->verilator;
    bool dumps_json = verilator->release >= VERILATOR_SOUND_JSON;
    struct strings argv = {0};
    PUSH(arena, argv, verilator->path);
    PUSH(arena, argv, dumps_json ? "--json-only" : "--xml-only");
    PUSH(arena, argv, dumps_json ? "--json-only-output" : "--xml-output");
    PUSH(arena, argv, str_format(arena, "%shwgate-netlist", stage->prefix));
    if (dumps_json) {
        PUSH(arena, argv, "--json-only-meta-output");
        PUSH(arena, argv, str_format(arena, "%shwgate-metadata", stage->prefix));
    }
    if (verilator->release >= VERILATOR_UNROLL_LIMIT) {
        PUSH(arena, argv, "--unroll-limit");
        PUSH(arena, argv, "1000000");
    }
    for (size_t i = 0; i < COUNT_OF(fixed_options); i++)
        PUSH(arena, argv, fixed_options[i]);
    PUSH(arena, argv, "-f");
    PUSH(arena, argv, stage->arguments);
    PUSH(arena, argv, NULL);
    return verilator_run_program(verilator, arena, argv.items, stage->run_folder,
                                 "elaborating the RTL");
}

static struct netlist *read_netlist(const struct run *run, const struct staging *stage)
{
    struct arena *scratch = stage->arena;
    struct netlist *netlist = netlist_new(run->arena);
    const char *top = run->design->top, *fault = "it wrote none";
    struct bytes dump, metadata;
    netlist->extent = run->extent;
    if (file_try_read(scratch, path_join(scratch, stage->folder, "hwgate-netlist"), &dump) == 0) {
        if (run->verilator->release < VERILATOR_SOUND_JSON)
            fault = netlist_read_xml(netlist, top, dump);
        else if (file_try_read(scratch, path_join(scratch, stage->folder, "hwgate-metadata"),
                               &metadata) == 0)
            fault = netlist_read_json(netlist, top, dump, metadata);
    }
    for (struct element *at = netlist->root.first; at && !fault;
         at = (struct element *)element_after(at, &netlist->root, !element_is(at, "netlist")))
        if (element_is(at, "file"))
            at->fields[FIELD_NAME] =
                own_path(run, stage_restore_paths(stage, run->arena, element_name(at)));
    if (!fault && !netlist_index(netlist, top))
        fault = "the top module is not in it";
    if (fault)
        guard_fail(scratch->guard, "Verilator (%s) gave no usable netlist: %s",
                   run->verilator->path, fault);
    return netlist;
}

/* Takes the trace out of the output. Returns the paths in it. */
static struct strings split_output(struct run *run, const struct staging *stage, const char *output)
{
    struct strings paths = {0};
    struct text kept = {.arena = run->arena};
    for (const char *at = output; *at; at += *at == '\n') {
        const char *line = str_copy(stage->arena, at, strcspn(at, "\n"));
        const char *path = str_after(line, TRACE_LINE) ? strstr(line, " Reading ") : NULL;
        at += strlen(line);
        if (path)
            PUSH(stage->arena, paths,
                 stage_restore_paths(stage, stage->arena, path + strlen(" Reading ")));
        else if (!str_after(line, "- V") && !str_after(line, "  Preprocessing "))
            text_addf(&kept, "%s\n", stage_restore_paths(stage, stage->arena, line));
    }
    run->output = text_string(&kept);
    return paths;
}

/* The wrapper script turns a crash into a message and an exit status. */
static bool stopped_at_errors(const struct run *run, struct process_result result)
{
    bool has_place = false;
    EACH (error, run->result.errors)
        has_place |= error->place.file != NULL;
    return !result.signal && result.status == 1 && has_place &&
           !strstr(run->output, "\n%Error: Command Failed");
}

/* Whether the text at hand is what Verilator read. */
static bool is_unchanged_since(const struct rtl_file *file, struct timespec start)
{
    struct stat status;
    struct timespec changed = file->changed;
    return stat(file->path, &status) == 0 && status.st_ctim.tv_sec == changed.tv_sec &&
           status.st_ctim.tv_nsec == changed.tv_nsec &&
           (changed.tv_sec < start.tv_sec ||
            (changed.tv_sec == start.tv_sec && changed.tv_nsec <= start.tv_nsec));
}

/* Writes what the result rests on beyond its key. Returns false if that is not known for sure. */
static bool add_dependencies(struct run *run, const struct staging *stage, struct strings paths,
                             struct timespec start, struct text *entry)
{
    struct arena *scratch = stage->arena;
    struct map seen = {.arena = scratch}, sought = {.arena = scratch};
    struct strings names = {0};
    const char *private_prefix = str_format(scratch, "%shwgate-", stage->prefix);
    bool is_sure = paths.count > 0;
    EACH (path, paths) {
        const struct rtl_file *file = map_get(&run->given, *path);
        bool is_private = strncmp(*path, private_prefix, strlen(private_prefix)) == 0;
        if (is_private || map_add(&seen, *path, run))
            continue;
        if (!file) {
            struct rtl_file *found = load(run, *path);
            add_string(entry, *path);
            add_string(entry, found ? digest_of(run, found) : "");
            search_path_names_of(scratch, &run->design->search, *path, &names);
            /* One that was found beside its includer comes with an absolute path. */
            if (has_relative_includes(run->design))
                PUSH(scratch, names, path_name(*path));
            file = found;
        }
        is_sure &= file && (file->is_copied || is_unchanged_since(file, start));
    }
    add_string(entry, "");
    EACH (error, run->result.errors)
        PUSH(scratch, names, message_missing_name(scratch, error));
    EACH (name, names) {
        if (*name && **name && !map_add(&sought, *name, run)) {
            add_string(entry, *name);
            add_string(entry, search(run, *name));
        }
    }
    add_string(entry, "");
    return is_sure;
}

static void run_verilator(struct run *run, const char *entry)
{
    struct guard *guard = run->arena->guard;
    struct arena scratch;
    struct stat folder_status = {0};
    arena_begin_scratch(&scratch, guard);
    struct staging stage = design_stage(&scratch, run->design, folder_begin_temporary(&scratch));
    stat(stage.folder, &folder_status); /* for the time by the file system's clock */

    struct process_result result = start(run, &stage);
    struct strings paths = split_output(run, &stage, result.output.data);
    result.output = (struct bytes){run->output, strlen(run->output)};
    messages_parse(run->arena, result.output, &run->result.errors, &run->result.warnings);
    struct text content = {.arena = &scratch};
    add_string(&content, run->output);
    bool is_sure = add_dependencies(run, &stage, paths, folder_status.st_ctim, &content);

    if (!result.signal && result.status == 0)
        run->result.netlist = read_netlist(run, &stage);
    else if (!stopped_at_errors(run, result))
        verilator_fail(run->verilator, result);
    if (run->result.netlist && entry)
        netlist_pack(run->result.netlist, &content);
    if (is_sure)
        cache_store(&scratch, entry, (struct bytes){content.data, content.size});
    run->inputs->is_incomplete |= !is_sure;
    guard_release(guard);
    guard_release(guard);
}

struct elaboration verilator_elaborate(struct verilator *verilator, struct rtl_sources *sources,
                                       const struct design *design, enum netlist_extent extent,
                                       struct inputs *inputs)
{
    struct arena *arena = verilator->arena;
    verilator_find(verilator, ", or skip the cross-check with --no-rtl");
    struct run run = {verilator, arena, sources, design, extent, inputs, {.arena = arena}};
    struct bytes key = key_of(&run);
    const char *entry = cache_entry(verilator, arena, key);
    EACH (given, design->files)
        map_add(&run.given, given->file->path, given->file);
    if (!recall(&run, entry)) {
        run.result = (struct elaboration){0};
        run_verilator(&run, entry);
    }
    use_own_paths(&run, run.result.errors);
    use_own_paths(&run, run.result.warnings);

    struct text all = {.arena = arena};
    text_add(&all, cache_digest(arena, key));
    EACH (file, run.result.files)
        text_add(&all, digest_of(&run, *file));
    run.result.digest = cache_digest(arena, (struct bytes){all.data, all.size});
    EACH (given, design->files)
        PUSH(arena, run.result.files, given->file);
    return run.result;
}

bool elaboration_depends_on_synthesis(const struct elaboration *elaboration)
{
    EACH (file, elaboration->files)
        if (strstr((*file)->text.data, "SYNTHESIS"))
            return true;
    return false;
}
