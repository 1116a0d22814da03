/* What a native graph says beside its nodes: terminals, limits and defects. */
#ifndef HWGATE_READ_NATIVE_GRAPH_H
#define HWGATE_READ_NATIVE_GRAPH_H

#include "read/native/fields.h"

/* Reads inputs, outputs and output_names. native_link finds their ports. */
void native_read_terminals(struct native_reader *r, const struct tree *graph);

void native_read_limits(struct native_reader *r, const struct tree *root);

/* Reports again what was wrong with the file that a graph or node was converted from. Returns
 * whether it is marked incomplete. */
bool native_read_defects(struct native_reader *r, const struct tree *owner);

/* Once the whole file is read: nothing may be incomplete without cause. */
void native_check_incomplete(struct native_reader *r);

#endif
