#include "sim/run.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/process.h"
#include "rtl/sources/stubs.h"
#include "rtl/verilator/cache.h"
#include "rtl/verilator/messages.h"

#define PROGRAM "Vtop"

/* One cycle of reset, and then as many as anything is busy for. */
static const char driver[] =
    "#include <fstream>\n"
    "#include <vector>\n"
    "#include \"Vtop.h\"\n"
    "#include \"Vtop__Dpi.h\"\n"
    "static std::vector<long long> figures;\n"
    "long long figure_at(int place) { return figures[place]; }\n"
    "int main() {\n"
    "  std::ifstream file(\"figures\");\n"
    "  for (long long figure; file >> figure;) figures.push_back(figure);\n"
    "  Vtop top;\n"
    "  long long cycles = -1;\n"
    "  for (top.rst = 1;; cycles++, top.rst = 0) {\n"
    "    top.clk = 0;\n"
    "    top.eval();\n"
    "    if (!top.rst && !top.busy) break;\n"
    "    top.clk = 1;\n"
    "    top.eval();\n"
    "  }\n"
    "  top.final();\n"
    "  printf(\"cycles %lld\\n\", cycles);\n"
    "}\n";

static const char *const stub_files[] = {"sim/hwgate_sim_pkg.sv", "sim/hwgate_sim_block.sv",
                                         "sim/hwgate_sim_fifo.sv", "sim/hwgate_sim_source.sv",
                                         "sim/hwgate_sim_sink.sv"};
static const char *const fixed_options[] = {
    "--cc",   "--exe", "--no-timing",    "-Wno-fatal", "-Wno-lint",    "-Wno-style",
    "--Mdir", ".",     "--output-split", "0",          "--top-module", "top"};

/* Verilator's own library takes longer to compile than most designs, and is the same for all. */
static const char *const runtime_objects[] = {"verilated.o", "verilated_dpi.o",
                                              "verilated_threads.o"};

struct build {
    struct verilator *verilator;
    struct arena *arena;
    const char *folder;
};

static struct bytes run_tool(const struct build *b, const char *task, const char *const *argv)
{
    struct process_result result =
        verilator_run_program(b->verilator, b->arena, argv, b->folder, task);
    if (result.signal)
        guard_fail(b->arena->guard, "%s (%s) was killed by signal %d", task, argv[0],
                   result.signal);
    if (result.status) {
        const char *error = strstr(result.output.data, "error:"); /* as compilers write it */
        struct bytes told = error ? (struct bytes){error, strlen(error)} : result.output;
        guard_fail(b->arena->guard, "%s (%s) failed with status %d: %s", task, argv[0],
                   result.status, output_complaint(b->arena, told));
    }
    return result.output;
}

struct sim_file {
    const char *name;
    struct bytes text;
};

struct sim_design {
    const char *top;
    LIST(struct sim_file) files;
    const char *optimisation;
};

static const char *entry_for(const struct build *b, const struct sim_design *design)
{
    struct text key = {.arena = b->arena};
    text_addf(&key, "%s %s", design->top, design->optimisation ? design->optimisation : "");
    for (size_t i = 0; i < COUNT_OF(fixed_options); i++)
        text_addf(&key, " %s", fixed_options[i]);
    EACH (file, design->files)
        text_addf(&key, " %s %s", file->name, cache_digest(b->arena, file->text));
    return cache_entry(b->verilator, b->arena, (struct bytes){key.data, key.size});
}

static bool restore(const struct build *b, const struct sim_design *design, const char *name)
{
    const char *entry = entry_for(b, design);
    struct bytes content;
    if (!entry || !cache_load(b->arena, entry, &content))
        return false;
    file_write(b->arena, path_join(b->arena, b->folder, name), content);
    return true;
}

static void keep(const struct build *b, const struct sim_design *design, const char *name)
{
    const char *entry = entry_for(b, design);
    struct bytes content;
    if (entry && file_try_read(b->arena, path_join(b->arena, b->folder, name), &content) == 0)
        cache_store(b->arena, entry, content);
}

