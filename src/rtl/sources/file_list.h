/* Verilator's own ways of naming sources: -f, -F, +incdir+ and the rest. */
#ifndef HWGATE_RTL_SOURCES_FILE_LIST_H
#define HWGATE_RTL_SOURCES_FILE_LIST_H

#include "rtl/sources/library.h"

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
void rtl_library_add_input(struct rtl_library *library, struct rtl_input input);

#endif
