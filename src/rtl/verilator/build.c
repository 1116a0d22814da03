#include "rtl/verilator/build.h"

#include "base/file.h"
#include "rtl/sources/selection.h"

#define STUB_HEADER "stub.svh"

struct rtl_build *rtl_build_new(struct verilator *verilator, struct rtl_sources *sources,
                                struct inputs *inputs)
{
    struct map empty = {.arena = verilator->arena};
    struct rtl_build *build = NEW(verilator->arena, struct rtl_build);
    *build = (struct rtl_build){
        .arena = verilator->arena,
        .verilator = verilator,
        .sources = sources,
        .inputs = inputs,
        .repairs = {.boxes = {empty}, .left_out = empty, .preludes = empty, .verilog_2005 = empty},
        .files_read_by_path = empty,
        .shown = empty};
    inputs_add_all(inputs, &sources->inputs);
    return build;
}

/* Older releases of Verilator stop at a lint code that they do not know. */
static void allow_lint_codes(struct arena *arena, struct rtl_files files, struct strings *options)
{
    struct map codes = {.arena = arena};
    EACH (file, files) {
        for (const char *at = (*file)->text.data; (at = strstr(at, "lint_o"));) {
            at += strcspn(at, " \t");
            at += strspn(at, " \t");
            size_t size = strspn(at, "ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_");
            if (size && !map_add(&codes, str_copy(arena, at, size), at))
                PUSH(arena, *options, str_format(arena, "-Wfuture-%.*s", (int)size, at));
        }
    }
}

static void add_text(struct rtl_build *build, struct design *design, const char *name,
                     struct bytes text)
{
    if (text.size)
        PUSH(build->arena, design->files,
             (struct design_file){rtl_file_in_memory(build->arena, name, text)});
}

/* For a file that Verilator finds itself, and must not read as it is. */
static void add_mended_copy(struct rtl_build *build, struct design *design, struct rtl_file *file)
{
    struct strings names = {0};
    search_path_names_of(build->arena, &design->search, file->path, &names);
    if (names.count && !strstr(names.items[0], ".."))
        PUSH(build->arena, design->files, (struct design_file){file, names.items[0]});
}

struct design rtl_build_design(struct rtl_build *build, const struct rtl_target *target)
{
    struct arena *arena = build->arena;
    struct rtl_sources *sources = build->sources;
    static const struct map no_choices;
    struct selection selection =
        rtl_select(arena, sources,
                   &(struct selection_request){
                       target->file, target->chosen ? target->chosen : &no_choices,
                       &build->repairs.left_out, &build->repairs.preludes, build->repairs.extra});
    struct design design = {target->top, .search = selection.search};

    /* Those that it will be given, and those that it has found for itself before. */
    struct rtl_files known = {0};
    struct map given = {.arena = arena};
    bool has_stubs = false;
    EACH (file, selection.files) {
        rtl_file_insist_on_utf8(arena, *file);
        has_stubs |= (*file)->is_stub;
        map_add(&given, (*file)->path, *file);
        PUSH(arena, known, *file);
    }
    EACH (file, build->files_read) {
        if (map_get(&given, (*file)->path))
            continue;
        PUSH(arena, known, *file);
        if ((*file)->is_copied)
            add_mended_copy(build, &design, *file);
    }

    if (!target->is_simulation)
        PUSH(arena, design.options, "-DSYNTHESIS");
    EACH (option, sources->options)
        PUSH(arena, design.options, *option);
    if (target->is_users_top &&
        (!sources->top_module || str_equal(sources->top_module, target->top)))
        EACH (option, sources->top_parameters)
            PUSH(arena, design.options, *option);
    if (selection.needs_relative_includes)
        PUSH(arena, design.options, "--relative-includes");
    allow_lint_codes(arena, known, &design.options);

    /* A box comes first, since Verilator keeps the first definition of a module. */
    black_boxes_scan(&build->repairs.boxes, known);
    add_text(
        build, &design, "<black boxes>",
        black_boxes_modules(&build->repairs.boxes, target->is_users_top && !target->is_simulation));
    add_text(build, &design, "<glbl>", glbl_declaration(arena, known));
    if (has_stubs)
        PUSH(arena, design.files,
             (struct design_file){rtl_sources_stub(sources, STUB_HEADER), STUB_HEADER});
    EACH (file, selection.files)
        PUSH(arena, design.files,
             (struct design_file){*file, NULL,
                                  map_get(&build->repairs.verilog_2005, (*file)->path) != NULL});
    return design;
}

