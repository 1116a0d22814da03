/* Writing a file that others will read. */
#ifndef HWGATE_BASE_FILE_REPLACE_H
#define HWGATE_BASE_FILE_REPLACE_H

#include "base/text.h"

/* The file gets all of the content, or stays as it was and the check fails. A link is followed, and
 * permissions are kept. */
void file_replace(struct arena *arena, const char *path, struct bytes content);

/* Waits until no other caller, in any process, holds the lock. guard_release lets it go. It is on
 * the file's folder, since file_replace puts a new file in the old one's place. */
void file_lock(struct arena *arena, const char *path);

#endif
