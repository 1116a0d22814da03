/* One file of RTL, and the names that it defines and uses. */
#ifndef HWGATE_RTL_SOURCES_FILE_H
#define HWGATE_RTL_SOURCES_FILE_H

#include "rtl/verilator/messages.h"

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

struct include {
    const char *name;
    size_t offset, size;   /* of the quoted name in the text */
    struct rtl_file *file; /* NULL until resolved, or if it is not found */
};

struct rtl_file {
    const char *path;
    struct bytes text;
    const char *staged_name; /* what Verilator knows it by; set on first use */
    bool is_stub;
    bool is_listed; /* named by the user, not found in a folder */

    LIST(struct unit) units;
    bool uses_scanned, includes_resolved;
    LIST(struct use) uses;
    LIST(struct include) includes;
    LIST(const char *) conditions;    /* the macros that an `ifdef asks about */
    LIST(struct rtl_file *) preludes; /* read before it, though it names none of their units */
    LIST(const char *) lint_codes;
    bool has_computed_include;

    /* If set, the file is read as Verilog-2005, since as SystemVerilog it gave this error. */
    const struct message *system_verilog_error;
    const struct message *broken; /* why Verilator cannot read it, or what it depends on */
    uint16_t source;              /* its number among the findings' sources; 0 until shown */
    size_t visit;
};

/* Every file is searched for what it defines; only those in use for what they need. */
void rtl_file_scan_units(struct arena *arena, struct rtl_file *file);
void rtl_file_scan_uses(struct arena *arena, struct rtl_file *file);

bool rtl_file_defines(const struct rtl_file *file, enum unit_kind kind);
bool rtl_file_provides(const struct rtl_file *file, struct use use);

/* Whether the identifier occurs in it at all. */
bool rtl_file_mentions(const struct rtl_file *file, const char *name);

/* Whether it declares this type, constant or function outside all modules and packages. */
bool rtl_file_declares_global(const struct rtl_file *file, const char *name);

/* Whether the parameter has the type string, or a string for its default. */
bool rtl_file_declares_string(const struct rtl_file *file, const char *parameter);

bool has_hdl_extension(const char *path);

#endif
