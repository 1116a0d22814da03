/* Taking a shape from an ONNX, TFLite or FX file. */
#ifndef HWGATE_READ_SHAPES_H
#define HWGATE_READ_SHAPES_H

#include "ir/report.h"

/* Gives the port this shape, whose sizes may be 0 or UNKNOWN. One that is negative, overflows or
 * has too many axes is reported instead. The sizes must last as long as the graph. */
void port_accept_shape(struct findings *findings, struct port *port, struct shape shape);

#endif
