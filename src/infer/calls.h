/* Nodes that run subgraphs: if, while, loop and call. */
#ifndef HWGATE_INFER_CALLS_H
#define HWGATE_INFER_CALLS_H

#include "infer/deriver.h"

enum {
    MOST_CALLEES = 2
};

struct call {
    const char *const *keys; /* the attributes that name its subgraphs; NULL if it runs none */
    const struct graph *callees[MOST_CALLEES]; /* NULL where there is no such graph */
    const struct port **operands;              /* those that it passes on; NULL if omitted */
    size_t count;
};

struct call call_of(struct arena *arena, const struct graph *graph, const struct node *node);

/* The port of an input or output of a graph, or NULL. */
static inline const struct port *terminal_at(const struct terminals *terminals, size_t index)
{
    return index < terminals->count ? terminals->items[index].port : NULL;
}

/* Fills in what a subgraph's inputs and captures leave unknown, from its only caller. */
void pass_to_callee(const struct deriver *d, const struct node *node, const struct call *call,
                    struct graph *callee, bool with_shapes);

/* A runtime resizes a subgraph to fit its operands, and then its declared shapes say nothing. */
bool is_run_as_declared(const struct doubts *doubts, const struct call *call,
                        const struct graph *callee);

/* Holds the node and its subgraphs against each other. Returns false if they do not pair up. */
bool check_call(struct deriver *d, const struct node *node, const struct call *call);

#endif
