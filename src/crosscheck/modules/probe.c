#include "crosscheck/modules/probe.h"

#include "crosscheck/modules/literals.h"
#include "ir/verilog_names.h"

static void add_derived_widths(struct arena *arena, struct probe_instance *instance)
{
    const struct node *node = instance->node;
    EACH_PORT (port, node) {
        for (int entry = 0; entry < 2 && port_is_tensor(port); entry++) {
            int64_t bits = format_precision(&port->format, (unsigned)entry);
            const char *name = port->node->hardware.naming->implied_parameter(arena, port, entry);
            if (bits != UNKNOWN && is_verilog_identifier(name) &&
                !settings_find(&node->hardware.parameters, name))
                PUSH(arena, instance->parameters,
                     (struct probe_parameter){.name = name,
                                              .literal = str_format(arena, "%" PRId64, bits),
                                              .is_derived = true});
        }
    }
}

static void gather_parameters(struct arena *arena, struct probe *probe,
                              struct probe_instance *instance)
{
    const struct hardware *hardware = &instance->node->hardware;
    const struct header *header = instance->header =
        header_of(probe->arena, &probe->headers, instance->file, hardware->module.text);
    EACH (setting, hardware->parameters) {
        const struct value *value = &setting->value;
        if (!setting_is_trusted(probe->doubts, setting) || value->kind == VALUE_NULL ||
            (value->kind == VALUE_LIST && value->count == 0))
            continue;
        const struct declared_parameter *declared = map_get(&header->parameters, setting->name);
        struct probe_parameter parameter = {setting->name, literal_of(arena, setting, declared)};
        if (value->kind == VALUE_LIST) {
            parameter.array_type = item_type_of(arena, value, declared);
            parameter.array_ranges = list_ranges_of(arena, value);
            parameter.packed_list = declared && declared->is_packed ? value : NULL;
        }
        PUSH(arena, instance->parameters, parameter);
    }
    if (hardware->naming && hardware->naming->implied_parameter)
        add_derived_widths(arena, instance);
    gather_interfaces(arena, probe, instance);
}

static const char *signature_of(struct arena *arena, const struct probe_instance *instance)
{
    struct text signature = {.arena = arena};
    text_addf(&signature, "%s\n%s\n", instance->file->path, instance->node->hardware.module.text);
    EACH (parameter, instance->parameters)
        text_addf(&signature, "%s=%s\n", parameter->name, parameter->literal);
    EACH (port, instance->interfaces)
        text_addf(&signature, "%s:%s[%" PRId64 "]\n", port->name, port->literal, port->elements);
    /* These choose among rival definitions of the modules below it. */
    if (!instance->file->is_stub)
        EACH (file, instance->node->hardware.files)
            text_addf(&signature, "%s\n", file->text);
    return signature.data;
}

struct probe_instance *probe_instance_for(struct probe *probe, const struct node *node,
                                          struct rtl_file *file)
{
    struct arena scratch;
    arena_begin_scratch(&scratch, probe->arena->guard);
    struct probe_instance trial = {.number = probe->instances.count, .node = node, .file = file};
    gather_parameters(&scratch, probe, &trial);
    const char *signature = signature_of(&scratch, &trial);

    struct probe_instance *instance = map_get(&probe->by_signature, signature);
    if (!instance) {
        instance = NEW(probe->arena, struct probe_instance);
        *instance = (struct probe_instance){.number = trial.number, .node = node, .file = file};
        gather_parameters(probe->arena, probe, instance);
        /* Saves a run that would only find that the user's module has no such parameter. */
        static const struct message absent = {.code = "PINNOTFOUND", .text = "not found"};
        EACH (parameter, instance->parameters)
            if (parameter->is_derived && !file->is_stub && !strstr(file->text.data, "`include") &&
                !rtl_file_mentions(file, parameter->name))
                parameter->refusal = &absent;
        map_add(&probe->by_signature, signature, instance);
        PUSH(probe->arena, probe->instances, instance);
    }
    guard_release(probe->arena->guard);
    return instance;
}

