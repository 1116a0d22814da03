/* From C++ to programs. Most of a small model's compile time goes to Verilator's headers, so the
 * models share as few translation units as there are processors. */
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "rtl/verilator/cache.h"
#include "sim/bench/workshop.h"

/* They take longer to compile than most designs, and are the same for all. */
static const char *const shared_objects[] = {"runtime.o", "bench.o"};

static const char *in_folder(const struct workshop *shop, const char *name)
{
    return path_join(shop->arena, shop->folder, name);
}

static const char *entry_of_object(const struct workshop *shop, const char *name)
{
    const char *key =
        str_format(shop->arena, "%s %d %s", name, shop->is_traced, testbench_digest(shop->arena));
    return cache_entry(shop->verilator, shop->arena, (struct bytes){key, strlen(key)});
}

/* A Verilator from conda names a compiler that lies beside it, whether or not that is on PATH. */
static const char *search_path(const struct workshop *shop)
{
    char real[PATH_MAX];
    const char *program = realpath(shop->verilator->path, real) ? real : shop->verilator->path;
    const char *path = getenv("PATH");
    struct text setting = {.arena = shop->arena};
    for (const char *at = str_format(shop->arena, "PATH=%s:%s", path ? path : "/usr/bin:/bin",
                                     path_folder(shop->arena, program));
         *at; at++)
        text_add_bytes(&setting, *at == '$' ? "$$" : at, *at == '$' ? 2 : 1);
    return text_string(&setting);
}

/* Returns the name of the program that make is to build from it. */
static const char *write_unit(const struct workshop *shop, struct tasks tasks, size_t number)
{
    struct arena *arena = shop->arena;
    const char *stem =
        str_format(arena, "%s%zu", tasks.items[0]->job->is_long ? "optimised" : "quick", number);
    const char *program = str_format(arena, "%s.program", stem);
    struct text unit = {.arena = arena}, cases = {.arena = arena};
    text_add(&unit, "#include \"verilated_model.hpp\"\n");
    EACH (each, tasks) {
        const char *name = (*each)->name;
        EACH (file, (*each)->cpp_files)
            text_addf(&unit, "#include \"%s/%s\"\n", name, *file);
        text_addf(&cases, "  if (!strcmp(job, \"%s\")) return new VerilatedTop<%s>(trace);\n", name,
                  name);
        (*each)->program = program;
    }
    text_addf(&unit,
              "model *model_create(const char *job, const char *trace) {\n%s  return nullptr;\n}\n",
              cases.data);
    file_write(arena, in_folder(shop, str_format(arena, "%s.cpp", stem)),
               (struct bytes){unit.data, unit.size});
    return program;
}

/* A compiler that is killed leaves its temporary files, so they go in this folder too. Verilator's
 * makefile refuses a folder with a space in its path, though no command here names the folder. */
static struct process_result make_programs(const struct workshop *shop, const char *make,
                                           struct strings programs)
{
    struct arena *arena = shop->arena;
    const char *fixed[] = {make,
                           "-s",
                           "-k",
                           str_format(arena, "-j%zu", processor_count()),
                           "-f",
                           "build.mk",
                           search_path(shop),
                           "TMPDIR=.",
                           "CURDIR=.",
                           "VPATH="};
    struct strings argv = {0};
    for (size_t i = 0; i < COUNT_OF(fixed); i++)
        PUSH(arena, argv, fixed[i]);
    EACH (program, programs)
        PUSH(arena, argv, *program);
    PUSH(arena, argv, NULL);
    struct process process =
        workshop_process(shop, argv.items, shop->folder, "compiling the test benches");
    struct process_result result;
    process_run_all(arena, &process, 1, &result);
    return result;
}

static struct strings write_shared_units(const struct workshop *shop, struct tasks tasks)
{
    size_t count = processor_count(), next = 0;
    struct tasks *quick = NEW_ARRAY(shop->arena, struct tasks, count);
    struct strings programs = {0};
    EACH (task, tasks) {
        if ((*task)->job->is_long) {
            const char *program = write_unit(shop, (struct tasks){task, 1}, programs.count);
            PUSH(shop->arena, programs, program);
        } else {
            PUSH(shop->arena, quick[next], *task);
            next = (next + 1) % count;
        }
    }
    for (size_t i = 0; i < count && quick[i].count; i++)
        PUSH(shop->arena, programs, write_unit(shop, quick[i], i));
    return programs;
}

static struct tasks unbuilt(const struct workshop *shop, struct tasks tasks)
{
    struct tasks left = {0};
    EACH (task, tasks)
        if (task_is_open(*task) &&
            (!(*task)->program || !file_is_regular(in_folder(shop, (*task)->program))))
            PUSH(shop->arena, left, *task);
    return left;
}

static void refuse(const struct workshop *shop, struct task *task, struct process_result result)
{
    struct arena *arena = shop->arena;
    const char *own = strstr(result.output.data, str_format(arena, "\n%s/", task->name));
    const char *error =
        strstr(own ? own : result.output.data, "error:"); /* as compilers write it */
    struct bytes told = error ? (struct bytes){error, strlen(error)} : result.output;
    task->is_settled = own && error && !strstr(result.output.data, "fatal error");
    task->job->refusal =
        result.is_late
            ? "took too long to compile"
            : str_format(arena, "cannot be compiled%s: %s",
                         task->is_settled ? verilator_upgrade_advice(shop->verilator) : "",
                         output_complaint(arena, told));
}

void compile_tasks(const struct workshop *shop, struct tasks tasks)
{
    struct arena *arena = shop->arena;
    const char *make = process_locate(arena, "make");
    tasks = unbuilt(shop, tasks);
    if (!make)
        EACH (task, tasks)
            (*task)->job->refusal = "cannot be built without make and a C++ compiler on PATH";
    if (!make || !tasks.count)
        return;

    struct bytes object;
    bool is_restored[COUNT_OF(shared_objects)];
    for (size_t i = 0; i < COUNT_OF(shared_objects); i++) {
        is_restored[i] = cache_load(arena, entry_of_object(shop, shared_objects[i]), &object);
        if (is_restored[i])
            file_write(arena, in_folder(shop, shared_objects[i]), object);
    }
    struct process_result result = make_programs(shop, make, write_shared_units(shop, tasks));

    /* One bad model must not stop its neighbours, nor objects from another compiler stop all. */
    struct tasks left = unbuilt(shop, tasks);
    if (left.count && !result.is_late) {
        struct strings programs = {0};
        for (size_t i = 0; i < COUNT_OF(shared_objects) && !strstr(result.output.data, ".cpp:");
             i++)
            is_restored[i] = is_restored[i] && unlink(in_folder(shop, shared_objects[i])) != 0;
        for (size_t i = 0; i < left.count; i++)
            PUSH(arena, programs,
                 write_unit(shop, (struct tasks){&left.items[i], 1},
                            tasks.count + processor_count() + i));
        result = make_programs(shop, make, programs);
    }
    left = unbuilt(shop, tasks);
    EACH (task, left)
        refuse(shop, *task, result);
    for (size_t i = 0; i < COUNT_OF(shared_objects) && left.count < tasks.count; i++)
        if (!is_restored[i])
            cache_store(arena, entry_of_object(shop, shared_objects[i]),
                        file_read(arena, in_folder(shop, shared_objects[i])));
}
