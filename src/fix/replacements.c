#include "fix/replacements.h"

#include "diag/result.h"
#include "fix/placing.h"
#include "ir/graph.h"

/* Each fix may have to look at every alias of the file. */
enum {
    MOST_SPANS_VISITED = 50000000
};

struct splices replacements_for(struct replacer *replacer, const hwgate_result *result,
                                const struct hwgate_finding *finding, const char **file)
{
    struct arena *arena = replacer->arena;
    const struct edits *edits =
        &result->findings.originals[finding - result->findings.items]->edits;
    struct splices none = {0}, splices = {0};
    struct changes changes = {0};
    if (!edits->count || !result->graph || replacer->spans_visited > MOST_SPANS_VISITED)
        return none;
    uint16_t number = edits->items->loc.file;
    const struct source *source = sources_file(&result->sources, number);
    if (!source->text.size || (!number && !result->graph->model->is_native))
        return none;
    if (source != replacer->source)
        replacer->document = document_read(arena, source->name, source->text);
    replacer->source = source;
    replacer->spans_visited += replacer->document->spans.count;

    EACH (edit, *edits) {
        struct edit own = *edit;
        struct placed_edit placed;
        /* A folding file has the value at its place, or not at all. */
        if (number)
            own.kind = EDIT_TEXT;
        if (edit->loc.file != number ||
            !place_edit(arena, replacer->document, false, &own, &changes, &splices, &placed))
            return none;
    }
    patch_changes(arena, replacer->document, changes, &splices);
    splices_settle(&splices);
    *file = source->name;
    return splices;
}
