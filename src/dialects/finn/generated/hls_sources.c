/* The C++ and the synthesis script of FINN's HLS layers: stream widths and the part. */
#include "dialects/finn/generated/code.h"

#include <stdlib.h>
#include <strings.h>

#define BLANKS " \t\r\n"
#define WORD "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_:"

enum {
    MOST_ALIASES = 8, /* on the way from an argument to its element's type */
    MOST_ARGUMENT_BYTES = 256
};

static const char *past_blanks(const char *text)
{
    return text ? text + strspn(text, BLANKS) : NULL;
}

static const char *definition_at(const struct code_file *file, const char *text)
{
    const struct map_entry *entry = map_find(&file->definitions, text, strspn(text, WORD));
    return entry ? entry->value : NULL;
}

/* A template's argument: a product of numbers and of names for numbers. */
static int64_t count_at(const struct code_file *file, const char *text)
{
    for (int64_t product = 1, factor;; text++) {
        text = past_blanks(text);
        size_t size = strspn(text, WORD);
        if (size > 0 && strspn(text, "0123456789") == size)
            factor = strtoll(text, NULL, 10);
        else if (!read_integer(definition_at(file, text), &factor))
            return UNKNOWN;
        product = count_mul(product, factor);
        text = past_blanks(text + size);
        if (*text != '*')
            return *text == '>' || *text == ',' ? product : UNKNOWN;
    }
}

/* The argument after the template's first. */
static const char *second_argument(const char *first)
{
    int depth = 0;
    for (const char *at = first; *at && at < first + MOST_ARGUMENT_BYTES && depth >= 0; at++) {
        if (*at == ',' && depth == 0)
            return at + 1;
        depth += (*at == '<') - (*at == '>');
    }
    return "";
}

/* Of a stream of integers, of floats or of vectors of them, through any aliases. Or UNKNOWN. */
static int64_t bits_of_type(const struct code_file *file, const char *type)
{
    int64_t lanes = 1;
    for (int step = 0; type && step < MOST_ALIASES; step++) {
        type = past_blanks(type);
        const char *inner;
        size_t size = strspn(type, WORD);
        if (str_after(type, "ap_") && type[size] == '<')
            return count_mul(lanes, count_at(file, type + size + 1));
        if ((str_after(type, "float") && size == 5) || (str_after(type, "half") && size == 4))
            return count_mul(lanes, *type == 'f' ? 32 : 16);
        if ((inner = str_after(type, "hls::vector<")))
            lanes = count_mul(lanes, count_at(file, second_argument(inner)));
        else if (!(inner = str_after(type, "hls::stream<")))
            inner = definition_at(file, type);
        type = inner;
    }
    return UNKNOWN;
}

/* Each argument's type, by its name. Those that FINN passes by reference are the streams. */
static struct map read_arguments(struct code *code, const struct code_file *file)
{
    struct map arguments = {.arena = code->arena};
    const char *at = strstr(file->text, str_format(code->arena, "void %s", code->stem));
    const char *start = at ? strchr(at, '(') : NULL;
    int depth = 0;
    for (at = start; at && *at && *at != ')'; at++) {
        depth += (*at == '<') - (*at == '>');
        if (*at == ',' && depth == 0)
            start = at;
        if (*at == '&') {
            const char *name = past_blanks(at + 1);
            map_entry(&arguments, name, strspn(name, WORD))->value = (void *)(start + 1);
        }
    }
    return arguments;
}

/* If one operand is broadcast, finn-plus makes the other's port PE times too wide as well. */
static bool is_widened(const struct node *node, int64_t stated, int64_t bits)
{
    return layer_is(node, LAYER_ELEMENTWISE) &&
           (layer_axis(node, "lhs_shape", 1) == 1) != (layer_axis(node, "rhs_shape", 1) == 1) &&
           stated == count_mul(bits, layer_integer(node, "PE", UNKNOWN));
}

static void check_stream(struct code *code, const struct code_file *file,
                         const struct map *arguments, const char *name, const char *old_name,
                         int64_t bits)
{
    if (!map_get(arguments, name) && map_get(arguments, old_name))
        name = old_name;
    int64_t stated = bits_of_type(file, map_get(arguments, name));
    if (stated == UNKNOWN || bits == UNKNOWN)
        code_unchecked(code, str_format(code->arena, "the width of %s is not known", name));
    else if (stated != bits && !is_widened(code->node, stated, bits))
        code_report(code, file->name, "has %" PRId64 " bits on %s, but the model gives %" PRId64,
                    stated, name, bits);
}

