/* The 'interface' of a node or of a module, in the native format. */
#ifndef HWGATE_READ_NATIVE_INTERFACE_H
#define HWGATE_READ_NATIVE_INTERFACE_H

#include "read/native/fields.h"

/* One entry. The tree is a mapping. */
struct interface *native_read_interface_entry(struct native_reader *r, const struct tree *fields);

/* Gives the node's ports their entries: its own, laid over its module's. Either may be NULL. */
void native_read_interface(struct native_reader *r, const struct tree *own,
                           const struct tree *inherited);

#endif
