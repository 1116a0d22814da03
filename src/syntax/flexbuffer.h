/* FlexBuffers, in which TFLite's custom operators usually keep their options. */
#ifndef HWGATE_SYNTAX_FLEXBUFFER_H
#define HWGATE_SYNTAX_FLEXBUFFER_H

#include "base/text.h"

/* Looks a key up in a root that is a small map. The bytes are the operator's own to define, so
 * anything else is no fault, and gives false. */
bool flex_find_integer(struct bytes buffer, const char *key, int64_t *integer);

#endif
