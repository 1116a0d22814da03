/* A port's shape as its node's parameters give it, which is what gets built. */
#ifndef HWGATE_IR_BUILT_SHAPE_H
#define HWGATE_IR_BUILT_SHAPE_H

#include "ir/graph.h"

/* The size that the hardware sees on an axis. Its outermost parameter may fold the axes beyond. */
int64_t built_size(const struct port *port, size_t axis);

/* Whether it gives a size that its port's shape does not have. */
bool parameter_contradicts_shape(const struct setting *parameter);

const struct shape *built_shape(struct arena *arena, const struct port *port);

#endif
