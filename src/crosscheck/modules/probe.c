#include "crosscheck/modules/probe.h"

#include "crosscheck/modules/parameter_values.h"
#include "ir/verilog_names.h"

/* Everything but plain characters is escaped, so a value cannot end the string or name a macro. */
static void add_string_literal(struct text *text, const char *string)
{
    text_add(text, "\"");
    for (const unsigned char *at = (const unsigned char *)string; *at; at++) {
        if (*at < ' ' || *at > '~' || strchr("\"\\`", *at))
            text_addf(text, "\\%03o", *at);
        else
            text_add_bytes(text, at, 1);
    }
    text_add(text, "\"");
}

static void add_huge_integer(struct text *text, const char *written)
{
    static const char base_letters[] = {[2] = 'b', [8] = 'o', [10] = 'd', [16] = 'h'};
    struct numeral numeral = numeral_of(written);
    text_addf(text, "%s%zu's%c0%s", numeral.is_negative ? "-" : "", 4 * strlen(numeral.digits) + 4,
              base_letters[numeral.base], numeral.digits);
}

/* Verilog wants a digit on each side of the point. */
static void add_real(struct text *text, const char *written)
{
    for (const char *at = written; *at; at++) {
        bool is_point = *at == '.';
        text_add(text, is_point && (at == written || at[-1] < '0') ? "0" : "");
        text_add_bytes(text, at, 1);
        text_add(text, is_point && (at[1] < '0' || at[1] > '9') ? "0" : "");
    }
}

static void add_scalar(struct text *text, const struct value *value)
{
    int64_t integer = value->integer;
    if (value->kind == VALUE_STRING)
        add_string_literal(text, value->text);
    else if (value->kind == VALUE_REAL)
        add_real(text, value->text);
    else if (value->kind == VALUE_HUGE_INTEGER)
        add_huge_integer(text, value->text);
    else if (integer > INT32_MIN && integer <= INT32_MAX)
        text_addf(text, "%" PRId64, integer);
    else
        text_addf(text, "64'sh%" PRIx64, (uint64_t)integer);
}

static void add_literal(struct text *text, const struct value *value)
{
    if (value->kind != VALUE_LIST) {
        add_scalar(text, value);
        return;
    }
    text_add(text, "'{");
    for (uint32_t i = 0; i < value->count; i++) {
        /* Verilator limits the tokens on a line. */
        text_add(text, i == 0 ? "" : i % 64 ? "," : ",\n");
        for (int open = 0; open < value->items[i].opens; open++)
            text_add(text, "'{");
        add_scalar(text, &value->items[i]);
        for (int close = 0; close < value->items[i].closes; close++)
            text_add(text, "}");
    }
    text_add(text, "}");
}

/* The type of a list's items, or NULL if it is no list. */
static const char *array_type_of(struct arena *arena, const struct value *value)
{
    if (value->kind != VALUE_LIST)
        return NULL;
    const char *type = "int";
    size_t most_digits = 0;
    for (uint32_t i = 0; i < value->count; i++) {
        const struct value *item = &value->items[i];
        if (item->kind == VALUE_STRING || item->kind == VALUE_REAL)
            return item->kind == VALUE_STRING ? "string" : "real";
        if (item->kind == VALUE_HUGE_INTEGER && strlen(item->text) > most_digits)
            most_digits = strlen(item->text);
        if (item->integer <= INT32_MIN || item->integer > INT32_MAX)
            type = "longint";
    }
    return most_digits ? str_format(arena, "logic signed [%zu:0]", 4 * most_digits + 3) : type;
}

/* "[0:1][0:2]" for two lists of three. */
static const char *array_ranges_of(struct arena *arena, const struct value *list)
{
    struct text ranges = {.arena = arena};
    for (int depth = 0; depth <= list->items[0].opens; depth++)
        text_addf(&ranges, "[0:%u]", list_length_at(list, depth) - 1);
    return ranges.data;
}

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

