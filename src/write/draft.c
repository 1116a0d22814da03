#include "write/draft.h"

#include <ctype.h>
#include <inttypes.h>

#include "ir/verilog_names.h"
#include "rtl/netlist/overrides.h"
#include "write/yaml_out.h"

#define PREFACE                                                                                    \
    "# Drafted by hwgate from the top level. To have more checked, state each result's type and\n" \
    "# shape and each stream's lanes, and then delete 'draft'.\n"

enum {
    MOST_KEYS = WIRE_COUNT + 1
};

/* An entry of 'interface'. */
struct entry {
    const char *name;
    const char *keys[MOST_KEYS], *values[MOST_KEYS];
    size_t count;
    struct overrides parameters; /* of a SystemVerilog interface */
    int64_t depth;
};

struct entries {
    struct entry *items;
    size_t count, capacity;
    const char *signature; /* of all but the depths */
};

/* The nodes of one module share an interface, if there are several and theirs are all alike. */
struct shared {
    struct entries entries;
    size_t nodes;
    bool differs, is_written;
};

struct draft_writer {
    struct arena *arena;
    const struct hierarchy *hierarchy;
    struct yaml_out out;
    struct map shared; /* by module */
};

static void add_key(struct entry *entry, const char *key, const char *value)
{
    entry->keys[entry->count] = key;
    entry->values[entry->count++] = value;
}

/* s_axis, for pins that are all named like s_axis_tdata or s_axis.tdata; else NULL. */
static const char *axis_prefix(struct arena *arena, const struct stream_end *end)
{
    const struct net *valid = end->wires[WIRE_VALID].net, *data = end->wires[WIRE_DATA].net;
    const struct net *ready = end->wires[WIRE_READY].net;
    size_t size = strlen(valid->name) - strlen("_tvalid");
    if (!data || !str_ends_with(valid->name, valid->is_member ? ".tvalid" : "_tvalid") ||
        !str_equal(str_after(data->name, str_copy(arena, valid->name, size + 1)), "tdata") ||
        (ready && !str_ends_with(ready->name, "tready")) ||
        (!valid->is_member && !is_verilog_identifier(valid->name)) || end->is_inferred ||
        (valid->bits > 1 && (valid->layout.ascends || end->wires[WIRE_DATA].bits == data->bits)))
        return NULL;
    return valid->bits > 1 ? str_format(arena, "%.*s[%" PRId64 "]", (int)size, valid->name,
                                        end->wires[WIRE_VALID].low)
                           : str_copy(arena, valid->name, size);
}

/* data_in_0, data_in_0_valid and data_in_0_ready need no mention. */
static bool has_usual_names(struct arena *arena, const struct stream_end *end, const char *name)
{
    const struct net *data = end->wires[WIRE_DATA].net, *ready = end->wires[WIRE_READY].net;
    const struct net *valid = end->wires[WIRE_VALID].net;
    return data && str_equal(data->name, name) && valid->bits == 1 &&
           str_equal(valid->name, str_format(arena, "%s_valid", name)) &&
           (!ready || str_equal(ready->name, str_format(arena, "%s_ready", name)));
}

static struct entry entry_of(struct draft_writer *w, const struct stream_end *end, size_t index)
{
    struct arena *arena = w->arena;
    struct entry entry = {str_format(arena, "data_%s_%zu", end->writes ? "out" : "in", index)};
    const char *prefix = axis_prefix(arena, end);
    if (prefix) {
        add_key(&entry, "protocol", "axis");
        add_key(&entry, "port", prefix);
    }
    for (enum wire_role role = 0; role < WIRE_COUNT; role++) {
        const struct net *pin = end->wires[role].net;
        const char *key = role == WIRE_DATA ? "port" : wire_role_names[role];
        if (!pin && (role == WIRE_DATA || role == WIRE_READY))
            add_key(&entry, key, "none");
        else if (pin && !prefix && !(role <= WIRE_READY && has_usual_names(arena, end, entry.name)))
            add_key(&entry, key,
                    str_format(arena, "%s%s",
                               pin->is_member ? pin->name : verilog_spelling(arena, pin->name),
                               slice_select(arena, end->wires[role])));
    }
    const struct net *valid = end->wires[WIRE_VALID].net;
    if (valid->is_member)
        entry.parameters = overrides_of(w->hierarchy->netlist, valid->declaration->parent);
    return entry;
}