struct probe_instance *probe_add_copy(struct probe *probe, const struct probe_instance *original)
{
    struct probe_instance *copy = NEW(probe->arena, struct probe_instance);
    *copy = (struct probe_instance){.number = probe->instances.count,
                                    .node = original->node,
                                    .file = original->file,
                                    .header = original->header,
                                    .choices = original->choices};
    EACH (parameter, original->parameters)
        PUSH(probe->arena, copy->parameters, *parameter);
    EACH (port, original->interfaces)
        PUSH(probe->arena, copy->interfaces, *port);
    PUSH(probe->arena, probe->instances, copy);
    return copy;
}

struct writer {
    struct text *text;
    struct probe_text *probe; /* NULL if nobody asks what the lines belong to */
    struct probe_instance *instance;
};

/* Claims the lines that were written since the last call. */
static void claim_lines(const struct writer *w, struct probe_parameter *parameter)
{
    if (!w->probe)
        return;
    for (size_t at = w->probe->text.size; at < w->text->size; at++)
        if (w->text->data[at] == '\n')
            PUSH(w->text->arena, w->probe->lines, (struct probe_line){w->instance, parameter});
    w->probe->text = (struct bytes){w->text->data, w->text->size};
}

static const char *localparam_name(const struct writer *w, const struct probe_parameter *parameter)
{
    return str_format(w->text->arena, "list%zu_%td", w->instance->number,
                      parameter - w->instance->parameters.items);
}

const char *probe_interface_name(struct arena *arena, const struct probe_instance *instance,
                                 const struct probe_parameter *interface)
{
    return str_format(arena, "i%zu_%td", instance->number, interface - instance->interfaces.items);
}

static void write_declarations(const struct writer *w)
{
    EACH (parameter, w->instance->parameters) {
        if (parameter->refusal || !parameter->by_localparam)
            continue;
        text_addf(w->text, "  localparam %s %s %s = %s;\n", parameter->array_type,
                  localparam_name(w, parameter), parameter->array_ranges, parameter->literal);
        claim_lines(w, parameter);
    }
    EACH (port, w->instance->interfaces) {
        if (port->refusal)
            continue;
        text_addf(w->text, "  %s %s", port->literal,
                  probe_interface_name(w->text->arena, w->instance, port));
        if (port->elements)
            text_addf(w->text, " [%" PRId64 "]", port->elements);
        text_add(w->text, " ();\n");
        claim_lines(w, port);
    }
}

static bool open_instance(const struct writer *w)
{
    struct arena *arena = w->text->arena;
    write_declarations(w);
    text_addf(w->text, "  %s\n", verilog_spelling(arena, w->instance->node->hardware.module.text));
    claim_lines(w, NULL);
    bool any = false;
    EACH (parameter, w->instance->parameters) {
        if (parameter->refusal)
            continue;
        /* Verilator crashes on a pattern for a packed array that another parameter sizes. */
        text_addf(w->text, "    %s .%s(%s)\n", any ? "," : "#(", parameter->name,
                  parameter->packed_list     ? "'0"
                  : parameter->by_localparam ? localparam_name(w, parameter)
                                             : parameter->literal);
        claim_lines(w, parameter);
        any = true;
    }
    text_addf(w->text, "  %s n%zu (\n", any ? ")" : "", w->instance->number);
    claim_lines(w, NULL);
    any = false;
    EACH (port, w->instance->interfaces) {
        if (port->refusal)
            continue;
        text_addf(w->text, "    %s .%s(%s)\n", any ? "," : " ", verilog_spelling(arena, port->name),
                  probe_interface_name(arena, w->instance, port));
        claim_lines(w, port);
        any = true;
    }
    return any;
}

bool probe_open_instance(struct text *text, struct probe_instance *instance)
{
    return open_instance(&(struct writer){text, NULL, instance});
}

struct probe_text probe_write(struct arena *arena, const struct probe_instances *instances)
{
    struct probe_text probe = {0};
    struct writer w = {&(struct text){.arena = arena}, &probe};
    /* A graph can give an enumeration's value only by its number. */
    text_add(w.text, "/* verilator lint_off ENUMVALUE */ module " PROBE_MODULE ";\n");
    claim_lines(&w, NULL);
    EACH (entry, *instances) {
        w.instance = *entry;
        open_instance(&w);
        text_add(w.text, "  );\n");
        claim_lines(&w, NULL);
    }
    w.instance = NULL;
    text_add(w.text, "endmodule\n");
    claim_lines(&w, NULL);
    return probe;
}
