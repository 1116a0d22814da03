#include "dialects/finn/generated/generated.h"

#include "base/file.h"
#include "dialects/finn/generated/code.h"

enum {
    RANDOM_LETTERS = 8 /* at the end of a folder's name */
};

const char *stitched_project(const struct model *model)
{
    const struct setting *project = settings_find(&model->metadata, "vivado_stitch_proj");
    return project ? project->value.text : NULL;
}

/* FINN may name a node again after it has generated it, and its files keep the old name. */
static const char *stem_of(const struct code *code)
{
    const char *name = str_after(folder_name(code->arena, code->folder), "code_gen_ipgen_");
    size_t size = name ? strlen(name) : 0;
    return size > RANDOM_LETTERS + 1 ? str_copy(code->arena, name, size - RANDOM_LETTERS - 1)
                                     : code->node->name.text;
}

static bool is_folder(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

/* Returns false after listing the node. */
static bool find_folder(struct code *code, const char *moved_to)
{
    const struct node *node = code->node;
    const char *named = layer_word(node, "code_gen_dir_ipgen", "");
    if (!*named) {
        code_unchecked(code, "the model names no folder of generated code");
        return false;
    }
    code->folder =
        moved_to ? path_join(code->arena, moved_to, folder_name(code->arena, named)) : named;
    if (is_folder(code->folder))
        return true;
    inputs_note_absent(code->inputs, code->folder);
    code_unchecked(
        code, moved_to ? str_format(code->arena, "its code_gen_dir_ipgen is not in %s", moved_to)
                       : "its code_gen_dir_ipgen does not exist; --generated finds a moved build");
    return false;
}

static void check_node(struct code *code, const char *moved_to)
{
    const struct node *node = code->node;
    enum layer_form form = layer_form(node);
    if (!find_folder(code, moved_to))
        return;
    code->stem = stem_of(code);
    if ((form != FORM_HLS && form != FORM_RTL) || node->incomplete) {
        code_unchecked(code, "hwgate reads only the code of complete _hls and _rtl layers");
        return;
    }
    if (form == FORM_RTL)
        check_wrappers(code);
    else
        check_hls_sources(code);
    if (!code->is_compared)
        return;
    check_streamer(code);
    check_memories(code);
}

size_t finn_check_generated(const struct run *run, const struct model *model, const char *moved_to,
                            struct inputs *inputs)
{
    if (moved_to && !is_folder(moved_to))
        guard_fail(run->arena->guard, "%s: is not a folder", moved_to);
    struct arena scratch;
    arena_begin_scratch(&scratch, run->arena->guard);
    size_t compared = 0;
    bool has_found = false;
    EACH (graph, model->graphs) {
        EACH_NODE (node, *graph) {
            if (!node->hardware.is_generated)
                continue;
            struct code code = {&scratch, run->findings, run->doubts, inputs, *graph, node};
            check_node(&code, moved_to);
            compared += code.is_compared;
            has_found |= code.stem != NULL;
            arena_reset(&scratch);
        }
    }
    guard_release(run->arena->guard);
    run->findings->checks_run |= CHECK_BIT(CHECK_GENERATED);
    if (model->is_stitched)
        has_found |= check_stitching(run, model->graphs.items[0], moved_to, inputs);
    if (moved_to && !has_found)
        finding_help(
            unchecked_misleads(UNCHECKED(run, CHECK_GENERATED, NULL, (struct loc){0},
                                         "%s has none of the code that the model names", moved_to)),
            "name the folder that holds the code_gen_ipgen_* folders, and check a model "
            "from step_hw_codegen or later");
    return compared;
}
