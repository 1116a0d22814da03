#include "read/native/interface.h"

#include "read/native/order.h"
#include "read/native/port_names.h"

static const char *const interface_keys[] = {
    "storage", "transpose", "fifo_depth", "lanes",         "protocol", "port",
    "valid",   "ready",     "last",       "keep",          "user",     "id",
    "dest",    "clock",     "parameters", "initial_beats", NULL};

static void read_pins(struct native_reader *r, const struct tree *fields,
                      struct interface *interface)
{
    static const char *const protocols[] = {"axis", "ap_fifo", NULL};
    interface->protocol =
        (enum protocol)(field_choice(r, field_find(r, fields, "protocol", NULL), protocols) + 1);

    struct word pins[PIN_ROLE_COUNT];
    bool names_any = false;
    for (enum pin_role role = 0; role < PIN_ROLE_COUNT; role++) {
        const struct tree_pair *field =
            field_find(r, fields, role == PIN_DATA ? "port" : pin_role_names[role], NULL);
        pins[role] = field_word(r, field);
        names_any |= field != NULL;
        const char *inverted = str_after(pins[role].text, "~");
        if (inverted && (role == PIN_VALID || role == PIN_READY)) {
            pins[role].text = inverted;
            interface->is_active_low[role] = true;
        }
        if (inverted || !str_equal(pins[role].text, "none"))
            continue;
        pins[role].text = NULL;
        interface->lacks[role] = role != PIN_VALID;
        if (role == PIN_VALID)
            field_report_invalid(r, field, "the name of a pin, since every stream has a valid");
    }
    if (names_any)
        interface->pins = arena_copy(r->arena, pins, PIN_ROLE_COUNT, sizeof *pins);
    if (interface->protocol && interface->lacks[PIN_DATA])
        field_report_invalid(r, tree_find(fields, "port"), "the prefix of the protocol's pins");
}

struct interface *native_read_interface_entry(struct native_reader *r, const struct tree *fields)
{
    fields_allow_only(r, fields, interface_keys);
    struct interface *interface = arena_copy(r->arena, &usual_interface, 1, sizeof *interface);
    size_t reported = r->findings->list.count;
    interface->storage = field_word(r, field_find(r, fields, "storage", NULL));
    read_pins(r, fields, interface);
    interface->parameters = field_integers(r, field_find(r, fields, "parameters", NULL), OR_TEXT);
    if (r->node)
        r->node->hardware.incomplete |= r->findings->list.count > reported;

    const struct tree_pair *depth = field_find(r, fields, "fifo_depth", NULL);
    interface->fifo_depth = larger_of(field_count(r, depth, 0, "a count of beats, 0 or more"), 0);
    if (depth)
        interface->depth_loc = depth->value.loc;
    const struct tree_pair *initial = field_find(r, fields, "initial_beats", NULL);
    interface->initial_beats =
        larger_of(field_count(r, initial, 0, "a count of beats, 0 or more"), 0);
    interface->has_initial_beats = initial != NULL;
    if (initial)
        interface->initial_loc = initial->value.loc;
    const struct tree_pair *lanes = field_find(r, fields, "lanes", NULL);
    if (lanes) {
        struct setting stated = field_setting(r, lanes);
        if (value_is_count(&stated.value))
            interface->lanes = arena_copy(r->arena, &stated, 1, sizeof stated);
        else
            field_report_invalid(r, lanes, "an integer from 1 to 2147483647");
    }
    return interface;
}

static void read_port_interface(struct native_reader *r, struct port *port,
                                const struct tree *fields)
{
    port->interface = native_read_interface_entry(r, fields);
    for (const char *const *key = (const char *const[]){"fifo_depth", "initial_beats", NULL}; *key;
         key++) {
        const struct tree_pair *field = port->is_output ? field_stated(fields, *key) : NULL;
        if (field)
            finding_help(node_report(r->findings, RULE_UNKNOWN_INTERFACE_ENTRY, r->node,
                                     field->key.loc, "'%s' on the result '%s' of '%s' is ignored",
                                     *key, port->name, r->node->label),
                         "state it on the arg that reads this result");
    }
}

/* An entry with no port that is normal, or whose absence another rule judges. */
static bool is_expected_leftover(const struct node *node, const char *name)
{
    return node->incomplete || settings_find(&node->attributes, name) ||
           (node_is(node, OP_LINEAR) && str_in_words(name, "weight bias"));
}

static void report_stray_entry(struct native_reader *r, const struct tree *key, bool is_inherited)
{
    const struct node *node = r->node;
    const char *name = key->text;
    if (home_of_key(name) && !settings_find(&node->attributes, name)) {
        if (!is_inherited)
            field_report_misplaced(r, key);
        return;
    }
    struct nearest nearest = {.word = name};
    native_offer_ports(&nearest, &node->inputs);
    native_offer_ports(&nearest, &node->outputs);
    /* A module may have more streams than one of its nodes uses. */
    bool is_spare = is_inherited && (data_index(name, false) >= 0 || data_index(name, true) >= 0 ||
                                     !nearest_typo(&nearest));
    if (is_spare || is_expected_leftover(node, name))
        return;
    struct finding *finding =
        node_report(r->findings, RULE_UNKNOWN_INTERFACE_ENTRY, node, key->loc,
                    "the interface of '%s' describes '%s', which is not one of its args or results",
                    node->label, name);
    if (nearest_typo(&nearest))
        finding_offer_key(finding, nearest.best);
    else
        finding_help(finding, "the entry is ignored; remove it, or add the arg");
}

/* Lays each entry of the mapping over what its port has so far. */
static void gather_entries(struct native_reader *r, const struct tree *mapping, bool is_inherited,
                           const struct tree **by_port)
{
    struct node *node = r->node;
    EACH_PAIR (pair, mapping) {
        const struct port *port = native_find_port(&node->inputs, pair->key.text);
        if (!port)
            port = native_find_port(&node->outputs, pair->key.text);
        if (!port) {
            report_stray_entry(r, &pair->key, is_inherited);
        } else if (!tree_is_null(&pair->value)) {
            const struct tree *fields = field_mapping(r, pair);
            const struct tree **entry = &by_port[port - node->inputs.items];
            node->hardware.incomplete |= !fields;
            *entry = fields_over(r, fields, *entry);
        }
    }
}

void native_read_interface(struct native_reader *r, const struct tree *own,
                           const struct tree *inherited)
{
    struct node *node = r->node;
    const struct tree **by_port =
        NEW_ARRAY(r->scratch, const struct tree *, node->inputs.count + node->outputs.count);
    if (inherited)
        gather_entries(r, inherited, true, by_port);
    if (own)
        gather_entries(r, own, false, by_port);
    EACH_PORT (port, node)
        if (by_port[port - node->inputs.items])
            read_port_interface(r, port, by_port[port - node->inputs.items]);
}
