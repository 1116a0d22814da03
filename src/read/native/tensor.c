#include "read/native/tensor.h"

#include "read/native/details.h"

enum {
    WIDEST_ELEMENT = 1 << 16 /* IEEE 1800-2017 6.9.1: tools may refuse wider vectors */
};

static const char *const tensor_keys[] = {"type",
                                          "precision",
                                          "shape",
                                          "size",
                                          "signed",
                                          "from",
                                          "from_result",
                                          "torch_dtype",
                                          "value",
                                          "torhc_dtype" /* sic: MASE's own */,
                                          "name",
                                          "data",
                                          "quantisation",
                                          "quantization",
                                          "strides",
                                          "view",
                                          "datatype",
                                          "range",
                                          NULL};

static const struct type_name {
    const char *name;
    enum format_kind kind;
    bool is_signed;
} type_names[] = {
    {"fixed", FORMAT_FIXED, true},
    {"ufixed", FORMAT_FIXED, false},
    {"integer", FORMAT_FIXED, true},
    {"flexround", FORMAT_FIXED, true},
    {"logicnets", FORMAT_FIXED, true},
    {"float", FORMAT_FLOAT, true},
    {"mxint_hardware", FORMAT_BLOCK, true},
    {"mxint", FORMAT_BLOCK, true},
    {"binary", FORMAT_CODED, true},
    {"binary_residual", FORMAT_CODED, true},
    {"ternary", FORMAT_CODED, true},
    {"lutnet", FORMAT_CODED, true},
    {"minifloat_ieee", FORMAT_CODED, true},
    {"minifloat_denorm", FORMAT_CODED, true},
    {"log", FORMAT_CODED, true},
    {"block_fp", FORMAT_CODED, true},
    {"block_minifloat", FORMAT_CODED, true},
    {"block_log", FORMAT_CODED, true},
    {"NA", FORMAT_UNKNOWN, false},
};

static const char *port_subject(struct native_reader *r, const struct port *port)
{
    return str_format(r->arena, "'%s' of '%s'", port->name, r->node->label);
}

static const struct type_name *find_type(struct native_reader *r, const struct port *port,
                                         struct word type)
{
    for (size_t i = 0; i < COUNT_OF(type_names); i++)
        if (str_equal(type_names[i].name, type.text))
            return &type_names[i];

    const char *names[COUNT_OF(type_names) + 1] = {0};
    for (size_t i = 0; i < COUNT_OF(type_names); i++)
        names[i] = type_names[i].name;
    struct finding *finding =
        node_report(r->findings, RULE_UNKNOWN_TYPE, r->node, type.loc,
                    "%s has the unknown type '%s'", port_subject(r, port), type.text);
    struct nearest element = {.word = type.text};
    for (unsigned i = ELEMENT_NONE + 1; i < ELEMENT_COUNT; i++)
        nearest_offer(&element, element_type_name(i));
    if (!str_typo_of(type.text, names) && nearest_typo(&element))
        finding_help(finding, "did you mean '%s'?", element.best);
    else
        finding_offer_names(finding, type.text, names);
    return NULL;
}

static bool starts_with_integers(const struct value *list, uint32_t count)
{
    if (list->kind != VALUE_LIST || list->count < count)
        return false;
    for (uint32_t i = 0; i < count; i++)
        if (list->items[i].kind != VALUE_INTEGER || list->items[i].opens)
            return false;
    return true;
}

/* What is wrong with a width and a second entry for this kind of format, or NULL. */
static const char *precision_fault(enum format_kind kind, int64_t width, int64_t second)
{
    if (kind == FORMAT_FLOAT && width != 16 && width != 32 && width != 64)
        return "a float has 16, 32 or 64 bits";
    if (width < 1)
        return "the width must be at least 1";
    if (width > WIDEST_ELEMENT)
        return "the width must be at most 65536";
    if (kind == FORMAT_FIXED && (second < 0 || second > width))
        return "the fraction must be from 0 to the width";
    if (kind == FORMAT_BLOCK && (second < 1 || second > WIDEST_ELEMENT))
        return "the exponent's width must be from 1 to 65536";
    return NULL;
}