/* A Verilator from conda names a compiler that lies beside it, whether or not that is on PATH. */
static const char *search_path(const struct build *b)
{
    char real[PATH_MAX];
    const char *program = realpath(b->verilator->path, real) ? real : b->verilator->path;
    const char *path = getenv("PATH");
    struct text setting = {.arena = b->arena};
    for (const char *at = str_format(b->arena, "PATH=%s:%s", path ? path : "/usr/bin:/bin",
                                     path_folder(b->arena, program));
         *at; at++)
        text_add_bytes(&setting, *at == '$' ? "$$" : at, *at == '$' ? 2 : 1);
    return text_string(&setting);
}

static void compile(const struct build *b, const char *optimisation)
{
    const char *make = process_locate(b->arena, "make");
    if (!make)
        guard_fail(b->arena->guard, "the simulation needs make and a C++ compiler; make was not "
                                    "found on PATH");
    bool is_restored[COUNT_OF(runtime_objects)];
    for (size_t i = 0; i < COUNT_OF(runtime_objects); i++)
        is_restored[i] = restore(b, &(struct sim_design){runtime_objects[i]}, runtime_objects[i]);
    /* A compiler that is killed leaves its temporary files, so they go in this folder too. */
    run_tool(b, "compiling the simulation",
             (const char *[]){make, "-s", "-j2", "-f", "Vtop.mk", search_path(b), optimisation,
                              "OPT_SLOW=-O0", "OPT_GLOBAL=-O0", "VM_PARALLEL_BUILDS=0",
                              "USER_LDFLAGS=-s", "TMPDIR=.", "CURDIR=.", NULL});
    for (size_t i = 0; i < COUNT_OF(runtime_objects); i++)
        if (!is_restored[i])
            keep(b, &(struct sim_design){runtime_objects[i]}, runtime_objects[i]);
}

static void build_program(const struct build *b, const struct sim_design *design)
{
    LIST(const char *) argv = {0};
    PUSH(b->arena, argv, b->verilator->path);
    for (size_t i = 0; i < COUNT_OF(fixed_options); i++)
        PUSH(b->arena, argv, fixed_options[i]);
    EACH (file, design->files) {
        file_write(b->arena, path_join(b->arena, b->folder, file->name), file->text);
        PUSH(b->arena, argv, file->name);
    }
    PUSH(b->arena, argv, NULL);
    run_tool(b, "Verilator", argv.items);
    compile(b, design->optimisation);
    keep(b, design, PROGRAM);
}

static struct sim_design design_of(struct arena *arena, const struct sim_job *job)
{
    struct sim_design design = {PROGRAM};
    for (size_t i = 0; i < COUNT_OF(stub_files); i++)
        PUSH(arena, design.files,
             (struct sim_file){path_name(stub_files[i]),
                               embedded_find(embedded_stubs, stub_files[i])->text});
    PUSH(arena, design.files, (struct sim_file){"top.sv", job->top});
    PUSH(arena, design.files, (struct sim_file){"main.cpp", {driver, sizeof driver - 1}});
    design.optimisation = job->is_long ? "OPT_FAST=-O1" : "OPT_FAST=-O0";
    return design;
}

struct bytes sim_run(struct verilator *verilator, const struct sim_job *job)
{
    struct arena *arena = verilator->arena;
    verilator_find(verilator, "");
    struct build b = {verilator, arena, folder_begin_temporary(arena)};
    struct sim_design design = design_of(arena, job);
    const char *program = path_join(arena, b.folder, PROGRAM);
    if (restore(&b, &design, PROGRAM))
        chmod(program, S_IRWXU);
    else
        build_program(&b, &design);
    file_write(arena, path_join(arena, b.folder, "figures"), job->figures);
    struct bytes output = run_tool(&b, "the simulation", (const char *[]){program, NULL});
    guard_release(arena->guard);
    return output;
}
