/* The order of a node's args and results, which must not depend on the order of their keys. */
#ifndef HWGATE_READ_NATIVE_ORDER_H
#define HWGATE_READ_NATIVE_ORDER_H

#include "syntax/yaml_tree.h"

/* The K of data_in_K or data_out_K, which is 0 if left out; -1 for any other name. */
int data_index(const char *name, bool is_output);

/* The mapping with 'self' first, then the data by number, then 'weight', then the rest as they
 * stand. That is the order of an operator's inputs. */
struct tree ports_in_order(struct arena *arena, const struct tree *mapping, bool is_output);

#endif
