/* A native tensor's name, data, quantisation, strides and view. */
#ifndef HWGATE_READ_NATIVE_DETAILS_H
#define HWGATE_READ_NATIVE_DETAILS_H

#include "read/native/fields.h"

void native_read_details(struct native_reader *r, struct port *port, const struct tree *fields);

#endif
