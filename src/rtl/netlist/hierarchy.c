#include "rtl/netlist/hierarchy.h"

#include <inttypes.h>
#include <stdlib.h>

#include "rtl/netlist/stand_in.h"

enum {
    LONGEST_NAME = 1024
};

#define INTERFACE_SUFFIX "__Viftop" /* XML's variable for an instance of an interface */

/* What a name in a scope means. */
struct symbol {
    struct net *net;
    const struct element *block; /* a named block or a function */
    struct instance *instance;
    struct {
        struct instance **items; /* by rising index */
        size_t count;
    } array;
    bool descends;
    struct net *outer; /* of a pin that is a member of an interface */
};

struct declarer {
    struct hierarchy *hierarchy;
    const struct map *boxes;
    size_t nets;
};

struct symbol_key {
    const void *instance, *scope;
    char name[LONGEST_NAME];
};

static size_t fill_key(struct symbol_key *key, const struct instance *instance,
                       const struct element *scope, const char *name, size_t size)
{
    size = size < LONGEST_NAME ? size : LONGEST_NAME;
    key->instance = instance;
    key->scope = scope;
    memcpy(key->name, name, size);
    return offsetof(struct symbol_key, name) + size;
}

static struct symbol *find(const struct hierarchy *hierarchy, const struct instance *instance,
                           const struct element *scope, const char *name, size_t size)
{
    struct symbol_key key;
    size = fill_key(&key, instance, scope, name, size);
    const struct map_entry *entry = map_find(&hierarchy->symbols, (const char *)&key, size);
    return entry ? entry->value : NULL;
}

static struct symbol *declare(struct hierarchy *hierarchy, const struct instance *instance,
                              const struct element *scope, const char *name)
{
    struct symbol_key key;
    size_t size = fill_key(&key, instance, scope, name, strlen(name));
    struct map_entry *entry = map_entry(&hierarchy->symbols, (const char *)&key, size);
    if (!entry->value)
        entry->value = NEW(hierarchy->arena, struct symbol);
    return entry->value;
}

static bool is_function(const struct element *element)
{
    return element_is(element, "func") || element_is(element, "task");
}

static bool is_named_block(const struct element *element)
{
    return is_function(element) || (element_is(element, "begin") && *element_name(element));
}

static bool is_module(const struct element *element)
{
    return element_is(element, "module") || element_is(element, "iface");
}

/* NULL outside a module. */
static const struct element *scope_around(const struct element *element)
{
    do
        element = is_module(element) ? NULL : element->parent;
    while (element && !is_module(element) && !is_named_block(element));
    return element;
}

/* A name with Verilator's escapes undone: g[0] for g__BRA__0__KET__. */
static size_t unescape(char *out, size_t room, const char *at)
{
    size_t size = 0;
    for (const char *rest; *at && size < room; at = rest) {
        if ((rest = str_after(at, "__BRA__"))) {
            out[size++] = '[';
        } else if ((rest = str_after(at, "__KET__"))) {
            out[size++] = ']';
        } else if (str_after(at, "__0") && strspn(at + 3, "0123456789abcdefABCDEF") >= 2) {
            out[size++] = (char)strtol((const char[]){at[3], at[4], '\0'}, NULL, 16);
            rest = at + 5;
        } else {
            out[size++] = *at;
            rest = at + 1;
        }
    }
    return size;
}

/* Follows a dotted path down from one scope. A name may itself have dots, if it was escaped. */
static struct symbol *find_path(const struct hierarchy *hierarchy, const struct instance *instance,
                                const struct element *scope, const char *path, size_t size)
{
    for (;;) {
        struct symbol *symbol = find(hierarchy, instance, scope, path, size);
        const char *dot = symbol ? NULL : memchr(path, '.', size);
        if (!dot)
            return symbol;
        symbol = find(hierarchy, instance, scope, path, (size_t)(dot - path));
        if (!symbol || !(symbol->instance || symbol->block))
            return NULL;
        instance = symbol->instance ? symbol->instance : instance;
        scope = symbol->instance ? instance->module : symbol->block;
        size -= (size_t)(dot + 1 - path);
        path = dot + 1;
    }
}