static void read_precision(struct native_reader *r, struct port *port, const struct tree *fields,
                           const struct type_name *type)
{
    const struct tree_pair *field = field_find(r, fields, "precision", NULL);
    if (!field) {
        field_report_missing(r, port->loc, port_subject(r, port), "precision");
        return;
    }
    const struct value *precision = &field_shared_list(r, &field->value)->value;
    bool is_pair = type->kind == FORMAT_FIXED || type->kind == FORMAT_BLOCK;
    if (!starts_with_integers(precision, is_pair ? 2 : 1) || (is_pair && precision->count > 2)) {
        field_report_invalid(r, field,
                             type->kind == FORMAT_FIXED   ? "two integers, [width, fraction]"
                             : type->kind == FORMAT_BLOCK ? "two integers, [mantissa, exponent]"
                                                          : "a list that starts with the width");
        return;
    }

    int64_t width = precision->items[0].integer, second = is_pair ? precision->items[1].integer : 0;
    const char *fault = precision_fault(type->kind, width, second);
    if (fault) {
        finding_help(node_report(r->findings, RULE_INVALID_PRECISION, r->node, field->value.loc,
                                 "%s has the precision %s, which the type %s does not allow",
                                 port_subject(r, port), value_text(r->arena, precision),
                                 type->name),
                     "%s", fault);
        return;
    }
    struct format *format = &port->format;
    format->kind = (uint8_t)type->kind;
    format->width = (int32_t)width;
    format->fraction = (int32_t)second;
    format->precision = precision;
    format->loc = field->value.loc;
    format->is_signed = field_bool(r, field_find(r, fields, "signed", NULL), type->is_signed);
}

static void read_format(struct native_reader *r, struct port *port, const struct tree *fields,
                        struct word type_word)
{
    /* The commonest type is spared the search. */
    enum element_type element = str_equal(type_word.text, type_names[0].name)
                                    ? ELEMENT_NONE
                                    : element_named(type_word.text);
    const struct tree_pair *precision = element ? field_find(r, fields, "precision", NULL) : NULL;
    if (precision) {
        finding_help(node_report(r->findings, RULE_INVALID_PRECISION, r->node, precision->value.loc,
                                 "%s is %s, which takes no precision", port_subject(r, port),
                                 type_word.text),
                     "remove it, or use the type fixed or float");
    } else if (element) {
        port->format = format_of_element(element, type_word.loc);
    } else if (type_word.text && !str_equal(type_word.text, "?")) {
        const struct type_name *type = find_type(r, port, type_word);
        if (type && type->kind != FORMAT_UNKNOWN)
            read_precision(r, port, fields, type);
    }
}

static void read_shape(struct native_reader *r, struct port *port, const struct tree_pair *field)
{
    const struct tree *list = &field->value;
    int64_t least = port->format.element || str_equal(port->format.name, "?") ? 0 : 1;
    if (tree_is_unknown(list)) {
        port->shape.loc = list->loc;
        return;
    }
    /* A plain yaml.dump writes torch.Size([2, 8]) as a call with one argument, the tuple. */
    if (list->kind == TREE_SEQUENCE && list->count == 1 && list->items->kind == TREE_SEQUENCE)
        list = list->items;
    if (list->kind != TREE_SEQUENCE) {
        field_report_invalid(r, field, "a list of integers");
        return;
    }

    struct shared_list *shared = field_shared_list(r, list);
    if (shared->sizes) {
        port->shape =
            (struct shape){.dims = shared->sizes, .rank = list->count, .loc = field->value.loc};
        return;
    }

    int64_t *dims = NEW_ARRAY(r->arena, int64_t, list->count);
    struct shape shape = {.dims = dims, .rank = list->count, .loc = field->value.loc};
    bool huge = false, positive = true;
    for (uint32_t i = 0; i < list->count; i++) {
        dims[i] = UNKNOWN;
        if (tree_is_unknown(&list->items[i]))
            continue;
        struct value size = tree_value(r->arena, &list->items[i]);
        if (size.kind != VALUE_INTEGER && size.kind != VALUE_HUGE_INTEGER) {
            field_report_invalid(r, field, "a list of integers");
            return;
        }
        huge |= size.kind == VALUE_HUGE_INTEGER;
        positive &= size.kind == VALUE_HUGE_INTEGER || size.integer >= least;
        dims[i] = size.integer;
    }

    bool overflows = huge || shape_overflows(&shape);
    if (positive && !overflows && shape.rank <= MAX_RANK) {
        port->shape = shape;
        shared->sizes = shape_count_from(&shape, 0) > 0 ? dims : NULL;
        return;
    }
    struct finding *finding =
        node_report(r->findings, positive && overflows ? RULE_SIZE_OVERFLOW : RULE_INVALID_SHAPE,
                    r->node, shape.loc, "%s has the shape %s", port_subject(r, port),
                    value_text(r->arena, &shared->value));
    if (!positive)
        finding_help(finding, least
                                  ? "every dimension must be at least 1"
                                  : "no dimension can be negative; write an unknown one as \"?\"");
    else if (overflows)
        finding_help(finding, "its element count does not fit in 63 bits");
    else
        finding_help(finding, "a tensor has at most %d dimensions", MAX_RANK);
}

