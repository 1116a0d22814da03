/* Building the nodes of a model that has no hardware, for the readers of such formats. */
#ifndef HWGATE_READ_SOFTWARE_NODE_H
#define HWGATE_READ_SOFTWARE_NODE_H

#include "ir/report.h"

/* Sets the operator from a map that ops_index has filled. It stays NULL if the name is unknown. */
void node_set_operator(struct node *node, const struct map *ops, struct word name);

/* Makes the port data_in_K or data_out_K. Fails the check if K is too large. */
void port_set_position(struct findings *findings, struct port *port, size_t position);

/* Gives the node that many operands and results, by position. The operands are bare. */
void node_make_data_ports(struct findings *findings, struct node *node, size_t operands,
                          size_t results);

#endif