static struct symbol *look_up(const struct hierarchy *hierarchy, const struct instance *instance,
                              const struct element *reference)
{
    char path[LONGEST_NAME];
    const char *dotted = reference->fields[FIELD_SCOPE], *name = element_name(reference);
    size_t size = dotted && *dotted ? unescape(path, sizeof path - 1, dotted) : 0;
    if (size)
        path[size++] = '.';
    const char *end = name + strlen(name) -
                      (str_ends_with(name, INTERFACE_SUFFIX) ? strlen(INTERFACE_SUFFIX) : 0);
    while (name < end && size < sizeof path)
        path[size++] = *name++;

    struct symbol *symbol = NULL;
    for (const struct element *scope = reference; !symbol && (scope = scope_around(scope));)
        symbol = find_path(hierarchy, instance, scope, path, size);
    return symbol;
}

struct net *hierarchy_resolve(const struct hierarchy *hierarchy, const struct instance *scope,
                              const struct element *reference)
{
    const struct symbol *symbol = look_up(hierarchy, scope, reference);
    return symbol ? symbol->net : NULL;
}

const struct element *hierarchy_function(const struct hierarchy *hierarchy,
                                         const struct instance *scope, const struct element *call)
{
    const struct symbol *symbol = look_up(hierarchy, scope, call);
    return symbol && is_function(symbol->block) ? symbol->block : NULL;
}

static struct symbol *pin_symbol(const struct hierarchy *hierarchy, const struct instance *instance,
                                 const char *name)
{
    return name ? find_path(hierarchy, instance, instance->module, name, strlen(name)) : NULL;
}

struct net *instance_pin(const struct hierarchy *hierarchy, const struct instance *instance,
                         const char *name)
{
    const struct symbol *symbol = pin_symbol(hierarchy, instance, name);
    return symbol && symbol->net && symbol->net->direction && symbol->net->owner == instance
               ? symbol->net
               : NULL;
}

const struct element *instance_interface(const struct hierarchy *hierarchy,
                                         const struct instance *instance, const char *port)
{
    const struct symbol *symbol = pin_symbol(hierarchy, instance, port);
    return symbol && symbol->array.count ? symbol->array.items[0]->module : NULL;
}

struct net *hierarchy_outer_member(const struct hierarchy *hierarchy, const struct net *pin)
{
    const struct symbol *symbol = pin_symbol(hierarchy, pin->owner, pin->name);
    return symbol ? symbol->outer : NULL;
}

const struct element *instance_parameter(const struct hierarchy *hierarchy,
                                         const struct instance *instance, const char *name)
{
    const struct element *variable =
        instance->module
            ? module_variable(instance->module, name)
            : module_variable(instance->element,
                              str_format(hierarchy->arena, STAND_IN_PARAMETER "%s", name));
    return variable_is_port(variable) ? NULL : variable;
}

struct layout hierarchy_layout(struct hierarchy *hierarchy, const struct element *typed)
{
    const char *type = typed && typed->fields[FIELD_TYPE] ? typed->fields[FIELD_TYPE] : "";
    struct map_entry *entry = map_entry(&hierarchy->layouts, type, strlen(type));
    if (!entry->value) {
        struct layout layout = layout_of(hierarchy->netlist, typed);
        entry->value = arena_copy(hierarchy->arena, &layout, 1, sizeof layout);
    }
    return *(const struct layout *)entry->value;
}

const struct element *unpacked_type(const struct netlist *netlist, const struct element *typed)
{
    const struct element *type = type_of(netlist, typed);
    return element_is(type, "unpackarraydtype") ? type : NULL;
}

struct bounds {
    int64_t left, right;
};

static struct bounds bounds_of(const struct element *range)
{
    struct bounds bounds = {0, 0};
    if (!range || !element_is(range, "range") || !constant_integer(range->first, &bounds.left) ||
        !constant_integer(range->last, &bounds.right))
        return (struct bounds){0, 0};
    return (struct bounds){(int32_t)bounds.left, (int32_t)bounds.right};
}

bool range_descends(const struct element *range)
{
    struct bounds bounds = bounds_of(range);
    return bounds.left > bounds.right;
}

bool is_implicit_resize(const struct element *expression)
{
    return expression && expression->first &&
           (str_equal(expression->fields[FIELD_PLACE], expression->first->fields[FIELD_PLACE]) ||
            (element_is(expression->first, "concat") && element_is(expression->parent, "port"))) &&
           str_in_words(expression->fields[FIELD_KIND], "sel extend extends");
}

