/* Verilator's elaborated netlist, as one tree whether it was dumped as XML or as JSON. */
#ifndef HWGATE_RTL_NETLIST_NETLIST_H
#define HWGATE_RTL_NETLIST_NETLIST_H

#include "base/map.h"
#include "base/text.h"

enum field {
    FIELD_KIND, /* lower case: module, var, instance, const */
    FIELD_NAME,
    FIELD_ID,        /* what other elements refer to a module or a type by */
    FIELD_TYPE,      /* the id of its type */
    FIELD_TARGET,    /* the id of an instance's module, or of the type that a type is made of */
    FIELD_ORIGINAL,  /* a module's name in the source */
    FIELD_ROLE,      /* of a variable: input, output, inout, interface, parameter or localparam */
    FIELD_SIGNED,    /* of a basic type: present if it is signed */
    FIELD_MODPORT,   /* of the type of an interface port */
    FIELD_RANGE,     /* of a basic type: "7:0" */
    FIELD_WIDTH,     /* of a bit select, where that is not a child */
    FIELD_SCOPE,     /* of a reference into another scope: the path there */
    FIELD_PLACE,     /* "e,4:8,4:11" or "e,4,8,4,11": the file's id, the line, the column */
    FIELD_TYPE_NAME, /* of a variable: its type as the source names it */
    FIELD_COUNT
};

struct element {
    const char *fields[FIELD_COUNT]; /* NULL where absent */
    struct element *parent, *first, *last, *next;
};

/* How much of each module is kept. The top module is always whole. */
enum netlist_extent {
    NETLIST_OUTLINE, /* parameters, ports, instances, functions, tasks, and what runs at time 0 */
    NETLIST_WHOLE
};

struct netlist {
    struct arena *arena;
    enum netlist_extent extent;
    struct element root;
    struct map strings;
    struct map by_id;
    struct map files; /* the name of each, by its id */
    const struct element *top;
    struct map *initial_effects; /* of each module by its id; filled on first use */
};

struct elements {
    const struct element **items;
    size_t count, capacity;
};

#define EACH_CHILD(child, parent_)                                                                 \
    for (const struct element *(child) = (parent_)->first; child; (child) = (child)->next)

static inline bool element_is(const struct element *element, const char *kind)
{
    return element && str_equal(element->fields[FIELD_KIND], kind);
}

/* The kinds are separated by spaces. */
static inline bool element_is_any(const struct element *element, const char *kinds)
{
    return element && element->fields[FIELD_KIND] &&
           str_in_words(element->fields[FIELD_KIND], kinds);
}

static inline const char *element_name(const struct element *element)
{
    return element->fields[FIELD_NAME] ? element->fields[FIELD_NAME] : "";
}

/* The element after this one within scope, in document order. NULL at the end. */
const struct element *element_after(const struct element *element, const struct element *scope,
                                    bool enter_children);

struct netlist *netlist_new(struct arena *arena);
const char *netlist_intern(struct netlist *netlist, const char *bytes, size_t size);
struct element *netlist_append(struct netlist *netlist, struct element *parent,
                               const struct element *model);

/* Indexes a finished tree. Returns false if the top module is not in it. */
bool netlist_index(struct netlist *netlist, const char *top);

/* What a field that holds an id refers to, or NULL. */
const struct element *netlist_follow(const struct netlist *netlist, const struct element *element,
                                     enum field field);

/* A place in one of the files given to Verilator. */
struct rtl_place {
    const char *file; /* its path; NULL if there is none */
    uint32_t line, column;
};

struct rtl_place netlist_place(const struct netlist *netlist, const struct element *element);

/* A module's parameter or port by name, or NULL. */
const struct element *module_variable(const struct element *module, const char *name);
bool variable_is_port(const struct element *variable);

/* Whether it is a port that is a SystemVerilog interface, which variable_is_port leaves out. */
bool variable_is_interface_port(const struct element *variable);

/* The port that an instance's pin connects, by name or by position; or NULL. */
const struct element *module_port_for_pin(const struct element *module, const struct element *pin);

/* As the source spells it, without what Verilator adds for its parameters. */
const char *module_source_name(const struct element *module);

/* The module, and each one below it once. */
struct elements modules_from(struct arena *arena, const struct netlist *netlist,
                             const struct element *module);

/* Undoes Verilator's spelling of a name for C++, in which "a__b" is "a___05Fb". */
const char *name_decoded(struct netlist *netlist, const char *name);
char name_next_character(const char **at); /* the same for one character, which it steps past */

#endif