/* What MASE writes for a float, a string or a dtype. */
static bool is_shape_of_zero(const struct tree *shape)
{
    return shape->kind == TREE_SEQUENCE && shape->count == 1 && shape->items->kind == TREE_SCALAR &&
           str_equal(shape->items->text, "0");
}

/* MASE describes a scalar option, or any other Python object, in a tensor's terms. */
static bool is_option(const struct native_reader *r, const struct port *port,
                      const struct tree *fields, struct word type)
{
    if (str_after(type.text, "<class ") || str_equal(type.text, "model_specific_input"))
        return true;
    const struct tree_pair *shape = tree_find(fields, "shape");
    if (!shape || port->is_output || str_ends_with(port->name, "weight") ||
        str_ends_with(port->name, "bias"))
        return false;
    /* The dtype of x.to(y.dtype) has a producer. A data input that has one is a tensor. */
    if (r->graph->model->operator_key && is_shape_of_zero(&shape->value))
        return !port->from.text || port->role == PORT_PARAMETER;
    return tree_is_null(&shape->value) && !port->from.text;
}

static void report_undescribed(struct native_reader *r, const struct port *port)
{
    bool is_data_input = !port->is_output && port->role == PORT_DATA;
    finding_help(node_report(r->findings, RULE_MISSING_FIELD, r->node, port->loc, "%s has no %s",
                             port_subject(r, port),
                             is_data_input ? "'from'" : "'type' and no 'shape'"),
                 is_data_input ? "name the node that produces it"
                               : "describe it, as in {type: fixed, precision: [8, 3], shape: [4]}");
    r->node->incomplete = r->graph->unlinked = true;
}

void native_read_tensor(struct native_reader *r, struct port *port, const struct tree *fields)
{
    fields_check_keys(r, fields, tensor_keys);
    native_read_details(r, port, fields);
    const struct tree_pair *type_field = field_find(r, fields, "type", NULL);
    const struct tree_pair *shape_field = field_find(r, fields, "shape", "size");
    if (!type_field && !shape_field && !tree_find(fields, "precision") &&
        (port->from.text || !tree_find(fields, "shape"))) {
        port->bare = port->from.text != NULL;
        if (!port->bare && !tree_find(fields, "datatype"))
            report_undescribed(r, port);
        return;
    }

    struct word type_word = field_word(r, type_field);
    port->format.name = type_word.text;
    port->format.name_loc = type_word.loc;
    if (is_option(r, port, fields, type_word)) {
        port->role = PORT_OPTION;
        return;
    }

    if (!type_field)
        field_report_missing(r, port->loc, port_subject(r, port), "type");
    read_format(r, port, fields, type_word);

    if (shape_field)
        read_shape(r, port, shape_field);
    else
        field_report_missing(r, port->loc, port_subject(r, port), "shape");
}
