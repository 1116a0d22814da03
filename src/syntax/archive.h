/* A gzipped tar archive, read into memory. */
#ifndef HWGATE_SYNTAX_ARCHIVE_H
#define HWGATE_SYNTAX_ARCHIVE_H

#include "base/map.h"
#include "base/text.h"

#define EXPANDED_SIZE_LIMIT ((size_t)1 << 30)

bool is_gzipped(struct bytes file);

/* A map from the name of each plain file to its struct bytes. Fails the check, with the name and
 * the cause, if the archive is damaged or expands to more than the limit. */
struct map archive_members(struct arena *arena, const char *name, struct bytes file);

#endif
