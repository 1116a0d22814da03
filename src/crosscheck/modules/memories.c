#include "crosscheck/modules/memories.h"

#include "rtl/netlist/values.h"
#include "rtl/sources/memory_file.h"

/* The file's true name, or NULL if the netlist has mangled it past telling. */
static const char *true_name(struct arena *arena, const struct node *node, const char *shown)
{
    if (shown && node) {
        EACH_PARAMETER (parameter, node)
            if (parameter->value.kind == VALUE_STRING &&
                netlist_shows_string(arena, shown, parameter->value.text))
                return parameter->value.text;
    }
    for (const char *at = shown; at && *at; at++)
        if ((unsigned char)*at < ' ' || str_after(at, "\\#"))
            return NULL;
    return shown;
}

static void check_load(struct comparison *c, const struct node *node, struct loc loc,
                       const struct memory_load *load, const char *name)
{
    const char *reader = node ? str_format(c->arena, "'%s'", node->label) : "the top level";
    const struct memory_file *file =
        name && *name
            ? memory_file_find(c->build->sources, name, load->place.file, c->build->inputs)
            : NULL;
    bool is_short = file && load->words != UNKNOWN && file->words < load->words;
    struct finding *finding;
    if (file && !is_short)
        return;
    if (!name || !load->is_certain) {
        c->build->inputs->is_incomplete |= !name;
        UNCHECKED(c, CHECK_RTL, node, loc, "the parameters do not tell %s at %s:%u",
                  name ? "whether a memory file is read" : "which memory file is read",
                  load->place.file ? load->place.file : "?", load->place.line);
        return;
    }
    if (!*name) {
        finding = REPORT(c, RULE_RTL_SHORT_MEMORY_FILE, node, loc,
                         "%s loads a memory from a file with an empty name", reader);
        finding_help(finding, "name the file, or load the memory only if there is a name");
    } else if (!file) {
        finding = REPORT(c, RULE_RTL_MISSING_MEMORY_FILE, node, loc,
                         "%s loads a memory from '%s', which was not found", reader, name);
        finding_help(finding,
                     "generate the file first, add its folder with --rtl, or correct the name");
        /* A flow writes its own library's tables when it emits, which is after the check. */
        if (node && node->hardware.stub)
            finding->severity = SEVERITY_WARNING;
    } else {
        finding = REPORT(c, RULE_RTL_SHORT_MEMORY_FILE, node, loc,
                         "%s loads a memory of %" PRId64 " word%s from '%s', which has %" PRId64,
                         reader, load->words, plural(load->words), file->path, file->words);
        finding_help(finding, "pad the file, or give the first and the last address to load");
    }
    note_rtl(c, finding, load->place, "it is read here");
}

void check_memory_files(struct comparison *c, const struct node *node, struct loc loc,
                        const struct initial_effects *effects)
{
    struct map seen = {.arena = c->arena};
    EACH (load, effects->loads) {
        const char *name = true_name(c->arena, node, load->file);
        const char *key = str_format(c->arena, "%d %" PRId64 " %s", load->is_certain, load->words,
                                     name ? name : "?");
        if (!map_add(&seen, key, load))
            check_load(c, node, loc, load, name);
    }
}
