/* What a picture shows, whatever its format: boxes, the links between them, and what is wrong. */
#ifndef HWGATE_PICTURE_SCENE_H
#define HWGATE_PICTURE_SCENE_H

#include "diag/result.h"
#include "hwgate/flow.h"
#include "ir/report.h"

/* The findings on a box or a link, by their index in the result. */
struct marks {
    size_t *items;
    size_t count, capacity;
    enum hwgate_severity worst;
};

enum box_kind {
    BOX_BLOCK,
    BOX_FIFO,
    BOX_IMPLICIT, /* in a graph with hardware, a node that is none */
    BOX_TERMINAL,
    BOX_CONSTANT,
    BOX_MISSING /* stands for a producer that does not exist */
};

struct box {
    size_t id;
    enum box_kind kind;
    const struct graph *graph;
    const struct node *node; /* NULL for a missing producer or a declared output */
    const char *name, *role; /* the role is its operator, if it has one */
    int64_t cycles, depth;   /* per frame, and of a FIFO; either may be UNKNOWN */
    size_t cut_links;        /* that start here */
    bool feeds_tag_above;    /* one of those leads back up */
    size_t section;          /* from 0, downwards. Every link between two sections is cut */
    struct marks marks;
};

struct link {
    size_t id;
    const struct box *from, *to;
    const struct port *writer, *reader; /* either may be NULL */
    int64_t depth;                      /* of its buffer, as stated */
    const char *call;                   /* the attribute by which `from` runs the graph of `to` */
    const struct hwgate_sized_edge *sized; /* may be NULL */
    const struct hwgate_bypass *bypass;    /* the one that it ends; may be NULL */
    bool is_spine; /* it is on a longest path, which should be drawn straight */
    bool is_cut;   /* it is not drawn whole, but starts at a tag that names `from` */
    struct marks marks;
};

struct scene {
    struct arena *arena;
    const hwgate_result *result;
    LIST(struct box *) boxes; /* graph by graph */
    LIST(struct link *) links;
    size_t last_section;
    struct map by_address;    /* the box of a node, and the link of an input */
    struct box **by_position; /* in the file */
    bool *is_on_a_link;       /* by finding */

    const struct box *bottleneck; /* may be NULL */
    const char *throughput; /* a sentence, or why there is none; NULL if there is no hardware */
};

/* The result must have a graph. Without `may_part`, the scene has one section. */
const struct scene *scene_of(struct arena *arena, const hwgate_result *result, bool may_part);

/* Each returns NULL for what is not drawn. */
struct box *scene_box_at(const struct scene *scene, size_t position);
struct link *scene_link(const struct scene *scene, const struct port *input);

/* scene_flow.c */

void scene_add_flow(struct scene *scene);

/* arrange.c */

void scene_arrange(struct scene *scene, bool may_part);

/* captions.c. Each returns NULL if there is nothing to say. */

/* These give both ends, as "2 lanes → 4 lanes", where they differ. */
const char *link_lanes(struct arena *arena, const struct link *link);
const char *link_format(struct arena *arena, const struct link *link);
const char *link_shape(struct arena *arena, const struct link *link);

/* Its depth, and by how much that falls short. */
const char *link_buffer(struct arena *arena, const struct link *link);

/* As the text format has it, without the file's name. */
const char *summary_caption(struct arena *arena, const hwgate_result *result);

const char *port_caption(struct arena *arena, const struct port *port);
const char *graph_caption(struct arena *arena, const struct graph *graph);

/* "4,096 cycles" */
const char *count_caption(struct arena *arena, int64_t count, const char *noun);

/* Those of the parts that are not NULL, with a dot between them. */
const char *captions_joined(struct arena *arena, const char *first, const char *second);

#endif