static struct entries entries_of(struct draft_writer *w, const struct draft_node *node)
{
    struct entries entries = {0};
    struct text signature = {.arena = w->arena};
    EACH (arg, node->args) {
        if (arg->from) {
            PUSH(w->arena, entries, entry_of(w, arg->end, entries.count));
            entries.items[entries.count - 1].depth = arg->depth;
        }
    }
    EACH (end, node->results)
        PUSH(w->arena, entries, entry_of(w, *end, (size_t)(end - node->results.items)));
    EACH (entry, entries) {
        for (size_t i = 0; i < entry->count; i++)
            text_addf(&signature, "%s %s %s\n", entry->name, entry->keys[i], entry->values[i]);
        EACH (parameter, entry->parameters)
            text_addf(&signature, "%s=%s\n", parameter->name, element_name(parameter->value));
    }
    entries.signature = text_string(&signature);
    return entries;
}

/* Text is told from a number by its being whole bytes of letters. */
static const char *as_text(struct arena *arena, const struct element *constant)
{
    struct literal literal;
    bool is_number = constant_literal(constant, &literal);
    const char *text = constant_string(arena, constant);
    if (!is_number || !text)
        return is_number || *element_name(constant) != '"' ? NULL : text;
    size_t size = strlen(text);
    for (size_t i = 0; i < size; i++)
        if (!isalnum((unsigned char)text[i]) && !strchr("_./- ", text[i]))
            return NULL;
    return size >= 3 && literal.width == 8 * (long)size && !literal.is_signed ? text : NULL;
}

static void write_scalar(struct draft_writer *w, const struct element *constant, bool is_signed)
{
    const char *text = as_text(w->arena, constant), *written = element_name(constant);
    int64_t integer;
    struct literal literal;
    if (text)
        out_text(&w->out, text);
    else if (constant_literal(constant, &literal) && literal.width <= 32 &&
             constant_integer(constant, &integer) &&
             (integer >= 0 || is_signed || literal.is_signed))
        out_integer(&w->out, integer);
    else if (strchr(written, '\''))
        out_text(&w->out, written);
    else
        out_plain(&w->out, written);
}

static void write_overrides(struct draft_writer *w, const char *key, struct overrides overrides,
                            const struct draft_node *typed)
{
    if (!overrides.count && !(typed && typed->types.count))
        return;
    out_plain(&w->out, key);
    out_begin_mapping(&w->out, ON_ONE_LINE);
    for (size_t i = 0; typed && i < typed->types.count; i++) {
        out_text(&w->out, typed->types.items[i].name);
        out_text(&w->out,
                 str_format(w->arena, "logic [%" PRId64 ":0]", typed->types.items[i].bits - 1));
    }
    EACH (each, overrides) {
        out_text(&w->out, each->name);
        bool is_signed = layout_of(w->hierarchy->netlist, each->value->parent).is_signed;
        for (const struct element *at = each->value; at;) {
            if (element_is(at, "initarray"))
                out_begin_list(&w->out, ON_ONE_LINE);
            else if (element_is(at, "const"))
                write_scalar(w, at, is_signed);
            const struct element *next = element_after(at, each->value, true);
            for (; at != each->value->parent && (!next || at != next->parent); at = at->parent)
                if (element_is(at, "initarray"))
                    out_end_list(&w->out);
            at = next;
        }
    }
    out_end_mapping(&w->out);
}

/* The pins, the depths, or both. */
static void write_interface(struct draft_writer *w, struct entries entries, bool pins, bool depths)
{
    struct yaml_out *out = &w->out;
    bool is_open = false;
    EACH (entry, entries) {
        if (!(pins && entry->count) && !(depths && entry->depth))
            continue;
        if (!is_open) {
            out_plain(out, "interface");
            out_begin_mapping(out, pins ? OVER_LINES : ON_ONE_LINE);
        }
        is_open = true;
        out_plain(out, entry->name);
        out_begin_mapping(out, ON_ONE_LINE);
        for (size_t i = 0; pins && i < entry->count; i++)
            out_text_entry(out, entry->keys[i], entry->values[i]);
        if (pins)
            write_overrides(w, "parameters", entry->parameters, NULL);
        if (depths && entry->depth) {
            out_plain(out, "fifo_depth");
            out_integer(out, entry->depth);
        }
        out_end_mapping(out);
    }
    if (is_open)
        out_end_mapping(out);
}

static bool is_shared(const struct shared *shared)
{
    return shared->nodes > 1 && !shared->differs && *shared->entries.signature;
}

static const char *module_spelling(struct draft_writer *w, const struct instance *instance)
{
    const char *name = instance->module_name;
    return is_verilog_identifier(mangled_name(w->arena, name)) ? name
                                                               : verilog_spelling(w->arena, name);
}

