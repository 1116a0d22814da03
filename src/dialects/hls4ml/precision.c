#include "dialects/hls4ml/precision.h"

#include "ir/edits.h"

static const char *const roundings[] = {[ROUND_DOWN] = "TRN",
                                        [ROUND_TO_ZERO] = "TRN_ZERO",
                                        [ROUND_HALF_UP] = "RND",
                                        [ROUND_HALF_TO_ZERO] = "RND_ZERO",
                                        [ROUND_HALF_FROM_ZERO] = "RND_INF",
                                        [ROUND_HALF_DOWN] = "RND_MIN_INF",
                                        [ROUND_HALF_EVEN] = "RND_CONV"};
static const char *const overflows[] = {[OVERFLOW_WRAPS] = "WRAP",
                                        [OVERFLOW_SATURATES] = "SAT",
                                        [OVERFLOW_SYMMETRIC] = "SAT_SYM",
                                        [OVERFLOW_TO_ZERO] = "SAT_ZERO"};

/* Each reader takes and may give NULL, for text that is not as it should be. */
static const char *skip(const char *text, const char *optional)
{
    text = text ? text + strspn(text, " ") : NULL;
    return str_after(text, optional) ? str_after(text, optional) : text;
}

static const char *read_integer(const char *text, int *integer)
{
    text = skip(text, "");
    bool is_negative = str_after(text, "-");
    text = str_read_index(skip(text, "-"), integer);
    *integer *= is_negative ? -1 : 1;
    return skip(text, "");
}

static const char *read_mode(const char *text, const char *const *names, size_t count, size_t *mode)
{
    if (!str_after(text, ","))
        return text;
    text = skip(skip(text + 1, "AP_"), "AC_");
    for (*mode = 0; *mode < count; ++*mode) {
        const char *rest = names[*mode] ? skip(str_after(text, names[*mode]), "") : NULL;
        if (rest && (*rest == ',' || *rest == '>'))
            return rest;
    }
    return NULL;
}

struct number_type hls_type_named(const char *text)
{
    text = skip(text, "ap_");
    bool is_signed = !str_after(text, "u");
    text = skip(text, "u");
    int width = 0, integer = 0;
    size_t rounding = ROUND_DOWN, overflow = OVERFLOW_WRAPS;
    if (str_after(text, "int<")) {
        text = read_integer(str_after(text, "int<"), &width);
        integer = width;
        rounding = ROUND_TO_ZERO; /* as C converts to an integer */
    } else {
        text =
            read_integer(str_after(read_integer(str_after(text, "fixed<"), &width), ","), &integer);
        text = read_mode(text, roundings, COUNT_OF(roundings), &rounding);
        text = skip(read_mode(text, overflows, COUNT_OF(overflows), &overflow), ",0");
    }
    if (!str_equal(text, ">"))
        return (struct number_type){0};
    struct number_type type = number_type_fixed(width, (int64_t)width - integer, is_signed);
    type.rounding = (enum rounding)rounding;
    type.overflow = (enum overflow)overflow;
    return type;
}

struct number_type hls_type(const struct node *node, const char *key)
{
    struct number_type type = hls_type_named(hls_word(node, key));
    type.key = key;
    type.loc = hls_loc(node, key);
    return type;
}

struct stored_tensor hls_stored(struct arena *arena, const struct node *node, const char *name)
{
    const struct port *port = ports_find(&node->inputs, name);
    if (!port)
        return (struct stored_tensor){0};
    return (struct stored_tensor){port_details(port)->data, shape_count_from(&port->shape, 0),
                                  hls_type(node, str_format(arena, "%s_t", name)),
                                  .is_printed = true};
}

const char *hls_type_text(struct arena *arena, const struct number_type *type)
{
    bool is_default = type->rounding == ROUND_DOWN && type->overflow == OVERFLOW_WRAPS;
    return str_format(
        arena, "%sfixed<%d,%d%s>", type->is_signed ? "" : "u", type->width,
        type->width - type->fraction,
        is_default || !roundings[type->rounding]
            ? ""
            : str_format(arena, ",%s,%s", roundings[type->rounding], overflows[type->overflow]));
}

const char *hls_advise_type(struct finding *finding, const struct node *node,
                            const struct number_type *type)
{
    struct arena *arena = finding->arena;
    const char *key = type->key ? type->key : "result_t";
    if (node_is_hardware(node))
        edit_parameter(finding, node, key, "%s", hls_type_text(arena, type));
    return str_format(arena, "set %s['%.*s'] = '%s'", hls_config_key(arena, node, "Precision"),
                      (int)(strlen(key) - strlen("_t")), key, hls_type_text(arena, type));
}
