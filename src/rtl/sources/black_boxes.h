/* Modules with no source, such as a vendor's primitives. Each is given to Verilator as an empty
 * module, with the parameters that its instances set, and an input for each pin. */
#ifndef HWGATE_RTL_SOURCES_BLACK_BOXES_H
#define HWGATE_RTL_SOURCES_BLACK_BOXES_H

#include "rtl/sources/sources.h"

struct message;

/* An instantiation in the source, which may be of several instances. */
struct box_statement {
    const char *path;
    uint32_t line, last_line;
    struct strings signals; /* the names in its connections */
    bool has_connections, has_wildcard;
};

/* The parameters or the pins of a box. */
struct box_members {
    struct strings names;
    size_t most; /* of one instance, which may give them by position */
};

struct black_box {
    const char *module;
    const struct message *fault; /* if it has a source after all, which Verilator rejects */
    LIST(struct box_statement) statements;
    struct box_members parameters, pins;
    bool has_arrays; /* of instances */
};

struct black_boxes {
    struct map by_module;
    LIST(struct black_box *) list;
};

/* Finds every box's statements in these files afresh, and its parameters and pins. */
void black_boxes_scan(struct black_boxes *boxes, struct rtl_files files);

/* The statement that covers a line, or NULL. */
const struct box_statement *black_box_statement_at(const struct black_box *box, const char *path,
                                                   uint32_t line);

/* The empty modules. Verilator cuts a connection down to its pin, so where the wiring matters the
 * pins must be wider than any. Otherwise they have one bit. */
struct bytes black_boxes_modules(const struct black_boxes *boxes, bool keeps_wiring);

/* AMD's simulation models read global signals, such as glbl.GSR, from a second top module. Gives a
 * variable that has those which the files name; it is empty if they name none. */
struct bytes glbl_declaration(struct arena *arena, struct rtl_files files);

#endif
