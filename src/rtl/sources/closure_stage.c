/* A closure's files as the copies that Verilator is given. */
#include "rtl/sources/closure.h"

#include "base/file.h"

static const char *staged_name(struct rtl_library *library, struct rtl_file *file)
{
    if (!file->staged_name) {
        file->staged_name = str_format(library->arena, "f%zu.sv", library->by_staged_name.count);
        map_add(&library->by_staged_name, file->staged_name, file);
    }
    return file->staged_name;
}

/* The text, with each include pointed at the copy of its file. A guard makes it count only once. */
static struct bytes staged_text(struct rtl_library *library, struct rtl_file *file, bool is_guarded)
{
    struct text text = {.arena = library->arena};
    const char *name = staged_name(library, file);
    const char *guard = str_format(library->arena, "HWGATE_%.*s", (int)strcspn(name, "."), name);
    size_t done = str_after(file->text.data, "\uFEFF") ? strlen("\uFEFF") : 0;
    if (is_guarded)
        text_addf(&text, "`ifndef %s ", guard);
    if (file->system_verilog_error)
        text_add(&text, "`begin_keywords \"1364-2005\" ");
    EACH (include, file->includes) {
        if (!include->file)
            continue;
        text_add_bytes(&text, file->text.data + done, include->offset - done);
        text_addf(&text, "\"%s\"", staged_name(library, include->file));
        done = include->offset + include->size;
    }
    if (done == 0 && text.size == 0)
        return file->text;
    text_add_bytes(&text, file->text.data + done, file->text.size - done);
    if (file->system_verilog_error)
        text_add(&text, "\n`end_keywords\n");
    if (is_guarded)
        text_addf(&text, "\n`define %s\n`endif\n", guard);
    return (struct bytes){text_string(&text), text.size};
}

static bool includes(const struct rtl_file *file, const struct rtl_file *header)
{
    EACH (include, file->includes)
        if (include->file == header && file != header)
            return true;
    return false;
}

static bool is_included(const struct closure *closure, const struct rtl_file *file)
{
    EACH (other, closure->files)
        if (includes(*other, file))
            return true;
    return false;
}

/* Whether another file counts on a module or package of this one being there without including it.
 */
static bool is_taken_for_granted(const struct closure *closure, const struct rtl_file *file)
{
    EACH (other, closure->files)
        if (*other != file && !includes(*other, file))
            EACH (use, (*other)->uses)
                if (use->kind != UNIT_MACRO && rtl_file_provides(file, *use))
                    return true;
    return false;
}

static void open_folders_for(struct rtl_library *library, const struct rtl_file *file,
                             struct design *design)
{
    if (design->open_folders.count == 0) {
        EACH (folder, library->include_folders) {
            PUSH(library->arena, design->open_folders, *folder);
            rtl_library_note_open_folder(library, *folder);
        }
        EACH (folder, library->roots)
            PUSH(library->arena, design->open_folders, *folder);
        PUSH(library->arena, design->open_folders, ".");
    }
    const char *own_folder = path_folder(library->arena, file->path);
    PUSH(library->arena, design->open_folders, own_folder);
    rtl_library_note_open_folder(library, own_folder);
}

void closure_stage(struct rtl_library *library, const struct closure *closure,
                   struct design *design)
{
    struct arena *arena = library->arena;
    struct map codes = {.arena = arena};
    EACH (entry, closure->files) {
        struct rtl_file *file = *entry;
        bool is_header = is_included(closure, file);
        bool is_both = is_header && is_taken_for_granted(closure, file);
        PUSH(arena, design->files,
             (struct staged_file){staged_name(library, file), staged_text(library, file, is_both),
                                  is_header && !is_both});
        if (file->has_computed_include)
            open_folders_for(library, file, design);
        EACH (code, file->lint_codes)
            if (!map_add(&codes, *code, file))
                PUSH(arena, design->options, str_format(arena, "-Wfuture-%s", *code));
    }
}
