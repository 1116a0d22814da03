/* A finished check, in the public API's terms. */
#ifndef HWGATE_DIAG_RESULT_H
#define HWGATE_DIAG_RESULT_H

#include "base/inputs.h"
#include "diag/finding.h"
#include "hwgate/hwgate.h"

/* Where a graph is, as waivers name it. Both paths are absolute. */
struct graph_location {
    const char *as_given;
    const char *resolved; /* NULL for standard input or a pipe */
};

struct waived_finding {
    const struct finding *finding;
    const char *waiver_file; /* resolved */
};

struct hwgate_result {
    struct guard guard;
    struct arena arena; /* holds the graph and the findings */
    bool in_trouble;    /* the guard has the reason */
    struct hwgate_summary summary;
    struct inputs inputs;
    struct {
        struct hwgate_finding *items;
        const struct finding **originals; /* of each item */
        size_t count;
    } findings;
    LIST(struct hwgate_unchecked) unchecked;
    LIST(struct waived_finding) waived;
    struct graph_location location;
    struct sources sources;
    struct ties ties;
    const struct graph *graph; /* NULL if it could not be loaded */
    const struct measurements *measurements;
    bool allows_flow; /* the hardware pass found nothing to mislead that analysis */
    const struct hwgate_sizing *sizing;
    const struct hwgate_simulation *simulation;
    const char *folding_file; /* that was applied, or NULL */
    int64_t target_cycles;    /* 0 if none was given */
    const struct hwgate_repair *repair;
    const struct hwgate_folding *folding;
    struct {
        void (*release)(void *resource); /* may be NULL */
        void *resource;
    } owned; /* what it borrows from, and so goes with it */
};

/* An empty result; NULL if memory runs out. */
hwgate_result *result_new(void);

const struct hwgate_edit *publish_edit(struct sources *sources, const struct edit *edit);

/* Sorts and counts the findings, and hands them and the unchecked list to the result. */
void result_publish(hwgate_result *result, struct findings *findings);

#endif
