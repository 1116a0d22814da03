/* The check of one graph. run.c settles what it shares with the others of a run. */
#ifndef HWGATE_API_CHECK_H
#define HWGATE_API_CHECK_H

#include "api/load.h"
#include "api/options.h"

/* The RTL, read once for all the graphs of a run. Start it zeroed; no result borrows from it. */
struct shared_rtl {
    struct arena arena;
    struct rtl_sources *sources;
    const char *inputs; /* that they were read from, as one text */
};

struct check_request {
    const hwgate_options *options; /* with the graph's configuration file applied */
    const char *name;
    const struct bytes *content; /* NULL to read the file */
    struct judge judge;
    bool reports_stale_waivers;
    const hwgate_graph *loaded;  /* if set, this is checked, and nothing is read */
    bool drafts;                 /* the graph, from the top level */
    struct shared_rtl *rtl;      /* may be NULL */
    const struct bytes *folding; /* the text of the folding file; NULL to read it */
    bool is_trial;               /* of fix, which runs no RTL */
};

/* NULL if memory runs out. */
hwgate_result *check_graph(const struct check_request *request);

/* run.c. The same, after finding its configuration file. */
hwgate_result *check_one(struct check_request request, const hwgate_options *options);

#endif
