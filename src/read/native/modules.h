/* 'modules' in the native format: what is said once for every node with a module. */
#ifndef HWGATE_READ_NATIVE_MODULES_H
#define HWGATE_READ_NATIVE_MODULES_H

#include "read/native/fields.h"

/* The tree must last until the nodes have been read. */
void native_read_modules(struct native_reader *r, const struct tree_pair *field);

/* A module's name, without the backslash and the space of an escaped one. */
struct word native_module_name(struct native_reader *r, struct word written);

/* Reads 'depth', 'output_depth' and 'tied'. */
struct module_facts native_read_module_facts(struct native_reader *r, const struct tree *fields);

#endif
