/* Any input as native YAML that gets the same verdict. */
#ifndef HWGATE_WRITE_CONVERT_H
#define HWGATE_WRITE_CONVERT_H

#include "base/text.h"

/* Fails if the content cannot be parsed. folding is the path of a FINN folding file, or NULL. */
const char *convert_to_native(struct arena *arena, const char *name, struct bytes content,
                              const char *folding);

#endif
