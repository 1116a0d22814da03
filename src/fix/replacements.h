/* A finding's edits as replacements in the text of a file, for an editor to apply. */
#ifndef HWGATE_FIX_REPLACEMENTS_H
#define HWGATE_FIX_REPLACEMENTS_H

#include "fix/patch.h"
#include "hwgate/hwgate.h"

/* Keeps the file that was last parsed. Start one as {.arena = arena}. */
struct replacer {
    struct arena *arena;
    const struct source *source;
    struct document *document;
    size_t spans_visited;
};

/* None if the finding has no edits, if they are not all in one text file, or once a limit on the
 * work is spent. Otherwise *file is that file's name. */
struct splices replacements_for(struct replacer *replacer, const hwgate_result *result,
                                const struct hwgate_finding *finding, const char **file);

#endif
