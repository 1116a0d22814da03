/* A node's hardware section in the native format. */
#ifndef HWGATE_READ_NATIVE_HARDWARE_H
#define HWGATE_READ_NATIVE_HARDWARE_H

#include "read/native/fields.h"

/* Ended by NULL. */
extern const char *const native_hardware_keys[];

/* The node's ports have been read. section is NULL if the node has none. */
void native_read_hardware(struct native_reader *r, const struct tree_pair *section);

#endif