static struct net *add_net(struct declarer *d, struct instance *owner, const char *name,
                           const struct element *declaration, enum direction direction)
{
    struct arena *arena = d->hierarchy->arena;
    if (++d->nets > MOST_NETS)
        guard_fail(arena->guard, "the top level has more than %d nets", MOST_NETS);
    struct net *net = NEW(arena, struct net);
    *net = (struct net){.name = name,
                        .owner = owner,
                        .declaration = declaration,
                        .type = type_of(d->hierarchy->netlist, declaration),
                        .layout = hierarchy_layout(d->hierarchy, declaration),
                        .direction = direction,
                        .connection = owner->parent ? owner->element : declaration};
    net->bits = layout_bits(net->layout);
    for (const struct element *scope = declaration; (scope = scope_around(scope));)
        net->is_local |= is_function(scope);
    PUSH(arena, owner->nets, net);
    if (direction)
        PUSH(arena, owner->pins, net);
    return net;
}

static struct instance *add_instance(struct declarer *d, struct instance model)
{
    struct hierarchy *hierarchy = d->hierarchy;
    struct arena *arena = hierarchy->arena;
    if (hierarchy->instances.count == MOST_INSTANCES)
        guard_fail(arena->guard, "the top level has more than %d instances", MOST_INSTANCES);
    model.level = model.parent ? model.parent->level + 1 : 0;
    if (model.level > MOST_LEVELS)
        guard_fail(arena->guard, "the top level has more than %d levels of hierarchy", MOST_LEVELS);
    struct instance *instance = arena_copy(arena, &model, 1, sizeof model);
    instance->id = hierarchy->instances.count;
    instance->path = model.parent && model.parent->parent
                         ? str_format(arena, "%s.%s", model.parent->path, model.name)
                         : model.name;
    if (model.module) {
        const char *original = model.module->fields[FIELD_ORIGINAL];
        char name[LONGEST_NAME];
        instance->module_name =
            str_copy(arena, name,
                     unescape(name, sizeof name, original ? original : element_name(model.module)));
    }
    instance->is_interface = element_is(model.module, "iface");
    instance->is_black_box = !model.module || map_get(d->boxes, instance->module_name);
    PUSH(arena, hierarchy->instances, instance);
    if (model.parent)
        PUSH(arena, model.parent->children, instance);
    return instance;
}

/* With the generate blocks around it. */
static const char *name_in_module(struct arena *arena, const struct element *element,
                                  const char *name)
{
    while ((element = scope_around(element)) && !is_module(element))
        name = str_format(arena, "%s.%s", element_name(element), name);
    return name;
}

static void add_stand_in(struct declarer *d, struct instance *parent, const struct element *block)
{
    struct arena *arena = d->hierarchy->arena;
    const struct element *name = module_variable(block, STAND_IN_MODULE)->last;
    const char *module = name ? constant_string(arena, name) : NULL;
    add_instance(d, (struct instance){.name = name_in_module(arena, block, element_name(block)),
                                      .module_name = module ? module : "",
                                      .parent = parent,
                                      .element = block,
                                      .copies = 1});
}

static void add_children(struct declarer *d, struct instance *parent, const struct element *cell)
{
    struct hierarchy *hierarchy = d->hierarchy;
    struct arena *arena = hierarchy->arena;
    const struct element *module = netlist_follow(hierarchy->netlist, cell, FIELD_TARGET);
    const struct element *range = NULL, *scope = scope_around(cell);
    EACH_CHILD (child, cell)
        range = element_is(child, "range") ? child : range;
    struct bounds bounds = bounds_of(range);
    int64_t low = smaller_of(bounds.left, bounds.right);
    int64_t copies = larger_of(bounds.left, bounds.right) - low + 1;
    if (!is_module(module))
        return;

    struct symbol *array = declare(hierarchy, parent, scope, element_name(cell));
    array->descends = bounds.left > bounds.right;
    array->array.items =
        NEW_ARRAY(arena, struct instance *, (size_t)smaller_of(copies, MOST_INSTANCES));
    array->array.count = 0;
    for (int64_t i = 0; i < copies; i++) {
        const char *name = range ? str_format(arena, "%s[%" PRId64 "]", element_name(cell), low + i)
                                 : element_name(cell);
        struct instance *child =
            add_instance(d, (struct instance){.name = name_in_module(arena, cell, name),
                                              .parent = parent,
                                              .element = cell,
                                              .module = module,
                                              .index = array->descends ? i : copies - 1 - i,
                                              .copies = copies});
        declare(hierarchy, parent, scope, name)->instance = child;
        array->array.items[array->array.count++] = child;
    }
}

