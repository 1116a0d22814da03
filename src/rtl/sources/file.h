/* One file of RTL, and the names that it declares and uses.
 *
 * The scan knows nothing of macros, so it only suggests which files of a folder Verilator needs.
 */
#ifndef HWGATE_RTL_SOURCES_FILE_H
#define HWGATE_RTL_SOURCES_FILE_H

#include <time.h>

#include "rtl/sources/search_path.h"

enum unit_kind {
    UNIT_MODULE, /* interfaces, programs and primitives too */
    UNIT_PACKAGE,
    UNIT_MACRO
};

struct unit {
    enum unit_kind kind;
    const char *name;
    struct rtl_file *file;
    uint32_t line;
    struct unit *rival; /* the next definition of the name, in another file */
};

struct use {
    enum unit_kind kind;
    const char *name;
};

/* How the user gave a file, from the weakest claim on a module's name to the strongest. */
enum file_origin {
    FILE_SOUGHT,    /* not at all: a search led to it */
    FILE_BELOW_Y,   /* below a -y folder: a last resort, where Verilator's own search fails */
    FILE_IN_FOLDER, /* below an --rtl folder */
    FILE_NAMED,     /* by --rtl */
    FILE_LIBRARY,   /* by -v in a list */
    FILE_LISTED
};

struct rtl_file {
    const char *path;
    struct bytes text;
    enum file_origin origin;
    bool is_stub;
    bool is_utf16;           /* its text is then without the NULs, and serves only for the scan */
    bool is_copied;          /* the path would not give Verilator this text */
    struct timespec changed; /* its ctime before it was read */
    const char *digest;      /* set on first use */

    LIST(struct unit) units;
    bool uses_scanned;
    LIST(struct use) uses; /* of modules and packages */
    struct strings includes;
    bool has_computed_include;
    size_t visit;
};

/* Every file is searched for what it declares; only those in use for what they need. */
void rtl_file_scan_units(struct arena *arena, struct rtl_file *file);
void rtl_file_scan_uses(struct arena *arena, struct rtl_file *file);

bool rtl_file_provides(const struct rtl_file *file, struct use use);

/* The last module or package that opens by this line, or NULL. */
const struct unit *rtl_file_unit_at(const struct rtl_file *file, uint32_t line);

/* Whether the identifier occurs in it at all. */
bool rtl_file_mentions(const struct rtl_file *file, const char *name);

/* Whether what it defines could change the meaning of other files: a macro or a bind. */
bool rtl_file_reaches_others(const struct rtl_file *file);

/* Whether it declares this type, constant or function outside all modules and packages. */
bool rtl_file_declares_global(const struct rtl_file *file, const char *name);

/* Whether the path's extension is one of the words, such as ".v .sv". */
bool has_extension(const char *path, const char *extensions);
bool has_hdl_extension(const char *path);

#endif
