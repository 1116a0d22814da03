/* The type, precision and shape of an arg or result in the native format. */
#ifndef HWGATE_READ_NATIVE_TENSOR_H
#define HWGATE_READ_NATIVE_TENSOR_H

#include "read/native/fields.h"

/* Whatever is missing or wrong is reported and left unknown. */
void native_read_tensor(struct native_reader *r, struct port *port, const struct tree *fields);

#endif
