/* The cache has a job's report under two keys. That of its sources needs no program to be run. That
 * of its C++ still holds when an edit to a shared file leaves this module as it was. */
#include "sim/bench/run.h"

#include "base/file.h"
#include "base/file_replace.h"
#include "rtl/verilator/cache.h"
#include "sim/bench/report.h"
#include "sim/bench/workshop.h"

#define REFUSED "refused: "

enum {
    NAME_DIGITS = 16,
    WALL_TIME_FACTOR = 10 /* the bench bounds its own processor time; this is for one that sleeps */
};

static struct bytes bytes_of(const struct text *text)
{
    return (struct bytes){text_string(text), text->size};
}

const char *testbench_digest(struct arena *arena)
{
    struct text digests = {.arena = arena};
    for (const struct embedded_file *file = embedded_testbench; file->path; file++)
        text_add(&digests, cache_digest(arena, file->text));
    return cache_digest(arena, bytes_of(&digests));
}

static struct strings search_folders(const struct rtl_build *build, const struct bench_job *job)
{
    struct strings folders = {0};
    PUSH(build->arena, folders, path_resolved(build->arena, "."));
    PUSH(build->arena, folders, path_resolved(build->arena, job->source_folder));
    EACH (root, build->sources->roots)
        PUSH(build->arena, folders, path_resolved(build->arena, *root));
    return folders;
}

/* Of the files that the run read or sought. For a run that read none, it is the same anywhere. */
static const char *memory_files_digest(struct rtl_build *build, const struct bench_job *job,
                                       struct bytes report)
{
    struct arena *arena = build->arena;
    struct text state = {.arena = arena};
    struct facts facts = facts_read(arena, report);
    EACH (fact, facts) {
        struct bytes content = {0};
        if (fact->kind != FACT_FILE_READ)
            continue;
        if (!inputs_note(build->inputs, fact->text) ||
            file_try_read(arena, fact->text, &content) != 0)
            inputs_note_absent(build->inputs, fact->text);
        text_addf(&state, "%s\n", content.data ? cache_digest(arena, content) : "absent");
    }
    struct strings folders = state.size ? search_folders(build, job) : (struct strings){0};
    EACH (folder, folders)
        text_addf(&state, "%s\n", *folder);
    return cache_digest(arena, bytes_of(&state));
}

static const char *entry_for(struct rtl_build *build, const struct task *task, const char *digest)
{
    struct text key = {.arena = build->arena};
    text_addf(&key, "%s %s %s", task->name, digest, testbench_digest(build->arena));
    return cache_entry(build->verilator, build->arena, bytes_of(&key));
}

static bool load(struct rtl_build *build, struct bench_job *job, const char *entry)
{
    struct bytes stored;
    if (!cache_load(build->arena, entry, &stored))
        return false;
    job->refusal = str_after(stored.data, REFUSED);
    size_t head = strcspn(stored.data, "\n") + 1;
    if (job->refusal || head > stored.size)
        return job->refusal;
    struct bytes report = {stored.data + head, stored.size - head};
    if (str_after(stored.data, memory_files_digest(build, job, report)))
        job->report = report;
    return job->report.data;
}

static void store(struct rtl_build *build, const struct task *task)
{
    const struct bench_job *job = task->job;
    struct text stored = {.arena = build->arena};
    if (job->refusal)
        text_addf(&stored, REFUSED "%s", job->refusal);
    else
        text_addf(&stored, "%s\n%s", memory_files_digest(build, job, job->report),
                  job->report.data);
    for (size_t i = 0; i < COUNT_OF(task->entries) && task->is_settled; i++)
        cache_store(build->arena, task->entries[i], bytes_of(&stored));
}

static struct task *task_for(struct arena *arena, struct bench_job *job)
{
    struct text identity = {.arena = arena};
    text_addf(&identity, "%s %s %s", cache_digest(arena, job->plan),
              cache_digest(arena, job->target.file->text), job->source_folder);
    EACH (file, job->frames)
        text_addf(&identity, " %s", cache_digest(arena, file->content));
    struct task task = {
        job, str_format(arena, "V%.*s", NAME_DIGITS, cache_digest(arena, bytes_of(&identity)))};
    return arena_copy(arena, &task, 1, sizeof task);
}

static struct process run_of(const struct workshop *shop, const struct rtl_build *build,
                             const struct task *task)
{
    struct arena *arena = shop->arena;
    const struct bench_job *job = task->job;
    const char *folder = task->stage.folder;
    file_write(arena, path_join(arena, folder, "plan"), job->plan);
    EACH (file, job->frames)
        file_write(arena, path_join(arena, folder, file->name), file->content);
    struct strings argv = {0}, folders = search_folders(build, job);
    PUSH(arena, argv, path_absolute(arena, path_join(arena, shop->folder, task->program)));
    PUSH(arena, argv, task->name);
    EACH (searched, folders)
        PUSH(arena, argv, *searched);
    PUSH(arena, argv, NULL);
    struct process process = workshop_process(shop, argv.items, folder, "running the test benches");
    process.seconds_allowed =
        WALL_TIME_FACTOR * (int)((const struct plan *)job->plan.data)->seconds;
    return process;
}

