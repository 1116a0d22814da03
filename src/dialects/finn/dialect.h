/* FINN: its layers, its folding files and the limits of what it generates. */
#ifndef HWGATE_DIALECTS_FINN_DIALECT_H
#define HWGATE_DIALECTS_FINN_DIALECT_H

#include "ir/dialect.h"

extern const struct dialect finn_dialect;

#endif