static void write_modules(struct draft_writer *w, const struct draft *draft)
{
    bool is_open = false;
    EACH (node, draft->nodes) {
        if (!(*node)->instance)
            continue;
        struct shared fresh = {entries_of(w, *node)};
        const char *module = (*node)->instance->module_name;
        map_add(&w->shared, module, arena_copy(w->arena, &fresh, 1, sizeof fresh));
        struct shared *shared = map_get(&w->shared, module);
        shared->nodes++;
        shared->differs |= !str_equal(shared->entries.signature, fresh.entries.signature);
    }
    EACH (node, draft->nodes) {
        const struct instance *instance = (*node)->instance;
        struct shared *shared = instance ? map_get(&w->shared, instance->module_name) : NULL;
        if (!shared || !is_shared(shared) || shared->is_written)
            continue;
        if (!is_open) {
            out_plain(&w->out, "modules");
            out_begin_mapping(&w->out, OVER_LINES);
        }
        is_open = shared->is_written = true;
        out_text(&w->out, module_spelling(w, instance));
        out_begin_mapping(&w->out, OVER_LINES);
        write_interface(w, shared->entries, true, false);
        out_end_mapping(&w->out);
    }
    if (is_open)
        out_end_mapping(&w->out);
}

static void write_common(struct draft_writer *w, const struct draft_node *node)
{
    struct yaml_out *out = &w->out;
    out_plain(out, "common");
    out_begin_mapping(out, node->instance ? OVER_LINES : ON_ONE_LINE);
    out_text_entry(out, "op",
                   node->instance     ? "custom"
                   : node->args.count ? "output"
                                      : "placeholder");
    size_t args = 0;
    EACH (arg, node->args) {
        if (!arg->from)
            continue;
        if (!args) {
            out_plain(out, "args");
            out_begin_mapping(out, ON_ONE_LINE);
        }
        out_plain(out, str_format(w->arena, "data_in_%zu", args++));
        out_begin_mapping(out, ON_ONE_LINE);
        out_text_entry(out, "from", arg->from->name);
        if (arg->from_result) {
            out_plain(out, "from_result");
            out_integer(out, (int64_t)arg->from_result);
        }
        out_end_mapping(out);
    }
    if (args)
        out_end_mapping(out);

    for (size_t i = 0; i < node->results.count; i++) {
        if (i == 0) {
            out_plain(out, "results");
            out_begin_mapping(out, ON_ONE_LINE);
        }
        out_plain(out, str_format(w->arena, "data_out_%zu", i));
        out_begin_mapping(out, ON_ONE_LINE);
        out_text_entry(out, "type", "NA");
        out_text_entry(out, "shape", "?");
        out_end_mapping(out);
    }
    if (node->results.count)
        out_end_mapping(out);
    out_end_mapping(out);
}

static void write_hardware(struct draft_writer *w, const struct draft_node *node)
{
    struct yaml_out *out = &w->out;
    const struct instance *instance = node->instance;
    out_plain(out, "hardware");
    out_begin_mapping(out, OVER_LINES);
    out_text_entry(out, "module", module_spelling(w, instance));
    if (!str_equal(instance->path, str_format(w->arena, "%s_inst", node->name)))
        out_text_entry(out, "instance", instance->path);
    out_flag_entry(out, "black_box", instance->is_black_box);
    write_overrides(w, "verilog_parameters",
                    overrides_of(w->hierarchy->netlist,
                                 instance->module ? instance->module : instance->element),
                    node);
    write_interface(w, entries_of(w, node), !is_shared(map_get(&w->shared, instance->module_name)),
                    true);
    out_end_mapping(out);
}

const char *draft_to_native(struct arena *arena, const struct draft *draft)
{
    struct draft_writer w = {arena, draft->hierarchy, .shared = {.arena = arena}};
    struct yaml_out *out = &w.out;
    out_start(out, arena);
    out_begin_mapping(out, OVER_LINES);
    out_plain(out, "version");
    out_integer(out, 1);
    out_text_entry(out, "name", draft->hierarchy->top->module_name);
    out_flag_entry(out, "draft", true);
    write_modules(&w, draft);
    out_plain(out, "nodes");
    out_begin_list(out, OVER_LINES);
    EACH (node, draft->nodes) {
        out_begin_mapping(out, OVER_LINES);
        out_text_entry(out, "name", (*node)->name);
        write_common(&w, *node);
        if ((*node)->instance)
            write_hardware(&w, *node);
        out_end_mapping(out);
    }
    out_end_list(out);
    out_end_mapping(out);
    return str_format(arena, PREFACE "%s", out_finish(out));
}