static enum direction direction_of(const struct element *variable)
{
    if (!variable_is_port(variable) || !is_module(variable->parent))
        return DIRECTION_NONE;
    return str_equal(variable->fields[FIELD_ROLE], "input")    ? DIRECTION_IN
           : str_equal(variable->fields[FIELD_ROLE], "output") ? DIRECTION_OUT
                                                               : DIRECTION_UNKNOWN;
}

static bool holds_declarations(const struct element *element)
{
    return !element_is(element, "instance") && !element_is(element, "var") &&
           (!element->fields[FIELD_TYPE] || is_function(element));
}

static void declare_names(struct declarer *d, struct instance *instance)
{
    struct hierarchy *hierarchy = d->hierarchy;
    const struct element *module = instance->module;
    bool enters = true;
    for (const struct element *at = module; (at = element_after(at, module, enters));) {
        enters = holds_declarations(at);
        if (element_is(at, "instance")) {
            add_children(d, instance, at);
        } else if (element_is(at, "begin") && module_variable(at, STAND_IN_MODULE)) {
            add_stand_in(d, instance, at);
            enters = false;
        } else if (is_named_block(at)) {
            declare(hierarchy, instance, scope_around(at), element_name(at))->block = at;
        } else if (element_is(at, "var") && !str_equal(at->fields[FIELD_ROLE], "interface")) {
            declare(hierarchy, instance, scope_around(at), element_name(at))->net =
                add_net(d, instance, element_name(at), at, direction_of(at));
        }
    }
}

/* The port's own view of the interface: a scope whose members are pins of the instance. */
static struct instance *add_member_pins(struct declarer *d, struct instance *instance,
                                        const char *name, const struct element *connection,
                                        const struct element *wires, const struct instance *outer)
{
    struct hierarchy *hierarchy = d->hierarchy;
    struct instance *view = NEW(hierarchy->arena, struct instance);
    *view = (struct instance){.module = outer->module, .is_interface = true};
    declare(hierarchy, instance, instance->module, name)->instance = view;
    EACH_CHILD (member, outer->module) {
        const char *role = member->fields[FIELD_ROLE], *word = element_name(member);
        const struct symbol *source =
            element_is(member, "var") ? find(hierarchy, outer, outer->module, word, strlen(word))
                                      : NULL;
        if (!source || !source->net)
            continue;
        struct symbol *symbol = declare(hierarchy, view, view->module, word);
        symbol->net = symbol->outer = source->net;
        if (role && !variable_is_port(member))
            continue;
        symbol->net = add_net(d, instance, str_format(hierarchy->arena, "%s.%s", name, word),
                              member, DIRECTION_IN);
        symbol->net->is_member = true;
        symbol->net->connection = connection;
        symbol->net->wires = wires;
    }
    return view;
}

/* Returns false if the wires are no interface. A black box's port, which is NULL, takes its shape
 * from them. */
static bool connect_interface(struct declarer *d, struct instance *instance, const char *name,
                              const struct element *port, const struct element *connection,
                              const struct element *wires)
{
    struct hierarchy *hierarchy = d->hierarchy;
    const struct element *type = unpacked_type(hierarchy->netlist, port ? port : wires);
    const struct element *whole = wires && !is_reference(wires) ? wires->first : wires;
    const struct symbol *outer =
        is_reference(whole) ? look_up(hierarchy, instance->parent, whole) : NULL;
    if (!outer || !outer->array.count || !outer->array.items[0]->is_interface)
        return false;
    struct bounds bounds = bounds_of(type ? type->first : NULL);
    int64_t low = smaller_of(bounds.left, bounds.right), first = 0;
    int64_t count = larger_of(bounds.left, bounds.right) - low + 1;
    if (whole != wires)
        constant_integer(whole->next, &first);
    if (instance->copies > 1 && (int64_t)outer->array.count == count * instance->copies)
        first =
            count * (outer->descends ? instance->index : instance->copies - 1 - instance->index);
    if (first < 0 || first > (int64_t)outer->array.count - count)
        return false;

    struct symbol *array = declare(hierarchy, instance, instance->module, name);
    array->descends = bounds.left > bounds.right;
    array->array.items = NEW_ARRAY(hierarchy->arena, struct instance *, (size_t)count);
    array->array.count = (size_t)count;
    for (int64_t i = 0; i < count; i++)
        array->array.items[i] = add_member_pins(
            d, instance,
            type ? str_format(hierarchy->arena, "%s[%" PRId64 "]", name, low + i) : name,
            connection, wires,
            outer->array.items[first + (array->descends == outer->descends ? i : count - 1 - i)]);
    return true;
}

