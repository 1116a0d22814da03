/* All the RTL that a check may draw on: the user's, and the stubs. */
#ifndef HWGATE_RTL_SOURCES_LIBRARY_H
#define HWGATE_RTL_SOURCES_LIBRARY_H

#include "base/inputs.h"
#include "ir/report.h"
#include "rtl/sources/file.h"

struct rtl_library {
    struct arena *arena;
    struct inputs *files_read;
    bool has_user_rtl;
    LIST(const char *) roots;           /* folders that were searched */
    LIST(const char *) include_folders; /* from +incdir+ */
    LIST(struct rtl_file *) files;
    struct text defines;              /* from +define+, as RTL */
    struct map units[UNIT_MACRO + 1]; /* the first definition of each name, by kind */
    struct map by_identity;           /* device and inode, so that links do not double a file */
    struct map by_file_name;          /* a list of paths for each last component */
    struct map by_staged_name;
    struct map stubs;
    struct map sought;       /* the modules that were looked for in the include folders */
    struct map open_folders; /* those that are noted among the files read */
    size_t visit;
};

void rtl_library_init(struct rtl_library *library, struct arena *arena, struct inputs *files_read);

/* A file, or a folder searched recursively. Fails the check if it cannot be read. */
void rtl_library_add_path(struct rtl_library *library, const char *path);

/* A file that exists in memory only, and defines nothing for others. */
struct rtl_file *rtl_library_new_file(struct rtl_library *library, const char *path,
                                      struct bytes text);

/* Turns the +define+ options into a file that comes before all others. */
void rtl_library_finish(struct rtl_library *library);

/* The stub for a node's module and generation, or NULL. */
struct rtl_file *rtl_library_stub(struct rtl_library *library, const struct node *node);

/* The user's definition of a name, or NULL. Of several it takes the one that the node's
 * dependence_files list, and sets *is_ambiguous if they do not settle it. node may be NULL. */
const struct unit *rtl_library_find(struct rtl_library *library, struct use use,
                                    const struct node *node, bool *is_ambiguous);

/* Whether an entry of dependence_files is there. A file in another folder than listed counts. */
bool rtl_library_has_path(const struct rtl_library *library, const char *path);

/* Finds the files that it includes, and those that set the macros of its conditions. */
void rtl_library_resolve_includes(struct rtl_library *library, struct rtl_file *file);

/* Has the file read after the one that declares the name outside its modules. Returns false if
 * there is none, or if that is so already. */
bool rtl_library_supply_global(struct rtl_library *library, struct rtl_file *file,
                               const char *name);

/* For a folder in which Verilator looks for includes itself: any RTL there may count. */
void rtl_library_note_open_folder(struct rtl_library *library, const char *folder);

/* A place in the file, as findings show it. */
struct loc rtl_file_loc(struct sources *sources, struct rtl_file *file, uint32_t line,
                        uint32_t column);

#endif
