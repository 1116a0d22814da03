/* The pins of nodes and buffers that belong to no link: each is driven, by a net that is wide
 * enough. */
#ifndef HWGATE_CROSSCHECK_TOP_CONTROL_PINS_H
#define HWGATE_CROSSCHECK_TOP_CONTROL_PINS_H

#include "crosscheck/top/context.h"

void check_control_pins(struct top_context *top, const struct instance *instance);

#endif
