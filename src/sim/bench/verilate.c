/* From wrappers to C++, which is the last word on what the RTL would do if it ran. */
#include <dirent.h>
#include <stdlib.h>

#include "base/file.h"
#include "sim/bench/workshop.h"

#define EMBEDDED_CPP "// $c "

/* What Verilator writes for each construct that reaches outside the simulation. */
static const struct {
    const char *mark, *refusal;
} hazards[] = {
    {EMBEDDED_CPP, "has embedded C++ ($c)"},
    {"`systemc", "has embedded C++ (`systemc)"},
    {"VL_SYSTEM_", "would run a command ($system)"},
    {"__Vdpiimwrap", "would call C (DPI)"},
    {"VL_WRITEMEM_", "would write a file ($writemem)"},
    {"->dumpfile(", "would write a file ($dumpfile)"},
    {"_traceDumpOpen();", "would write a file ($dumpvars)"},
};

struct process workshop_process(const struct workshop *shop, const char *const *argv,
                                const char *folder, const char *activity)
{
    const struct verilator *verilator = shop->verilator;
    return (struct process){
        argv,    folder, verilator->seconds_allowed, verilator->cancelled, verilator->progress,
        activity};
}

/* The wrapper drives the pins of an instance that has no connections, hence ASSIGNIN. */
static struct process verilation(const struct workshop *shop, const char *prefix,
                                 const char *folder, const char *option, const char *source)
{
    const char *argv[] = {shop->verilator->path,
                          option,
                          source,
                          "--cc",
                          "--prefix",
                          prefix,
                          "--no-timing",
                          "--assert",
                          "-Wno-fatal",
                          "-Wno-lint",
                          "-Wno-style",
                          "-Wno-ASSIGNIN",
                          "-Wno-BLKANDNBLK",
                          "-Wno-ENUMVALUE",
                          "--output-split",
                          "0",
                          shop->is_traced ? "--trace" : NULL,
                          NULL};
    return workshop_process(shop, arena_copy(shop->arena, argv, COUNT_OF(argv), sizeof *argv),
                            folder, "verilating the test benches");
}

struct listing {
    struct dirent **entries;
    int count;
};

static void free_listing(void *resource)
{
    const struct listing *listing = resource;
    for (int i = 0; i < listing->count; i++)
        free(listing->entries[i]);
    free((void *)listing->entries);
}

/* All that Verilator wrote under a prefix, as one text. */
static const char *generated_code(struct arena *arena, const char *folder, const char *prefix,
                                  struct strings *cpp_files)
{
    struct listing listing = {0};
    listing.count = scandir(folder, &listing.entries, NULL, alphasort);
    guard_defer(arena->guard, free_listing, &listing);
    struct text code = {.arena = arena};
    for (int i = 0; i < listing.count; i++) {
        const char *name = listing.entries[i]->d_name;
        if (!str_after(name, prefix) || !has_extension(name, ".cpp .h"))
            continue;
        struct bytes text = file_read(arena, path_join(arena, folder, name));
        /* A NUL would hide the rest from the search for hazards. */
        for (size_t at = 0; at < text.size; at += strlen(text.data + at) + 1)
            text_add(&code, text.data + at);
        if (has_extension(name, ".cpp"))
            PUSH(arena, *cpp_files, str_format(arena, "%s", name));
    }
    guard_release(arena->guard);
    return text_string(&code);
}

static const char *refusal_of(const struct workshop *shop, struct task *task,
                              struct process_result result)
{
    struct arena *arena = shop->arena;
    const char *output = stage_restore_paths(&task->stage, arena, result.output.data);
    task->is_settled =
        !result.signal && strstr(output, "%Error") && !strstr(output, "Cannot write");
    if (result.signal)
        return result.is_late ? "took too long to build" : "made Verilator crash";
    return str_format(arena, "cannot be built by %s: %s", verilator_name(shop->verilator),
                      output_complaint(arena, (struct bytes){output, strlen(output)}));
}

/* The mode is the call's last argument. The bench refuses any other again as the module runs. */
static bool opens_only_to_read(struct arena *arena, const char *code)
{
    static const char *const endings[] = {",std::string{\"r\"}", ",std::string{\"rb\"}", ",\"r\"s",
                                          ",\"rb\"s"};
    for (const char *at = code; (at = strstr(at, "VL_FOPEN_"));) {
        const char *end = strstr(at, ");\n");
        struct text call = {.arena = arena};
        for (; end && at < end; at++)
            if (*at != ' ' && *at != '\n')
                text_add_bytes(&call, at, 1);
        const char *arguments = str_after(text_string(&call), "VL_FOPEN_NN(");
        bool reads = false;
        for (size_t i = 0; arguments && i < COUNT_OF(endings); i++)
            reads |= str_ends_with(arguments, endings[i]);
        if (!reads || strstr(arguments, "VL_FOPEN_"))
            return false;
    }
    return true;
}

static const char *hazard_in(struct arena *arena, const char *code)
{
    for (size_t i = 0; i < COUNT_OF(hazards); i++)
        if (strstr(code, hazards[i].mark))
            return hazards[i].refusal;
    return opens_only_to_read(arena, code) ? NULL : "may write a file ($fopen)";
}

static struct bytes take_code(const struct workshop *shop, struct task *task)
{
    const char *code =
        generated_code(shop->arena, task->stage.folder, task->name, &task->cpp_files);
    task->job->refusal = hazard_in(shop->arena, code);
    if (task->job->refusal) {
        task->is_settled = true;
        return (struct bytes){0};
    }
    code = stage_restore_paths(&task->stage, shop->arena, code);
    return (struct bytes){code, strlen(code)};
}

struct bytes *verilate_tasks(const struct workshop *shop, struct rtl_build *build,
                             struct tasks tasks)
{
    struct arena *arena = shop->arena;
    struct process *processes = NEW_ARRAY(arena, struct process, tasks.count + 1);
    struct process_result *results = NEW_ARRAY(arena, struct process_result, tasks.count + 1);
    for (const struct embedded_file *file = embedded_testbench; file->path; file++)
        file_write(arena, path_join(arena, shop->folder, file->path), file->text);
    for (size_t i = 0; i < tasks.count; i++) {
        struct task *task = tasks.items[i];
        const char *folder = path_join(arena, shop->folder, task->name);
        mkdir(folder, 0700);
        struct design design = rtl_build_design(build, &task->job->target);
        task->stage = design_stage(arena, &design, folder);
        processes[i] =
            verilation(shop, task->name, task->stage.run_folder, "-f", task->stage.arguments);
    }
    processes[tasks.count] = verilation(shop, "Vcanary", shop->folder, "-f", "canary.f");
    process_run_all(arena, processes, tasks.count + 1, results);

    bool sees_hazards =
        strstr(generated_code(arena, shop->folder, "Vcanary", &(struct strings){0}), EMBEDDED_CPP);
    struct bytes *code = NEW_ARRAY(arena, struct bytes, tasks.count);
    for (size_t i = 0; i < tasks.count; i++) {
        struct task *task = tasks.items[i];
        if (results[i].status || results[i].signal)
            task->job->refusal = refusal_of(shop, task, results[i]);
        else if (!sees_hazards)
            task->job->refusal = str_format(arena, "cannot be shown to be safe to run with %s",
                                            verilator_name(shop->verilator));
        else
            code[i] = take_code(shop, task);
    }
    return code;
}
