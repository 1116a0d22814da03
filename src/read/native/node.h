/* One entry of the native format's list of nodes. */
#ifndef HWGATE_READ_NATIVE_NODE_H
#define HWGATE_READ_NATIVE_NODE_H

#include "read/native/fields.h"

/* Always adds a node, however broken the entry, so that positions stay true. */
void native_read_node(struct native_reader *r, const struct tree *entry);

#endif
