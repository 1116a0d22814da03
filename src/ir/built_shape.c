#include "ir/built_shape.h"

int64_t built_size(const struct port *port, size_t axis)
{
    int64_t size = shape_axis(&port->shape, axis), stated = UNKNOWN;
    EACH_PARAMETER (parameter, port->node) {
        if (parameter->port != port || parameter->meaning != MEANS_SIZE)
            continue;
        if (parameter->index > axis)
            return size;
        if (parameter->index == axis)
            stated = setting_integer(parameter, UNKNOWN);
    }
    return axis > 0 && stated == shape_count_from(&port->shape, axis) ? stated : size;
}

bool parameter_contradicts_shape(const struct setting *parameter)
{
    const struct port *port = parameter->port;
    int64_t stated = parameter->value.integer;
    return parameter->meaning == MEANS_SIZE && !parameter->rejected && port_is_tensor(port) &&
           counts_differ(stated, shape_axis(&port->shape, parameter->index)) &&
           stated != built_size(port, parameter->index);
}

const struct shape *built_shape(struct arena *arena, const struct port *port)
{
    struct shape *shape = arena_copy(arena, &port->shape, 1, sizeof *shape);
    EACH_PARAMETER (parameter, port->node)
        if (parameter->port == port && parameter->meaning == MEANS_SIZE)
            shape->rank = (uint32_t)larger_of(shape->rank, parameter->index + 1);

    int64_t *dims = NEW_ARRAY(arena, int64_t, shape->rank);
    for (size_t axis = 0; axis < shape->rank; axis++)
        dims[shape->rank - 1 - axis] = shape_axis(&port->shape, axis);
    EACH_PARAMETER (parameter, port->node)
        if (parameter->port == port && parameter_contradicts_shape(parameter))
            dims[shape->rank - 1 - parameter->index] = parameter->value.integer;
    shape->dims = dims;
    return shape;
}
