/* Following a pin's path into a module: port, element of an array of interfaces, member, selects.
 */
#include "crosscheck/modules/pins.h"

#include "ir/verilog_names.h"

static const struct element *child_named(const struct element *parent, const char *kind,
                                         const char *name)
{
    if (parent)
        EACH_CHILD (child, parent)
            if (element_is(child, kind) && str_equal(element_name(child), name))
                return child;
    return NULL;
}

/* XML does not say which interface a port has, so it is taken from what the port is connected to.
 */
const struct element *interface_at_port(const struct module_view *view, const char *port)
{
    if (view->interface_at)
        return view->interface_at(view->context, port);
    const struct element *reference = child_named(view->instance, "port", port);
    while (reference && !element_is(reference, "varref"))
        reference = reference->first;
    if (!reference)
        return NULL;
    const char *name = element_name(reference);
    size_t size = strlen(name) - (str_ends_with(name, "__Viftop") ? strlen("__Viftop") : 0);
    name = str_copy(view->netlist->arena, name, size);
    for (const struct element *scope = view->instance->parent; scope; scope = scope->parent) {
        const struct element *instance = child_named(scope, "instance", name);
        if (instance)
            return netlist_follow(view->netlist, instance, FIELD_TARGET);
    }
    return NULL;
}

/* Takes the steps that lead from an interface port to one of its members. */
static enum pin_state enter_interface(const struct module_view *view, const struct pin_path *path,
                                      size_t *next, struct stream_pin *pin)
{
    const struct element *type = type_of(view->netlist, pin->declaration);
    int64_t left, right;
    if (type_is_array(type) && type_bounds(type, &left, &right)) {
        const struct pin_step *index = &path->steps[*next];
        if (*next == path->count || index->name || index->is_range ||
            index->left < smaller_of(left, right) || index->left > larger_of(left, right))
            return PIN_NO_SLICE;
        pin->element = index->left;
        type = array_item_type(view->netlist, type);
        ++*next;
    }
    const struct element *interface = interface_at_port(view, pin->port);
    if (!interface || !type)
        return PIN_NO_INTERFACE;
    if (*next == path->count)
        return PIN_NO_MEMBER;
    pin->member = path->steps[(*next)++].name;
    if (!pin->member)
        return PIN_NO_SLICE;

    const struct element *modport = child_named(interface, "modport", type->fields[FIELD_MODPORT]);
    const struct element *listed = child_named(modport, "modportvarref", pin->member);
    pin->variable = modport && !listed ? NULL : child_named(interface, "var", pin->member);
    pin->direction = listed ? listed->fields[FIELD_ROLE] : NULL;
    return pin->variable ? PIN_FOUND : PIN_NO_MEMBER;
}

static enum pin_state take_step(const struct netlist *netlist, struct part *part,
                                const struct pin_step *step)
{
    if (step->name)
        return part_select_member(netlist, part, step->name) ? PIN_FOUND : PIN_NO_MEMBER;
    bool fits = step->is_range ? part_select_range(netlist, part, step->left, step->right) ||
                                     (step->is_indexed &&
                                      part_select_range(netlist, part, step->right, step->left))
                               : part_select_index(netlist, part, step->left);
    return fits ? PIN_FOUND : PIN_NO_SLICE;
}

/* With no declarations, a name after the first is taken for an interface's member, and a select for
 * bits of a vector [n-1:0]. */
static void find_in_black_box(const struct module_view *view, const struct pin_path *path,
                              struct stream_pin *pin)
{
    pin->state = view->has_port(view->context, pin->port) ? PIN_FOUND : PIN_NO_PORT;
    for (size_t i = 1; i < path->count && i < 3 && !pin->member; i++) {
        pin->member = path->steps[i].name;
        if (pin->member && i == 2)
            pin->element = path->steps[1].left;
    }
    const struct pin_step *last = &path->steps[path->count - 1];
    pin->is_slice = !last->name;
    if (pin->is_slice) {
        pin->part.offset = smaller_of(last->left, last->right);
        pin->part.layout = (struct layout){
            .lanes = 1, .width = larger_of(last->left, last->right) - pin->part.offset + 1};
    }
}

struct stream_pin pin_find(const struct module_view *view, const struct pin_path *path)
{
    struct stream_pin pin = {.state = PIN_NO_PORT,
                             .port = path->steps[0].name,
                             .element = UNKNOWN,
                             .part.layout = {UNKNOWN, UNKNOWN}};
    if (!view->module) {
        find_in_black_box(view, path, &pin);
        return pin;
    }
    size_t next = 1;
    const struct element *declaration = module_variable(view->module, pin.port);
    if (variable_is_interface_port(declaration)) {
        pin.declaration = declaration;
        pin.state = enter_interface(view, path, &next, &pin);
    } else if (variable_is_port(declaration)) {
        pin.declaration = pin.variable = declaration;
        pin.direction = declaration->fields[FIELD_ROLE];
        pin.state = PIN_FOUND;
    }
    if (pin.state != PIN_FOUND)
        return pin;
    pin.part = part_of_whole(view->netlist, pin.variable);
    int64_t whole = layout_bits(pin.part.layout);
    for (; next < path->count && pin.state == PIN_FOUND; next++)
        pin.state = take_step(view->netlist, &pin.part, &path->steps[next]);
    pin.is_slice = layout_bits(pin.part.layout) != whole;
    return pin;
}

void pin_name(struct arena *arena, struct stream_pin *pin, const struct pin_path *path)
{
    struct text text = {.arena = arena};
    for (size_t i = 0; i < path->count; i++) {
        const struct pin_step *step = &path->steps[i];
        if (step->name)
            text_addf(&text, "%s%s", i ? "." : "", verilog_spelling(arena, step->name));
        else if (step->is_indexed)
            text_addf(&text, "[%" PRId64 "+:%" PRId64 "]", step->left,
                      step->right - step->left + 1);
        else if (step->is_range)
            text_addf(&text, "[%" PRId64 ":%" PRId64 "]", step->left, step->right);
        else
            text_addf(&text, "[%" PRId64 "]", step->left);
    }
    pin->text = text.data;
    pin->signal = !pin->member              ? pin->port
                  : pin->element == UNKNOWN ? str_format(arena, "%s.%s", pin->port, pin->member)
                                            : str_format(arena, "%s[%" PRId64 "].%s", pin->port,
                                                         pin->element, pin->member);
}
