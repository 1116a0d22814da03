/* Where an edit goes in a native graph's file, or in a folding file. */
#ifndef HWGATE_FIX_PLACING_H
#define HWGATE_FIX_PLACING_H

#include "diag/finding.h"
#include "fix/patch.h"

struct placed_edit {
    const struct span *old; /* the value that it replaces, or NULL */
    struct loc loc;         /* of that value, or else of what gains the key */
    bool is_idle;           /* the file says so already */
};

/* Adds the edit's changes, or for a text edit its splice. Returns false if the file has no place
 * for it. In a folding file, the name of the edit's node must be the key of its entry. */
bool place_edit(struct arena *arena, struct document *document, bool is_folding,
                const struct edit *edit, struct changes *changes, struct splices *splices,
                struct placed_edit *placed);

#endif
