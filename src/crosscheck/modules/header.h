/* What must be known of a module before it can be instantiated: which parameters are types or
 * strings, and which ports are interfaces or may be left open. Verilator's netlist comes too late
 * for that, or does not say.
 *
 * The scan expands no macro. What it misses is written in the default way, and Verilator objects if
 * that is wrong. */
#ifndef HWGATE_CROSSCHECK_MODULES_HEADER_H
#define HWGATE_CROSSCHECK_MODULES_HEADER_H

#include "rtl/sources/sources.h"

struct declared_parameter {
    bool is_type;
    bool has_named_default; /* no keyword, so as a type it may be a structure */
    bool is_string;         /* by its type or by its default */
    bool is_packed;         /* it has ranges before its name, and none after */
};

struct interface_port {
    const char *name;
    const char *interface; /* NULL for a generic one */
    bool is_array;
};

struct header {
    bool is_interface;
    struct map parameters; /* of struct declared_parameter */
    LIST(struct interface_port) interface_ports;
    struct map ports_with_default;
    /* By port or interface's member: the parameter P of `[P-1:0] name`, or the type in `P name`. */
    struct map sizers;
};

struct headers {
    struct rtl_sources *sources; /* NULL if no port is to be taken for an interface */
    struct map by_name;
};

/* Of a module or an interface. Empty if the file, which may be NULL, does not show it. */
const struct header *header_of(struct arena *arena, struct headers *headers,
                               const struct rtl_file *file, const char *name);

/* Of the interface with this name among the sources. */
const struct header *interface_header(struct arena *arena, struct headers *headers,
                                      const char *name);

#endif
