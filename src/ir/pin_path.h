/* How a graph names a pin, or a part of one. */
#ifndef HWGATE_IR_PIN_PATH_H
#define HWGATE_IR_PIN_PATH_H

#include "base/text.h"

/* One step of a pin's path: a name, an index, or a range of bits. */
struct pin_step {
    const char *name;    /* NULL for a select */
    int64_t left, right; /* equal for an index */
    bool is_range;
    bool is_indexed; /* written [left +: width], so the two bounds may be in either order */
};

enum {
    MOST_PIN_STEPS = 8
};

/* A pin as the graph names it: s_data, m_data[15:8], m_data[8+:8], m_axis[1].tdata or \a+b. */
struct pin_path {
    struct pin_step steps[MOST_PIN_STEPS]; /* the first is a name */
    size_t count;
};

/* Returns false if the text is no such path. */
bool pin_path_read(struct arena *arena, const char *text, struct pin_path *path);

#endif
