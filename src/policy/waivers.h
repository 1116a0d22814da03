/* Findings that a project has accepted. They are known by rule, node, message and graph, never by
 * line. */
#ifndef HWGATE_POLICY_WAIVERS_H
#define HWGATE_POLICY_WAIVERS_H

#include "diag/result.h"

enum {
    WAIVERS_VERSION = 1
};

/* Names and messages are held as they are printed, since YAML cannot spell every name. */
struct waiver {
    enum rule rule;
    LIST(const char *) nodes; /* the finding names all of them; if none, it may name none */
    const char *message;      /* the finding's, or NULL for any */
    const char *graph;        /* the end of its path, or NULL for any */
    bool is_exact;            /* no other nodes, and `graph` is the path from the file's folder */
    bool states_exact;        /* as true or as false */
    const char *reason;

    struct loc loc;                          /* of its rule */
    struct loc start, first_key, reason_key; /* for adding keys; the last may have line 0 */
    size_t index;
    const struct waiver_scope *scope;
    struct waiver *next; /* with the same scope, rule, message and first node */
};

/* The waivers of a file that name the same graph, or none. */
struct waiver_scope {
    size_t index;
    struct map by_text; /* the rule and the message lead to a map by first node */
};

struct waiver_file {
    const char *path, *folder; /* resolved */
    const struct source *source;
    LIST(struct waiver *) list;
    struct map scopes;

    /* Where it keeps its list, for adding to it. A line is 0 if the part is absent. */
    struct loc list_key, list_start;
    uint32_t version_line;
};

/* A file, as it applies to one graph. */
struct graph_waivers {
    const struct waiver_file *file;
    LIST(const struct waiver_scope *) scopes;
};

struct matching_waivers {
    const struct waiver **items;
    size_t count, capacity;
};

/* waivers_read.c. Fails, with the place and the cause, unless all of the file is sound. */
struct waiver_file *waivers_parse(struct arena *arena, const char *path, struct bytes content);

/* waivers.c */

void waivers_add(struct waiver_file *file, struct arena *arena, struct waiver waiver);

struct graph_location graph_location_of(struct arena *arena, const char *path);

/* What an exact waiver in this file has as its `graph`. */
const char *waivers_exact_graph(struct arena *arena, const struct waiver_file *file,
                                struct graph_location graph);

struct graph_waivers waivers_for_graph(struct arena *arena, const struct waiver_file *file,
                                       struct graph_location graph);

/* A waiver that is exact for the finding, with no graph or reason yet. */
struct waiver waiver_for_finding(struct arena *arena, const struct finding *finding);

struct matching_waivers waivers_matching(struct arena *arena, const struct graph_waivers *waivers,
                                         const struct finding *finding);

/* waivers_write.c */

struct waivers_written {
    size_t added, narrowed;
};

/* Adds waivers for the errors and warnings that the file has none for. No text is taken out of it:
 * an entry is narrowed by giving it more keys. */
struct waivers_written waivers_write(struct arena *arena, const char *path,
                                     const hwgate_result *const *results, size_t count,
                                     bool narrows);

#endif
