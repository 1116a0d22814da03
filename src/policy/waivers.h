/* Findings that a project has accepted. They are known by rule and node, never by line. */
#ifndef HWGATE_POLICY_WAIVERS_H
#define HWGATE_POLICY_WAIVERS_H

#include "base/map.h"
#include "diag/rule.h"
#include "diag/source.h"
#include "hwgate/hwgate.h"

enum {
    WAIVERS_VERSION = 1
};

/* Names and messages are held as they are printed, since YAML cannot spell every name. */
struct waiver {
    enum rule rule;
    LIST(const char *) nodes; /* the finding names all of them; if none, it may name none */
    const char *message;      /* the finding's, or NULL for any */
    const char *graph;        /* the end of its path, or NULL for any */

    const struct source *file;
    struct loc loc;
    size_t index;
    struct waiver *next; /* under the same key */
};

/* Zeroed, it is empty. */
struct waivers {
    LIST(struct waiver *) list;
    struct map by_key; /* the message, or else the first node */
};

/* Where a file keeps its list, for adding to it. */
struct waivers_layout {
    const struct source *file;
    struct loc key, list; /* line 0 if absent */
    size_t count;
    uint32_t version_line;
};

/* waivers_read.c. Fails, with the place and the cause, unless all of the file is sound. */
struct waivers_layout waivers_parse(struct waivers *waivers, struct arena *arena, const char *path,
                                    struct bytes content);

/* waivers.c */

void waivers_add(struct waivers *waivers, struct arena *arena, struct waiver waiver);

/* A graph's path in the form that waivers are held against. */
const char *waivers_graph_path(struct arena *arena, const char *path);
bool waiver_is_for_graph(const struct waiver *waiver, const char *graph_path);

/* Looks at the finding's rule, message and nodes only. Sets has_matched, unless it is NULL, at the
 * index of each waiver that matches. */
bool waivers_match(const struct waivers *waivers, struct arena *arena, const char *graph_path,
                   const struct hwgate_finding *finding, bool *has_matched);

/* waivers_write.c. Adds waivers for the errors and warnings that the file has none for, and leaves
 * the rest of its text as it is. Returns how many. */
size_t waivers_write(struct arena *arena, const char *path, const hwgate_result *const *results,
                     size_t count);

#endif