/* The pins of a module that was declared empty are inputs of one size, which Verilator has made
 * each connection fit. An operator such as ~ comes after that. */
static const struct element *before_resizing(struct declarer *d, const struct element *wires)
{
    if (layout_bits(hierarchy_layout(d->hierarchy, wires)) == 1)
        return is_implicit_resize(wires) ? wires->first : wires;
    for (const struct element *at = wires; at; at = at->last)
        if (at->first && str_in_words(at->fields[FIELD_KIND], "extend extends"))
            return at->first;
    return wires;
}

static void add_box_pin(struct declarer *d, struct instance *box, const char *name,
                        const struct element *connection, const struct element *wires)
{
    if (connect_interface(d, box, name, NULL, connection, wires))
        return;
    const struct element *own = box->module ? before_resizing(d, wires) : wires;
    struct net *pin = add_net(d, box, name, own, DIRECTION_UNKNOWN);
    pin->wires = own->parent == wires ? own : wires;
    pin->connection = connection;
    declare(d->hierarchy, box, box->module, name)->net = pin;
}

static void declare_box_pins(struct declarer *d, struct instance *box)
{
    const struct element *block = box->element;
    for (const struct element *at = block; at; at = element_after(at, block, true)) {
        const char *name =
            element_is(at, "begin") ? str_after(element_name(at), STAND_IN_PIN) : NULL;
        if (name && at->first && at->first->first)
            add_box_pin(d, box, name, block, at->first->first);
        if (element_is(at, "port") && at->first)
            add_box_pin(d, box, element_name(at), at, at->first);
    }
}

static void connect_ports(struct declarer *d, struct instance *instance)
{
    struct hierarchy *hierarchy = d->hierarchy;
    LIST(const struct element *) ports = {0};
    EACH_CHILD (port, instance->module)
        if (variable_is_port(port) ||
            (element_is(port, "var") && str_equal(port->fields[FIELD_ROLE], "interface") &&
             !pin_symbol(hierarchy, instance, element_name(port)) &&
             !str_ends_with(element_name(port), INTERFACE_SUFFIX)))
            PUSH(hierarchy->arena, ports, port);

    EACH_CHILD (connection, instance->element) {
        const char *name = element_name(connection), *number = str_after(name, POSITIONAL_PIN);
        int position;
        if (number && str_read_index(number, &position) && position >= 1 &&
            (size_t)position <= ports.count)
            name = element_name(ports.items[position - 1]);
        struct net *pin = instance_pin(hierarchy, instance, name);
        if (pin) {
            pin->wires = connection->first;
            pin->connection = connection;
            continue;
        }
        EACH (port, ports)
            if (str_equal(element_name(*port), name))
                connect_interface(d, instance, name, *port, connection, connection->first);
    }
}

struct hierarchy *hierarchy_declare(struct arena *arena, const struct netlist *netlist,
                                    const struct map *boxes)
{
    struct hierarchy *hierarchy = NEW(arena, struct hierarchy);
    *hierarchy = (struct hierarchy){.arena = arena,
                                    .netlist = netlist,
                                    .symbols = {.arena = arena},
                                    .layouts = {.arena = arena},
                                    .seen = {.arena = arena}};
    struct declarer d = {hierarchy, boxes, 0};
    hierarchy->top = add_instance(
        &d, (struct instance){.name = "", .element = netlist->top, .module = netlist->top});
    declare_names(&d, hierarchy->top);

    /* An interface has its members before any sibling connects to it. */
    for (size_t i = 0; i < hierarchy->instances.count; i++) {
        const struct instance *parent = hierarchy->instances.items[i];
        EACH (child, parent->children)
            if (!(*child)->is_black_box)
                declare_names(&d, *child);
        EACH (child, parent->children)
            ((*child)->is_black_box ? declare_box_pins : connect_ports)(&d, *child);
    }
    return hierarchy;
}
