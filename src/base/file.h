/* Whole files, temporary folders and paths. */
#ifndef HWGATE_BASE_FILE_H
#define HWGATE_BASE_FILE_H

#include "base/text.h"

#define FILE_SIZE_LIMIT ((size_t)2 << 30)
#define STREAM_SIZE_LIMIT ((size_t)256 << 20)

/* Returns 0 or an errno value. */
int file_try_read(struct arena *arena, const char *path, struct bytes *content);
int file_try_write(const char *path, struct bytes content);

bool file_is_regular(const char *path);
bool path_is_folder(const char *path);

/* Whether it is standard input, a pipe or a device, whose name says nothing of where it is from. */
bool file_is_stream(const char *path);

/* These fail the check, with the path and the cause. The path "-" reads standard input. */
struct bytes file_read(struct arena *arena, const char *path);
void file_write(struct arena *arena, const char *path, struct bytes content);

/* Makes a private folder. guard_release removes it and all that it holds. */
const char *folder_begin_temporary(struct arena *arena);

/* The system's words for an errno value. */
const char *error_text(struct arena *arena, int error);

/* path.c */

const char *path_join(struct arena *arena, const char *folder, const char *name);
const char *path_name(const char *path);
const char *path_folder(struct arena *arena, const char *path);
const char *path_without_dot(const char *path); /* without a leading "./" */

/* Links stay as they are. */
const char *path_absolute(struct arena *arena, const char *path);

/* Absolute, with no link, "." or "..". As path_absolute if there is no such file. */
const char *path_resolved(struct arena *arena, const char *path);

/* The same for the folder alone, so a link to a file stays where it is. */
const char *path_in_resolved_folder(struct arena *arena, const char *path);

/* The way from the folder to the path. Both are absolute, and the folder is resolved. */
const char *path_relative(struct arena *arena, const char *folder, const char *path);

#endif
