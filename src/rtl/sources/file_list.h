/* Verilator's own ways of naming sources: -f, -F, +incdir+ and the rest.
 *
 * A list is the user's data, and Verilator has options that run commands and write files. So only
 * those that decide what the sources mean are handed on.
 */
#ifndef HWGATE_RTL_SOURCES_FILE_LIST_H
#define HWGATE_RTL_SOURCES_FILE_LIST_H

#include "rtl/sources/sources.h"

enum rtl_input_kind {
    RTL_PATH,
    RTL_FILE_LIST,          /* -f: its paths are relative to the working folder */
    RTL_RELATIVE_FILE_LIST, /* -F: to the list */
    RTL_INCLUDE_FOLDER,
    RTL_DEFINE /* NAME or NAME=VALUE */
};

struct rtl_input {
    enum rtl_input_kind kind;
    const char *text;
    const char *working_folder; /* for a list; NULL for the process's own */
};

/* Fails the check if a list, or a file that it names, cannot be read. */
struct rtl_sources *rtl_sources_read(struct arena *arena, const struct rtl_input *inputs,
                                     size_t count);

#endif