static int64_t bits_on(const struct port *port)
{
    const struct node *node = port->node;
    if (port->derivation->raw)
        return port->derivation->raw->bits;
    /* An operand that is broadcast uses the first of PE lanes. */
    if (layer_is(node, LAYER_ELEMENTWISE))
        return count_mul(layer_integer(node, "PE", UNKNOWN), bits_of_format(&port->format));
    /* Live weights pass through a loader, which gathers SIMD beats for the unit. */
    if (layer_integer(node, "dynamic_input", 0) && port == &node->inputs.items[WEIGHTS])
        return count_mul(port_width(port), layer_integer(node, "SIMD", UNKNOWN));
    return port_width(port);
}

/* One side of a DMA is its bus to the memory. */
static bool is_stream(const struct port *port)
{
    bool writes_memory = str_equal(layer_word(port->node, "direction", "in"), "out");
    return port->derivation &&
           !(layer_is(port->node, LAYER_DMA) && port->is_output == writes_memory);
}

static void check_constant_streams(struct code *code, const struct code_file *file,
                                   const struct map *arguments)
{
    static const char *const names[] = {"in0_V", "in1_V"};
    const struct node *node = code->node;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        bool has_stream = map_get(arguments, names[i]) != NULL;
        if (!node->inputs.items[i].derivation && !layer_integer(node, "mlo_max_iter", 0) &&
            has_stream != layer_streams_weights(node))
            code_report(code, file->name,
                        "has %s stream for its constant, but its mem_mode is '%s'",
                        has_stream ? "a" : "no", layer_word(node, "mem_mode", "internal_embedded"));
    }
}

static void check_streams(struct code *code, const struct code_file *file)
{
    const struct node *node = code->node;
    struct map arguments = read_arguments(code, file);
    EACH_PORT (port, node) {
        if (!is_stream(port))
            continue;
        size_t index = (size_t)(port - (port->is_output ? &node->outputs : &node->inputs)->items);
        check_stream(code, file, &arguments,
                     str_format(code->arena, "%s%zu_V", port->is_output ? "out" : "in", index),
                     port->is_output ? "out_V"
                     : index == 0    ? "in_V"
                                     : "weights_V",
                     bits_on(port));
    }
    if (layer_is(node, LAYER_ELEMENTWISE))
        check_constant_streams(code, file, &arguments);
    if (!layer_has_weights(node) && !layer_is(node, LAYER_THRESHOLDING))
        return;
    bool has_stream = map_get(&arguments, "in1_V") || map_get(&arguments, "weights_V");
    bool is_live = node->inputs.items[1].derivation || layer_integer(node, "mlo_max_iter", 0);
    if (!is_live && has_stream != layer_streams_weights(node))
        code_report(code, file->name, "has %s stream of weights, but its mem_mode is '%s'",
                    has_stream ? "a" : "no", layer_word(node, "mem_mode", "internal_decoupled"));
    else if (!is_live && has_stream)
        check_stream(code, file, &arguments, "in1_V", "weights_V",
                     memory_size_of(code->arena, node).bits);
}

/* Synthesis goes by the node's present name. */
static void check_script(struct code *code)
{
    const struct node *node = code->node;
    const char *name = str_format(code->arena, "hls_syn_%s.tcl", code->stem);
    if (!str_equal(code->stem, node->name.text) && !*layer_word(node, "ipgen_path", ""))
        code_report(code, name, "was made for a node of another name");
    const char *part = code->graph->model->target.part;
    const char *text = part ? code_read(code, name).text : NULL;
    static const char command[] = "set config_proj_part \"";
    const char *stated = text ? str_after(strstr(text, command), command) : NULL;
    if (stated && strncasecmp(stated, part, strlen(part)) != 0)
        code_report(code, name, "is for the part %s, not %s",
                    str_copy(code->arena, stated, strcspn(stated, "\"\n")), part);
}

void check_hls_sources(struct code *code)
{
    const struct node *node = code->node;
    struct code_file file =
        code_read_source(code, str_format(code->arena, "top_%s.cpp", code->stem));
    code->is_compared = file.text != NULL;
    if (!file.text)
        return;
    check_hls_settings(code, &file);
    if (!layer_is(node, LAYER_ATTENTION)) /* whose streams have the types of its library */
        check_streams(code, &file);
    check_hls_types(code, &file);
    check_script(code);
}
