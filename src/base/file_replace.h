/* Writing a file that others will read. */
#ifndef HWGATE_BASE_FILE_REPLACE_H
#define HWGATE_BASE_FILE_REPLACE_H

#include "base/text.h"

/* The file gets all of the content, or stays as it was and the check fails. A link is followed, and
 * permissions are kept. */
void file_replace(struct arena *arena, const char *path, struct bytes content);

#endif
