/* An ONNX node has the ports, types and attributes of its operator in the model's opset. Where the
 * model is tied to no opset, those of any one will do. */
#include "infer/judge.h"
#include "ir/arguments.h"

static bool is_positional(const struct port *port)
{
    return port->index >= 0 && port->role == PORT_DATA;
}

static const struct formal_port *formal_of(const struct signature *signature,
                                           const struct port *port)
{
    return formal_port_at(port->is_output ? &signature->results : &signature->operands,
                          (size_t)port->index);
}

/* The first port of known type for each letter. */
struct variables {
    const struct port *ports['Z' - 'A' + 1];
};

/* The port whose type this one must have, or NULL. */
static const struct port *bind(const struct judge *j, struct variables *variables,
                               const struct formal_port *formal, const struct port *port)
{
    if (!formal->variable)
        return NULL;
    const struct port **first = &variables->ports[formal->variable - 'A'], *earlier = *first;
    if (!earlier && element_of(j, port))
        *first = port;
    return earlier;
}

static bool fits(const struct judge *j, const struct signature *signature)
{
    struct variables variables = {0};
    EACH_PORT (port, j->node) {
        if (!is_positional(port))
            continue;
        const struct formal_port *formal = formal_of(signature, port);
        if (!formal)
            return false;
        const struct port *other = bind(j, &variables, formal, port);
        unsigned element = element_of(j, port);
        if (element &&
            (!element_in(element, formal->types) || (other && element_of(j, other) != element)))
            return false;
    }
    return true;
}

/* The newest that takes the node's ports, or ANY_OPSET if none does. */
static int fitting_opset(const struct judge *j, struct signatures *signatures)
{
    for (int opset = signatures->last; opset >= signatures->first; opset--)
        if (fits(j, signature_in(signatures, opset)))
            return opset;
    return ANY_OPSET;
}

/* Of the last run of opsets that take them. */
static int oldest_fitting_opset(const struct judge *j, struct signatures *signatures)
{
    int opset = fitting_opset(j, signatures);
    while (opset > signatures->first && fits(j, signature_in(signatures, opset - 1)))
        opset--;
    return opset;
}

static int stated_opset(const struct judge *j, const struct signatures *signatures)
{
    int64_t opset = j->d->graph->model->onnx_opset;
    return signatures->is_standard && opset > 0 && opset <= NEWEST_OPSET ? (int)opset : ANY_OPSET;
}

/* "onnx.Clip of opset 6" */
static const char *operator_text(const struct judge *j, int opset)
{
    const char *name = j->node->op_name.text;
    return opset == ANY_OPSET ? name : str_format(j->scratch, "%s of opset %d", name, opset);
}

static bool is_stated(const struct judge *j, const char *name, int opset)
{
    return settings_find(&j->node->attributes, name) ||
           (opset == ANY_OPSET && node_argument(j->scratch, j->d->doubts, j->node, name).present);
}

/* A graph with no opset may also use the native format's other ways to give an argument. */
static const struct formal_attribute *
formal_meant(const struct judge *j, const struct signature *signature, const char *name, int opset)
{
    EACH (formal, signature->attributes)
        if (str_equal(name, formal_attribute_native_name(j->node->op_name.text, formal)) ||
            (opset == ANY_OPSET && are_spellings_of_one(name, formal->name)))
            return formal;
    return NULL;
}

static void check_known(struct judge *j, struct signatures *signatures, int opset,
                        const struct setting *attribute)
{
    const char *name = attribute->name;
    /* ONNX keeps names with two underscores for tools. */
    if (str_after(name, "__") || str_after(name, "data_in_") ||
        (opset == ANY_OPSET && (op_operand_position(j->node->op, name) >= 0 ||
                                str_in_words(name, "layout weight_layout pad_order"))))
        return;
    struct finding *finding = REPORT(j->d, RULE_UNKNOWN_ATTRIBUTE, j->node, attribute->key,
                                     "'%s' has the attribute '%s', which %s does not take",
                                     j->node->label, name, operator_text(j, opset));
    struct nearest nearest = {.word = name};
    EACH (formal, signature_in(signatures, opset)->attributes)
        nearest_offer(&nearest, formal_attribute_native_name(j->node->op_name.text, formal));
    if (formal_meant(j, signature_in(signatures, ANY_OPSET), name, NEWEST_OPSET))
        finding_help(finding, "only other opsets have it; convert the model, or correct its opset");
    else if (nearest_typo(&nearest))
        finding_help(finding, "did you mean '%s'?", nearest.best);
    else
        finding_help(finding, "remove it");
}

/* YAML does not tell 1.0 from 1, so the reader of ONNX files checks the exact kind. */
static bool is_of_kind(const struct value *value, unsigned kinds, int opset)
{
    const unsigned whole = 1U << KIND_INT | 1U << KIND_INTS;
    const unsigned real = 1U << KIND_FLOAT | 1U << KIND_FLOATS;
    const unsigned lists = 1U << KIND_INTS | 1U << KIND_FLOATS;
    bool is_list = value->kind == VALUE_LIST;
    if (kinds & ~(whole | real) || value->kind == VALUE_NULL ||
        (value->kind == VALUE_STRING && opset == ANY_OPSET && kinds & lists)) /* 'axes: all' */
        return true;
    bool fits_kind = !is_list || kinds & lists || (opset == ANY_OPSET && value->count == 1);
    for (size_t i = 0; i < (is_list ? value->count : 1); i++) {
        const struct value *item = is_list ? &value->items[i] : value;
        double number;
        fits_kind &= value_is_number(item) || (kinds & real && value_real(item, &number)) ||
                     (item->kind == VALUE_STRING && str_equal(item->text, "?"));
    }
    return fits_kind;
}

