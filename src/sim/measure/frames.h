/* The user's frames as beats: packed by a port's format and lanes, and compared with what came. */
#ifndef HWGATE_SIM_MEASURE_FRAMES_H
#define HWGATE_SIM_MEASURE_FRAMES_H

#include "sim/measure/trial.h"
#include "syntax/npy.h"

struct frames {
    const char *path;
    struct npy_array array;
    const struct port *port;
    int64_t count, elements, lanes;
    struct order order;
};

/* Each fails the check, naming the file, if it does not fit the port or its format. */
struct frames frames_read(struct arena *arena, const char *path, const struct port *port);
struct bytes frames_pack(struct arena *arena, const struct frames *frames, int64_t bits_per_beat);

/* Reports the first element that differs, among the beats that the run gave on a stream. */
void frames_compare(struct comparison *c, const struct frames *expected, const struct trial *trial,
                    size_t stream);

#endif
