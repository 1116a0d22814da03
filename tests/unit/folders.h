/* A folder of its own for a test, which also holds the library's temporary folders. */
#ifndef HWGATE_TESTS_FOLDERS_H
#define HWGATE_TESTS_FOLDERS_H

#include <stddef.h>

int test_folder_setup(void **state);
int test_folder_teardown(void **state);

/* These paths last until the teardown. */
const char *test_path(const char *name);
const char *test_file(const char *name, const char *text);

size_t count_entries(const char *path);

#endif
