/* The RTL that the user gave: files in their order, folders to pick from, and Verilator's options.
 * It is the same for every graph. */
#ifndef HWGATE_RTL_SOURCES_SOURCES_H
#define HWGATE_RTL_SOURCES_SOURCES_H

#include "rtl/sources/file.h"

struct rtl_files {
    struct rtl_file **items;
    size_t count, capacity;
};

struct rtl_sources {
    struct arena *arena;
    struct inputs inputs; /* what all of this rests on */
    bool has_user_rtl, has_list;

    struct rtl_files named; /* which Verilator always reads, in this order */
    struct strings roots;   /* the --rtl folders */
    struct search_path search;
    struct strings options;        /* for Verilator; none has a path or starts a program */
    struct strings top_parameters; /* -G, for a top level only */
    const char *top_module;        /* the one that they are for, if a list says */
    const char *unset_variable;    /* says which list names a folder by one; or NULL */

    struct rtl_files files;           /* all that offer their declarations */
    struct map units[UNIT_MACRO + 1]; /* the first definition of each name, by kind */
    bool has_rivals;                  /* some module or package is defined twice */
    struct strings vhdl_paths;
    struct map by_path, by_identity; /* the latter, so that links do not double a file */
    struct map by_file_name;         /* the paths with each last component, as strings */
    struct map memory_files;         /* by path */
    size_t visit;
};

struct rtl_sources *rtl_sources_new(struct arena *arena);

/* These fail the check if something cannot be read. A folder is searched recursively. */
void rtl_sources_add_path(struct rtl_sources *sources, const char *path);
void rtl_sources_add_folder(struct rtl_sources *sources, const char *path, enum file_origin origin);
void rtl_sources_add_file(struct rtl_sources *sources, const char *path, enum file_origin origin);

/* Reads a file, once. NULL if there is none; fails the check if it is there but unreadable. */
struct rtl_file *rtl_sources_load(struct rtl_sources *sources, const char *path);

/* Fails the check if the file is in an encoding that Verilator does not read. */
void rtl_file_insist_on_utf8(struct arena *arena, const struct rtl_file *file);

/* A file that exists in memory only, and declares nothing for others. */
struct rtl_file *rtl_file_in_memory(struct arena *arena, const char *path, struct bytes text);

/* Reads a top level, as a file in memory. If it is among the sources too, it gets the path that it
 * has there, and so takes that file's place. */
struct rtl_file *rtl_file_for_top(struct rtl_sources *sources, struct arena *arena,
                                  const char *path);

/* A built-in stub, such as "mase2024/buffer.sv", or NULL. */
struct rtl_file *rtl_sources_stub(struct rtl_sources *sources, const char *path);

/* The definition of a name, or NULL. A file list settles which of several it is, as in Verilator.
 * Otherwise the preferred paths do, and *is_ambiguous is set if they cannot. */
const struct unit *rtl_sources_find(const struct rtl_sources *sources, struct use use,
                                    struct strings preferred, bool *is_ambiguous);

/* The file that seems to hold a module or an interface, -y folders included; or NULL. */
struct rtl_file *rtl_sources_find_module(struct rtl_sources *sources, const char *name,
                                         struct strings preferred);

/* The path of a VHDL file that has this entity, or NULL. */
const char *rtl_sources_find_entity(struct rtl_sources *sources, const char *name);

/* A file that was given or lies below an --rtl folder, and whose path ends like this; or NULL. */
const char *rtl_sources_find_by_tail(const struct rtl_sources *sources, const char *tail);

/* A dependency: any given file of that name, or else one where Verilator would look; or NULL. */
const char *rtl_sources_find_path(struct rtl_sources *sources, const char *path,
                                  struct inputs *tried);

#endif
