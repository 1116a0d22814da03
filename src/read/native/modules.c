#include "read/native/modules.h"

#include "read/native/interface.h"
#include "read/native/order.h"

static const char *const module_keys[] = {"toolchain", "verilog_parameters",
                                          "interface", "dependence_files",
                                          "stream",    "black_box",
                                          "depth",     "output_depth",
                                          "tied",      NULL};

struct word native_module_name(struct native_reader *r, struct word written)
{
    const char *name = str_after(written.text, "\\");
    if (name)
        written.text = str_copy(r->arena, name, strlen(name) - str_ends_with(name, " "));
    return written;
}

static struct depth_parameter read_depth(struct native_reader *r, const struct tree_pair *field)
{
    static const char *const keys[] = {"parameter", "unit", NULL};
    static const char *const units[] = {[DEPTH_BEATS] = "beats",
                                        [DEPTH_BYTES] = "bytes",
                                        [DEPTH_ADDRESS_BITS] = "address_bits",
                                        NULL};
    const struct tree *fields = field_mapping(r, field);
    if (!fields)
        return (struct depth_parameter){0};
    fields_allow_only(r, fields, keys);
    const struct tree_pair *name = field_stated(fields, "parameter");
    const struct tree_pair *unit = field_stated(fields, "unit");
    if (!name)
        field_report_missing(r, field->key.loc,
                             str_format(r->arena, "'depth' of %s", reader_subject(r)), "parameter");
    int choice = unit ? field_choice(r, unit, units) : DEPTH_BEATS;
    return choice < 0 ? (struct depth_parameter){0}
                      : (struct depth_parameter){field_word(r, name), (enum depth_unit)choice};
}

struct module_facts native_read_module_facts(struct native_reader *r, const struct tree *fields)
{
    struct module_facts facts = {.depth = read_depth(r, field_stated(fields, "depth"))};
    facts.output_depth = larger_of(
        field_count(r, field_stated(fields, "output_depth"), 0, "a count of beats, 0 or more"), 0);
    facts.tied = field_integers(r, field_stated(fields, "tied"), OR_UNKNOWN);
    return facts;
}

static void read_entries(struct native_reader *r, const struct tree *entries,
                         struct module_description *module)
{
    EACH_PAIR (pair, entries) {
        if (pair->value.kind != TREE_MAPPING && home_of_key(pair->key.text)) {
            field_report_misplaced(r, &pair->key);
            continue;
        }
        const struct tree *fields = tree_is_null(&pair->value) ? NULL : field_mapping(r, pair);
        const struct interface *interface = fields ? native_read_interface_entry(r, fields) : NULL;
        if (data_index(pair->key.text, false) == 0)
            module->input = interface;
        else if (data_index(pair->key.text, true) == 0)
            module->output = interface;
    }
}

static void read_module(struct native_reader *r, const struct tree_pair *entry)
{
    const struct tree *fields = field_mapping(r, entry);
    if (!fields)
        return;
    size_t reported = r->findings->list.count;
    struct module_description *module = NEW(r->arena, struct module_description);
    module->name = native_module_name(r, (struct word){entry->key.text, entry->key.loc});
    r->module_name = module->name.text;

    fields_allow_only(r, fields, module_keys);
    module->is_black_box = field_bool(r, field_stated(fields, "black_box"), false);
    module->facts = native_read_module_facts(r, fields);
    const struct tree *entries = field_mapping(r, field_stated(fields, "interface"));
    if (entries)
        read_entries(r, entries, module);

    r->module_name = NULL;
    map_add(&r->graph->model->modules, module->name.text, module);
    /* A fault in the entry is reported once, and not again for each node. */
    if (r->findings->list.count == reported)
        map_add(&r->module_fields, module->name.text, fields);
}

void native_read_modules(struct native_reader *r, const struct tree_pair *field)
{
    r->findings->section = PASS_HARDWARE;
    const struct tree *modules = tree_is_null(&field->value) ? NULL : field_mapping(r, field);
    if (modules)
        EACH_PAIR (entry, modules)
            if (!tree_is_null(&entry->value))
                read_module(r, entry);
    r->findings->section = PASS_ALL;
}