/* What a run reported before it was cut off still holds. */
static void take_report(const struct workshop *shop, struct task *task,
                        struct process_result result)
{
    struct arena *arena = shop->arena;
    struct bytes report = {""};
    file_try_read(arena, path_join(arena, task->stage.folder, "report"), &report);
    struct text text = {.arena = arena};
    const char *whole = stage_restore_paths(&task->stage, arena, report.data ? report.data : "");
    const char *end = strrchr(whole, '\n');
    text_add_bytes(&text, whole, end ? (size_t)(end + 1 - whole) : 0);
    bool is_out_of_time = result.signal == SIGXCPU || result.is_late;
    if (result.signal || result.status)
        text_addf(&text, "%d 0 0 0\n", is_out_of_time ? FACT_OUT_OF_TIME : FACT_CRASHED);
    task->job->report = bytes_of(&text);
    task->is_settled = result.signal == SIGXCPU || (!result.signal && !result.status);
}

static void run_tasks(const struct workshop *shop, const struct rtl_build *build,
                      struct tasks tasks)
{
    LIST(struct process) processes = {0};
    struct tasks running = {0};
    EACH (task, tasks) {
        if (!task_is_open(*task))
            continue;
        PUSH(shop->arena, processes, run_of(shop, build, *task));
        PUSH(shop->arena, running, *task);
    }
    struct process_result *results = NEW_ARRAY(shop->arena, struct process_result, running.count);
    process_run_all(shop->arena, processes.items, running.count, results);
    for (size_t i = 0; i < running.count; i++)
        take_report(shop, running.items[i], results[i]);
}

/* Comments have the lines of the source, which move with any edit above them. */
static const char *digest_of_code(struct arena *arena, struct bytes code)
{
    struct text kept = {.arena = arena};
    for (const char *line = code.data; *line;) {
        size_t size = strcspn(line, "\n");
        size += line[size] == '\n';
        if (!str_after(line + strspn(line, " "), "//"))
            text_add_bytes(&kept, line, size);
        line += size;
    }
    return cache_digest(arena, bytes_of(&kept));
}

static void build_and_run(struct rtl_build *build, struct tasks tasks)
{
    struct arena *arena = build->arena;
    struct workshop shop = {arena, build->verilator, folder_begin_temporary(arena)};
    struct bytes *code = verilate_tasks(&shop, build, tasks);
    for (size_t i = 0; i < tasks.count; i++) {
        struct task *task = tasks.items[i];
        const char *entry =
            code[i].data ? entry_for(build, task, digest_of_code(arena, code[i])) : NULL;
        if (load(build, task->job, entry))
            task->is_settled = true;
        else
            task->entries[1] = entry;
    }
    compile_tasks(&shop, tasks);
    run_tasks(&shop, build, tasks);
    EACH (task, tasks)
        store(build, *task);
    guard_release(arena->guard);
}

void bench_run(struct rtl_build *build, struct bench_job *const *jobs, size_t count)
{
    struct arena *arena = build->arena;
    struct map by_name = {.arena = arena};
    const struct task **first = NEW_ARRAY(arena, const struct task *, count);
    struct tasks open = {0};
    for (size_t i = 0; i < count; i++) {
        struct task *task = task_for(arena, jobs[i]);
        first[i] = map_add(&by_name, task->name, task);
        if (first[i])
            continue;
        task->entries[0] = entry_for(build, task, jobs[i]->sources_digest);
        if (!load(build, jobs[i], task->entries[0]))
            PUSH(arena, open, task);
    }
    if (open.count)
        build_and_run(build, open);
    for (size_t i = 0; i < count; i++)
        if (first[i])
            *jobs[i] = *first[i]->job;
}

void bench_trace(struct rtl_build *build, struct bench_job *job, const char *path)
{
    struct arena *arena = build->arena;
    struct workshop shop = {arena, build->verilator, folder_begin_temporary(arena), true};
    struct task *task = task_for(arena, job);
    struct tasks tasks = {&task, 1};
    verilate_tasks(&shop, build, tasks);
    compile_tasks(&shop, tasks);
    run_tasks(&shop, build, tasks);
    struct bytes waveform;
    if (file_try_read(arena, path_join(arena, task->stage.folder, "waveform"), &waveform) != 0)
        guard_fail(arena->guard, "%s: there is no waveform, since the design %s", path,
                   job->refusal ? job->refusal : "did not run to its end");
    file_replace(arena, path, waveform);
    guard_release(arena->guard);
}