static void gather_parameters(struct arena *arena, const struct doubts *doubts,
                              struct probe_instance *instance)
{
    const struct hardware *hardware = &instance->node->hardware;
    EACH (parameter, hardware->parameters) {
        const struct value *value = &parameter->value;
        if (!setting_is_trusted(doubts, parameter) || value->kind == VALUE_NULL ||
            (value->kind == VALUE_LIST && value->count == 0))
            continue;
        struct text literal = {.arena = arena};
        if (parameter->is_quoted && value->kind != VALUE_STRING &&
            rtl_file_declares_string(instance->file, parameter->name))
            add_string_literal(&literal, value->text);
        else
            add_literal(&literal, value);
        PUSH(arena, instance->parameters,
             (struct probe_parameter){
                 .name = parameter->name,
                 .literal = literal.data,
                 .array_type = array_type_of(arena, value),
                 .array_ranges = value->kind == VALUE_LIST ? array_ranges_of(arena, value) : NULL});
    }
    if (hardware->naming && hardware->naming->implied_parameter)
        add_derived_widths(arena, instance);
}

static const char *signature_of(struct arena *arena, const struct probe_instance *instance)
{
    struct text signature = {.arena = arena};
    text_addf(&signature, "%s\n%s\n", instance->file->path, instance->node->hardware.module.text);
    EACH (parameter, instance->parameters)
        text_addf(&signature, "%s=%s\n", parameter->name, parameter->literal);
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
    gather_parameters(&scratch, probe->doubts, &trial);
    const char *signature = signature_of(&scratch, &trial);

    struct probe_instance *instance = map_get(&probe->by_signature, signature);
    if (!instance) {
        instance = NEW(probe->arena, struct probe_instance);
        *instance = (struct probe_instance){.number = trial.number, .node = node, .file = file};
        gather_parameters(probe->arena, probe->doubts, instance);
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

/* Claims the lines that were written since the last call. */
static void claim_lines(struct probe_text *probe, const struct text *text, struct probe_line line)
{
    for (size_t at = probe->text.size; at < text->size; at++)
        if (text->data[at] == '\n')
            PUSH(text->arena, probe->lines, line);
    probe->text = (struct bytes){text->data, text->size};
}

static const char *localparam_name(struct arena *arena, const struct probe_instance *instance,
                                   const struct probe_parameter *parameter)
{
    return str_format(arena, "list%zu_%td", instance->number,
                      parameter - instance->parameters.items);
}

struct probe_text probe_write(struct arena *arena, const struct probe_instances *instances)
{
    struct probe_text probe = {0};
    struct text text = {.arena = arena};
    /* A graph can give an enumeration's value only by its number. */
    text_add(&text, "/* verilator lint_off ENUMVALUE */ module " PROBE_MODULE ";\n");
    claim_lines(&probe, &text, (struct probe_line){0});

    EACH (entry, *instances) {
        struct probe_instance *instance = *entry;
        bool any = false;
        EACH (parameter, instance->parameters) {
            if (parameter->refusal || !parameter->by_localparam)
                continue;
            text_addf(&text, "  localparam %s %s %s = %s;\n", parameter->array_type,
                      localparam_name(arena, instance, parameter), parameter->array_ranges,
                      parameter->literal);
            claim_lines(&probe, &text, (struct probe_line){instance, parameter});
        }
        text_addf(&text, "  %s\n", verilog_spelling(arena, instance->node->hardware.module.text));
        claim_lines(&probe, &text, (struct probe_line){instance, NULL});
        EACH (parameter, instance->parameters) {
            if (parameter->refusal)
                continue;
            text_addf(&text, "    %s .%s(%s)\n", any ? "," : "#(", parameter->name,
                      parameter->by_localparam ? localparam_name(arena, instance, parameter)
                                               : parameter->literal);
            claim_lines(&probe, &text, (struct probe_line){instance, parameter});
            any = true;
        }
        text_addf(&text, "  %s n%zu ();\n", any ? ")" : "", instance->number);
        claim_lines(&probe, &text, (struct probe_line){instance, NULL});
    }
    text_add(&text, "endmodule\n");
    claim_lines(&probe, &text, (struct probe_line){0});
    return probe;
}