static bool is_a_choice(const struct value *value, const char *choices)
{
    return value->kind == VALUE_NULL ||
           (value->kind == VALUE_STRING &&
            (str_equal(value->text, "?") || str_in_words(value->text, choices)));
}

static void check_value(struct judge *j, const struct setting *attribute,
                        const struct formal_attribute *formal, int opset)
{
    if (formal->choices ? is_a_choice(&attribute->value, formal->choices)
                        : is_of_kind(&attribute->value, formal->kinds, opset))
        return;
    struct finding *finding =
        REPORT(j->d, RULE_INVALID_ATTRIBUTE, j->node, attribute->loc, "'%s' of '%s' cannot be %s",
               attribute->name, j->node->label, value_text(j->scratch, &attribute->value));
    if (formal->choices)
        finding_help(finding, "use one of: %s", formal->choices);
    else
        finding_help(finding, "%s takes %s there", j->node->op_name.text,
                     attribute_kind_name(__builtin_ctz(formal->kinds)));
    j->is_broken = true;
}

static void check_attributes(struct judge *j, struct signatures *signatures, int opset)
{
    const struct signature *signature = signature_in(signatures, opset);
    EACH (attribute, j->node->attributes) {
        const struct formal_attribute *formal = formal_meant(j, signature, attribute->name, opset);
        if (!formal)
            check_known(j, signatures, opset, attribute);
        else if (str_equal(attribute->name, formal->name) && !str_equal(formal->name, "dtype"))
            check_value(j, attribute, formal, opset);
    }
    /* A subgraph that is left out is missing-subgraph. */
    EACH (formal, signature->attributes) {
        const char *name = formal_attribute_native_name(j->node->op_name.text, formal);
        if (formal->is_required && formal->kinds != 1U << KIND_GRAPH && !is_stated(j, name, opset))
            report_missing_argument(j, j->d->graph->model->is_native ? name : formal->name,
                                    "attribute");
    }
}

static void report_count(struct judge *j, enum rule rule, const char *fault, int opset)
{
    finding_help(REPORT(j->d, rule, j->node, j->node->name.loc, "'%s' %s", j->node->label, fault),
                 opset == ANY_OPSET ? "remove it"
                                    : "correct the node, or the model's opset: an attribute of one "
                                      "opset is often an operand in the next");
    j->is_broken = true;
}

static bool check_port_counts(struct judge *j, const struct signature *signature, int opset)
{
    EACH_PORT (port, j->node) {
        bool counts = is_positional(port) || (port->role == PORT_OMITTED && opset != ANY_OPSET);
        if (!counts || formal_of(signature, port))
            continue;
        report_count(j, port->is_output ? RULE_RESULT_COUNT : RULE_OPERAND_COUNT,
                     str_format(j->scratch, "has a '%s', which %s has not", port->name,
                                operator_text(j, opset)),
                     opset);
        return false;
    }
    for (size_t i = 0; opset != ANY_OPSET && i < signature->operands.count; i++) {
        if (signature->operands.items[i].is_optional || node_operand_at(j->node, (int)i) ||
            node_value_at(j->node, (int)i))
            continue;
        report_count(j, RULE_OPERAND_COUNT,
                     str_format(j->scratch, "has no 'data_in_%zu', which %s needs", i,
                                operator_text(j, opset)),
                     opset);
        return false;
    }
    return true;
}

int check_signature(struct judge *j, struct signatures *signatures)
{
    int stated = stated_opset(j, signatures), opset = stated;
    if (stated == ANY_OPSET) {
        opset = fitting_opset(j, signatures);
        opset = opset == ANY_OPSET ? signatures->last : opset;
    } else if (stated < signatures->first || stated > signatures->last) {
        bool is_early = stated < signatures->first;
        finding_help(REPORT(j->d, RULE_INVALID_FIELD, j->node, j->node->op_name.loc,
                            "'%s' is an %s, which opset %d does not have", j->node->label,
                            j->node->op_name.text, stated),
                     "the %s opset with that operator is %d", is_early ? "first" : "last",
                     is_early ? signatures->first : signatures->last);
        j->is_broken = true;
        return ANY_OPSET;
    }
    if (j->d->graph->model->onnx_opset > NEWEST_OPSET && signatures->is_standard)
        UNCHECKED(j->d, CHECK_SHAPES, j->node, j->node->op_name.loc,
                  "hwgate knows ONNX's operators only up to opset %d", NEWEST_OPSET);
    check_attributes(j, signatures, stated);
    return check_port_counts(j, signature_in(signatures, opset), stated) ? opset : ANY_OPSET;
}

void check_signature_types(struct judge *j, struct signatures *signatures, int opset, bool results)
{
    const struct signature *signature = signature_in(signatures, opset);
    struct variables variables = {0};
    int better = -1; /* sought at the first fault, before that puts the type in doubt */
    EACH_PORT (port, j->node) {
        if (!is_positional(port))
            continue;
        const struct formal_port *formal = formal_of(signature, port);
        const struct port *other = bind(j, &variables, formal, port);
        if (port->is_output != results)
            continue;
        if (better < 0 && element_of(j, port) && !element_in(element_of(j, port), formal->types))
            better = oldest_fitting_opset(j, signatures);
        if (other)
            require_same_type(j, port, other);
        struct finding *finding = require_types(j, port, formal->types);
        if (finding && better > ANY_OPSET)
            finding_help(finding, "the model has opset %d, and opset %d allows this type", opset,
                         better);
    }
}
