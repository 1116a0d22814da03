/* Resolves each 'from' of the native format to a producer. */
#ifndef HWGATE_READ_NATIVE_LINK_H
#define HWGATE_READ_NATIVE_LINK_H

#include "read/native/fields.h"

void native_link(struct native_reader *r);

#endif
