/* The native graph format: YAML or JSON, laid out like MASE's node metadata. */
#ifndef HWGATE_READ_NATIVE_NATIVE_H
#define HWGATE_READ_NATIVE_NATIVE_H

#include "ir/report.h"

/* Reads the first of the findings' sources. */
void native_read(struct findings *findings, struct graph *graph);

#endif