/* Remembers the files that Verilator found for itself. Returns whether one is new, and would have
 * changed what it was given. */
static bool learn_files(struct rtl_build *build, const struct design *design,
                        const struct elaboration *result)
{
    bool matters = false;
    for (size_t i = 0; i < result->files.count - design->files.count; i++) {
        struct rtl_file *file = result->files.items[i];
        bool is_verilators_own = str_after(path_name(file->path), "verilated_std");
        if (is_verilators_own || map_add(&build->files_read_by_path, file->path, file))
            continue;
        rtl_file_insist_on_utf8(build->arena, file);
        PUSH(build->arena, build->files_read, file);
        matters |= file->is_copied || (!result->netlist && (build->repairs.boxes.list.count ||
                                                            strstr(file->text.data, "glbl") ||
                                                            strstr(file->text.data, "lint_o")));
    }
    return matters;
}

/* A box has only inputs of one bit, so what it drives looks undriven, and the rest cut short. */
static void drop_warnings_of_boxes(const struct rtl_build *build, struct messages *warnings)
{
    struct map signals = {.arena = build->arena}, wildcard_files = {.arena = build->arena};
    EACH (box, build->repairs.boxes.list) {
        EACH (statement, (*box)->statements) {
            EACH (signal, statement->signals)
                map_add(&signals, str_format(build->arena, "%s %s", *signal, statement->path), box);
            if (statement->has_wildcard)
                map_add(&wildcard_files, statement->path, box);
        }
    }
    size_t kept = 0;
    EACH (warning, *warnings) {
        const char *file = warning->place.file;
        const char *signal =
            file && build->repairs.boxes.list.count && str_equal(warning->code, "UNDRIVEN")
                ? message_subject(build->arena, warning)
                : NULL;
        if (rtl_build_box_at(build, warning->place))
            continue;
        if (!signal || !(map_get(&wildcard_files, file) ||
                         map_get(&signals, str_format(build->arena, "%s %s", signal, file))))
            warnings->items[kept++] = *warning;
    }
    warnings->count = kept;
}

struct elaboration rtl_elaborate(struct rtl_build *build, const struct rtl_target *target)
{
    for (;;) {
        /* Whether a stream passes through a box shows only in the modules' insides. */
        enum netlist_extent extent =
            build->repairs.boxes.list.count ? NETLIST_WHOLE : target->extent;
        struct design design = rtl_build_design(build, target);
        struct elaboration result =
            verilator_elaborate(build->verilator, build->sources, &design, extent, build->inputs);
        struct repair repair = {build->arena, &build->repairs, build->sources, target->file,
                                target->chosen};
        if (learn_files(build, &design, &result) ||
            (!result.netlist && repair_design(&repair, &result)))
            continue;
        for (size_t i = 0; i < result.errors.count; i++)
            result.errors.items[i] = *repair_cause(&repair, &result.errors.items[i]);
        drop_warnings_of_boxes(build, &result.warnings);
        return result;
    }
}

const struct black_box *rtl_build_box(const struct rtl_build *build, const char *module)
{
    return map_get(&build->repairs.boxes.by_module, module);
}

const struct black_box *rtl_build_box_at(const struct rtl_build *build, struct rtl_place place)
{
    EACH (box, build->repairs.boxes.list)
        if (black_box_statement_at(*box, place.file, place.line))
            return *box;
    return NULL;
}

const struct message *rtl_build_fault(const struct rtl_build *build, const char *module,
                                      const struct rtl_file *file)
{
    const struct black_box *box = rtl_build_box(build, module);
    if (box && box->fault)
        return box->fault;
    return file ? map_get(&build->repairs.left_out, file->path) : NULL;
}

const struct rtl_file *rtl_build_file(const struct rtl_build *build, struct rtl_place place)
{
    const struct rtl_file *file = place.file ? map_get(&build->sources->by_path, place.file) : NULL;
    return file && !file->is_stub ? file : NULL;
}

struct loc rtl_file_loc(struct rtl_build *build, struct sources *shown, const struct rtl_file *file,
                        uint32_t line, uint32_t column)
{
    struct map_entry *entry = map_entry(&build->shown, file->path, strlen(file->path));
    if (!entry->mark)
        entry->mark =
            sources_add(shown, str_format(shown->arena, "%s", file->path),
                        (struct bytes){str_copy(shown->arena, file->text.data, file->text.size),
                                       file->text.size});
    return (struct loc){line, column ? column : 1, 1, (uint16_t)entry->mark};
}
