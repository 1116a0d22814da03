#include "flow/model/frames.h"

#include "flow/model/access.h"

/* The elements in a frame, or UNKNOWN. All the sizes that vary count as one nominal length. */
static int64_t nominal_elements(const struct shape *shape)
{
    int64_t elements = !shape->dims ? UNKNOWN : shape_is_known(shape) ? 1 : NOMINAL_LENGTH;
    for (uint32_t axis = 0; shape->dims && axis < shape->rank; axis++)
        if (shape->dims[axis] != UNKNOWN)
            elements = count_mul(elements, shape->dims[axis]);
    return elements;
}

/* Those of the first endpoint that tells, or UNKNOWN. */
static int64_t lanes_among(const struct endpoints *endpoints)
{
    EACH (endpoint, *endpoints) {
        int64_t elements = nominal_elements(&endpoint->port->shape);
        if (endpoint->beats > 0 && elements > 0 && elements % endpoint->beats == 0)
            return elements / endpoint->beats;
        if (stream_lanes(&endpoint->port->stream) > 0)
            return stream_lanes(&endpoint->port->stream);
    }
    return UNKNOWN;
}

static void assume_for(struct schedule *schedule, struct endpoint *endpoint, int64_t usual_lanes)
{
    const struct port *port = endpoint->port;
    int64_t elements = nominal_elements(&port->shape), lanes = stream_lanes(&port->stream);
    bool has_lanes = lanes > 0;
    if (!has_lanes)
        lanes = usual_lanes > 0 && elements % usual_lanes == 0 ? usual_lanes : 1;
    if (elements < 1 || elements % lanes || elements / lanes > MAX_BEATS)
        return;
    endpoint->beats = elements / lanes;
    if (!shape_is_known(&port->shape))
        schedule->assumption =
            "its frames vary in length, and are taken to vary alike on all ports";
    else if (!schedule->assumption)
        schedule->assumption = "a port that states no lanes is taken to have those of the others";
    schedule->is_nominal |= !shape_is_known(&port->shape) || (!has_lanes && usual_lanes < 1);
}

void frames_assume_beats(struct schedule *schedule)
{
    const struct library_schedule *known = schedule->node->hardware.schedule;
    if (known && known->access != access_evenly)
        return; /* its figures follow from the true sizes */
    int64_t lanes = lanes_among(&schedule->inputs);
    if (lanes == UNKNOWN)
        lanes = lanes_among(&schedule->outputs);
    EACH (input, schedule->inputs)
        if (input->beats == UNKNOWN)
            assume_for(schedule, input, lanes);
    EACH (output, schedule->outputs)
        if (output->beats == UNKNOWN)
            assume_for(schedule, output, lanes);
}
