/* A node meets the constraints in its operator's row. They also give a result its type. */
#include "infer/deriver.h"
#include "infer/inference.h"

struct judge {
    struct deriver *d;
    struct arena *scratch;
    struct node *node;
    const struct constraint *constraint;
    bool is_mistyped; /* one wrong type breaks several constraints, so only the first counts */
    bool is_broken;   /* it makes no sense to infer its shapes */
};

#define FAULT(j, rule, loc, ...)                                                                   \
    REPORT((j)->d, (j)->constraint->profile ? restriction_of((j)->constraint->profile) : (rule),   \
           (j)->node, loc, __VA_ARGS__)

static void PRINTF_LIKE(3, 4)
    advise(struct judge *j, struct finding *finding, const char *format, ...)
{
    if (j->constraint->profile) {
        help_with_restriction(finding, j->constraint->profile);
        return;
    }
    va_list args;
    va_start(args, format);
    finding->help = str_vformat(j->d->arena, format, args);
    va_end(args);
}

static const struct port *port_meant(const struct node *node, unsigned code)
{
    return code == NO_PORT       ? NULL
           : code < FIRST_RESULT ? node_operand_at(node, (int)code)
                                 : node_result_at(node, code - FIRST_RESULT);
}

/* ELEMENT_NONE for a type that is unknown, in dispute or a hardware format. */
static unsigned element_of(const struct judge *j, const struct port *port)
{
    return port && !format_rival(j->d->doubts, port) ? port->format.element : ELEMENT_NONE;
}

static void propose(const struct judge *j, const struct port *port, unsigned element)
{
    if (port->is_output && port->format.kind == FORMAT_UNKNOWN && element && !j->is_mistyped &&
        !j->constraint->profile && j->node->implicit)
        node_own_port(j->node, port)->format = format_of_element(element, port->loc);
}

static struct finding *report_type(struct judge *j, const struct port *port, const char *expected)
{
    struct finding *finding =
        FAULT(j, port->is_output ? RULE_RESULT_TYPE : RULE_OPERAND_TYPE,
              port_place(port, port->format.name_loc), "'%s' of '%s' is %s, but %s", port->name,
              j->node->label, port->format.name, expected);
    j->is_mistyped = holds_off(j->d->doubts, finding, CHECK_SHAPES, j->node);
    if (!j->constraint->profile)
        doubt_format(j->d->doubts, finding, port, NULL);
    return finding;
}

static void check_type(struct judge *j, const struct port *port)
{
    element_set types = j->constraint->types;
    if ((types & (types - 1)) == 0)
        propose(j, port, (unsigned)__builtin_ctzll(types));
    if (j->is_mistyped || !element_of(j, port) || element_in(element_of(j, port), types))
        return;
    struct arena *arena = j->d->arena;
    advise(
        j,
        report_type(j, port,
                    str_format(arena, "%s %s %s", j->node->op_name.text,
                               port->is_output ? "gives" : "takes", elements_text(arena, types))),
        "correct the type, or put a cast %s the node", port->is_output ? "after" : "before");
}

static void check_same_type(struct judge *j, const struct port *port, const struct port *other)
{
    unsigned own = element_of(j, port), wanted = element_of(j, other);
    bool has_choice = false;
    for (size_t i = 0; i < COUNT_OF(j->constraint->exceptions); i++) {
        if (!element_in(wanted, j->constraint->exceptions[i].other))
            continue;
        if (element_in(own, j->constraint->exceptions[i].subject))
            return;
        has_choice = true;
    }
    if (!has_choice)
        propose(j, port, wanted);
    if (j->is_mistyped || !own || !wanted || own == wanted)
        return;
    struct finding *finding = report_type(
        j, port, str_format(j->d->arena, "its '%s' is %s", other->name, other->format.name));
    note_port(finding, other, other->format.name_loc);
    advise(j, finding, "%s needs the two to have one type; correct one, or put a cast %s the node",
           j->node->op_name.text, port->is_output ? "after" : "before");
}

static void check_named_type(struct judge *j, const struct port *port, const struct port *other)
{
    struct argument stated =
        node_argument(j->scratch, j->d->doubts, j->node, j->constraint->attribute);
    unsigned wanted = element_named(stated.word);
    if (!stated.present)
        check_same_type(j, port, other);
    propose(j, port, wanted);
    if (j->is_mistyped || !wanted || !element_of(j, port) || element_of(j, port) == wanted)
        return;
    advise(
        j,
        report_type(j, port, str_format(j->d->arena, "its '%s' is %s", stated.name, stated.word)),
        "make the two agree");
}

static void check_float_kept(struct judge *j, const struct port *port)
{
    const struct port *first = NULL;
    EACH_INPUT (input, j->node) {
        if (!port_is_operand(input))
            continue;
        first = first ? first : input;
        if (element_of(j, input) != element_of(j, first))
            return;
    }
    if (element_in(element_of(j, first), j->constraint->types) &&
        !node_argument(j->scratch, j->d->doubts, j->node, "dtype").present)
        check_same_type(j, port, first);
}

static bool quantisations_differ(const struct quantisation *a, const struct quantisation *b)
{
    bool has_scales = a->scales.items && b->scales.items;
    bool has_points = a->zero_points.items && b->zero_points.items;
    if ((has_scales && a->scales.count != b->scales.count) ||
        (has_points && a->zero_points.count != b->zero_points.count))
        return true;
    for (size_t i = 0; has_scales && i < a->scales.count; i++)
        if (a->scales.items[i] < b->scales.items[i] || a->scales.items[i] > b->scales.items[i])
            return true;
    for (size_t i = 0; has_points && i < a->zero_points.count; i++)
        if (a->zero_points.items[i] != b->zero_points.items[i])
            return true;
    return false;
}

static const char *quantisation_text(struct arena *arena, const struct quantisation *quantisation)
{
    if (quantisation->scales.count != 1 || quantisation->zero_points.count != 1)
        return str_format(arena, "%zu scales", quantisation->scales.count);
    return str_format(arena, "the scale %.9g and zero point %" PRId64,
                      quantisation->scales.items[0], quantisation->zero_points.items[0]);
}

static void check_quantisation(struct judge *j, const struct port *port, const struct port *other)
{
    if (!other || j->is_mistyped || !element_in(element_of(j, port), j->constraint->types) ||
        element_of(j, port) != element_of(j, other))
        return;
    const struct quantisation *own = port_details(port)->quantisation;
    const struct quantisation *wanted = port_details(other)->quantisation;
    if (!own || !wanted || !quantisations_differ(own, wanted))
        return;
    const char *own_text = quantisation_text(j->d->arena, own);
    const char *wanted_text = quantisation_text(j->d->arena, wanted);
    struct finding *finding =
        FAULT(j, RULE_QUANTISATION_MISMATCH, port_place(port, own->loc),
              "'%s' of '%s' has %s, but its '%s' has %s", port->name, j->node->label, own_text,
              other->name, str_equal(own_text, wanted_text) ? "other ones" : wanted_text);
    note_port(finding, other, wanted->loc);
    advise(j, finding, "%s copies values without rescaling them, so quantise the two alike",
           j->node->op_name.text);
    j->is_mistyped = holds_off(j->d->doubts, finding, CHECK_SHAPES, j->node);
}

static void check_symmetric(struct judge *j, const struct port *port)
{
    const struct quantisation *quantisation = port_details(port)->quantisation;
    if (!quantisation || !port_is_constant(port) ||
        !element_in(element_of(j, port), j->constraint->types))
        return;
    EACH (point, quantisation->zero_points) {
        if (*point == 0)
            continue;
        advise(j,
               FAULT(j, RULE_INVALID_QUANTISATION, port_place(port, quantisation->loc),
                     "'%s' of '%s' has the zero point %" PRId64, port->name, j->node->label,
                     *point),
               "%s takes the zero points of %s weights to be 0", j->node->op_name.text,
               port->format.name);
        return;
    }
}

static void check_constancy(struct judge *j, const struct port *port)
{
    bool is_constant = port_is_constant(port);
    if ((port->producer || !port->from.text) &&
        is_constant != (j->constraint->kind == CONSTRAINT_CONSTANT))
        advise(j,
               FAULT(j, RULE_OPERAND_TYPE, port->loc, "'%s' of '%s' is %sa constant", port->name,
                     j->node->label, is_constant ? "" : "not "),
               "%s needs it %sto be one", j->node->op_name.text, is_constant ? "not " : "");
}

/* What the shape should have been, or NULL if it is fine. */
static const char *shape_required(const struct judge *j, const struct shape *shape)
{
    const struct constraint *constraint = j->constraint;
    if (constraint->kind == CONSTRAINT_ONE_ELEMENT)
        return counts_differ(shape_count_from(shape, 0), 1) ? "one element" : NULL;
    if (constraint->kind == CONSTRAINT_SHAPED)
        return shape_fits_pattern(shape, constraint->text)
                   ? NULL
                   : str_format(j->scratch, "the sizes %s", constraint->text);
    if (shape->rank >= constraint->low && shape->rank <= constraint->high)
        return NULL;
    return constraint->low == constraint->high
               ? str_format(j->scratch, "%" PRId64 " dimensions", constraint->low)
           : constraint->high == INT64_MAX
               ? str_format(j->scratch, "at least %" PRId64 " dimensions", constraint->low)
               : str_format(j->scratch, "%" PRId64 " to %" PRId64 " dimensions", constraint->low,
                            constraint->high);
}

static void check_shape(struct judge *j, const struct port *port)
{
    const char *required =
        shape_is_trusted(j->d->doubts, port) ? shape_required(j, &port->shape) : NULL;
    if (!required)
        return;
    advise(j,
           FAULT(j, RULE_OPERAND_SHAPE, port_place(port, port->shape.loc),
                 "'%s' of '%s' is %s, but %s takes %s there", port->name, j->node->label,
                 shape_text(j->d->arena, &port->shape), j->node->op_name.text, required),
           "correct the shape, or put a reshape before the node");
    j->is_broken |= !j->constraint->profile;
}

static void reject(struct judge *j, const struct argument *argument, const char *requirement)
{
    advise(j,
           FAULT(j, RULE_INVALID_ATTRIBUTE, argument->loc, "'%s' of '%s' is %s, but %s",
                 argument->name, j->node->label, argument_text(j->d->arena, argument), requirement),
           "correct '%s'; the shapes that %s gives cannot be checked until then", argument->name,
           j->node->op_name.text);
    j->is_broken = true;
}

static void check_axis(struct judge *j, const struct port *port)
{
    struct argument stated =
        node_argument(j->scratch, j->d->doubts, j->node, j->constraint->attribute);
    int64_t axis = argument_number(&stated), rank = larger_of(port->shape.rank, 1);
    if (shape_is_trusted(j->d->doubts, port) && axis != UNKNOWN_VALUE &&
        (axis < -rank || axis >= rank))
        reject(j, &stated,
               str_format(j->scratch, "its input is %s", shape_text(j->scratch, &port->shape)));
}

static void check_port(struct judge *j, const struct port *port, const struct port *other)
{
    switch (j->constraint->kind) {
    case CONSTRAINT_TYPE:
        check_type(j, port);
        break;
    case CONSTRAINT_SAME_TYPE:
        check_same_type(j, port, other);
        break;
    case CONSTRAINT_NAMED_TYPE:
        check_named_type(j, port, other);
        break;
    case CONSTRAINT_FLOAT_KEPT:
        check_float_kept(j, port);
        break;
    case CONSTRAINT_QUANTISATION:
        check_quantisation(j, port, other);
        break;
    case CONSTRAINT_SYMMETRIC:
        check_symmetric(j, port);
        break;
    case CONSTRAINT_CONSTANT:
    case CONSTRAINT_NOT_CONSTANT:
        check_constancy(j, port);
        break;
    case CONSTRAINT_AXIS:
        check_axis(j, port);
        break;
    default:
        check_shape(j, port);
    }
}

static void check_ports(struct judge *j)
{
    unsigned subject = j->constraint->subject;
    const struct port *other = port_meant(j->node, j->constraint->other);
    if (subject != EVERY_OPERAND && subject != EVERY_RESULT) {
        const struct port *port = port_meant(j->node, subject);
        if (port)
            check_port(j, port, other);
        return;
    }
    EACH_PORT (port, j->node)
        if (subject == EVERY_RESULT ? port->is_output : !port->is_output && port_is_operand(port))
            check_port(j, port, other);
}

static void check_range(struct judge *j, const struct argument *argument)
{
    int64_t low = j->constraint->low, high = j->constraint->high;
    bool fits = !argument->word;
    for (int64_t i = 0; i < argument->count; i++)
        fits &= argument->values[i] == UNKNOWN_VALUE
                    ? !argument->reals
                    : argument->values[i] >= low && argument->values[i] <= high;
    if (fits)
        return;
    reject(j, argument,
           low == high ? str_format(j->scratch, "it must be %" PRId64, low)
           : high == INT64_MAX
               ? str_format(j->scratch, "it takes whole numbers from %" PRId64 " up", low)
               : str_format(j->scratch, "it must be from %" PRId64 " to %" PRId64, low, high));
}

static void check_count(struct judge *j, const struct argument *argument, size_t count,
                        const char *noun)
{
    int64_t stated = argument_number(argument);
    if (stated != UNKNOWN_VALUE && stated != (int64_t)count && !j->is_broken)
        reject(
            j, argument,
            str_format(j->scratch, "the node has %zu %s%s", count, noun, plural((int64_t)count)));
}

static bool is_true(const struct argument *argument)
{
    return argument_number(argument) != UNKNOWN_VALUE && argument_number(argument) != 0;
}

static void check_attribute(struct judge *j)
{
    const struct constraint *constraint = j->constraint;
    struct argument stated =
        node_argument(j->scratch, j->d->doubts, j->node, constraint->attribute);
    if (stated.is_default || (j->is_broken && constraint->profile))
        return;
    if (constraint->kind == CONSTRAINT_RANGE) {
        check_range(j, &stated);
    } else if (constraint->kind == CONSTRAINT_COUNTS_OPERANDS) {
        check_count(j, &stated, node_operand_count(j->node), "operand");
    } else if (constraint->kind == CONSTRAINT_COUNTS_RESULTS) {
        check_count(j, &stated, j->node->outputs.count, "result");
    } else if (constraint->kind == CONSTRAINT_NOT_BOTH) {
        struct argument other = node_argument(j->scratch, j->d->doubts, j->node, constraint->text);
        if (is_true(&stated) && is_true(&other))
            reject(j, &stated, str_format(j->scratch, "it excludes '%s'", other.name));
    } else if (!stated.present) {
        advise(j,
               FAULT(j, RULE_MISSING_FIELD, j->node->name.loc, "'%s' has no '%s'", j->node->label,
                     stated.name),
               "add the %s '%s'",
               op_operand_position(j->node->op, stated.name) < 0 ? "attribute" : "operand",
               stated.name);
        j->is_broken = true;
    } else if (constraint->kind == CONSTRAINT_STATED && stated.word) {
        reject(j, &stated, "it must be an integer");
    } else if (constraint->kind == CONSTRAINT_WORD &&
               (stated.word
                    ? str_equal(stated.word, "or") || !str_in_words(stated.word, constraint->text)
                    : stated.count >= 0)) {
        reject(j, &stated, str_format(j->scratch, "it must be %s", constraint->text));
    }
}

static void check_arity(struct judge *j)
{
    const struct node *node = j->node;
    int64_t operands = (int64_t)node_operand_count(node), results = (int64_t)node->outputs.count;
    uint8_t kind = j->constraint->kind;
    int64_t fewest = j->constraint->low;
    if (kind == CONSTRAINT_FEWEST_OPERANDS  ? operands >= fewest
        : kind == CONSTRAINT_FEWEST_RESULTS ? results >= fewest
                                            : operands == results)
        return;
    const char *needed =
        kind == CONSTRAINT_RESULT_PER_OPERAND
            ? "a result for each operand"
            : str_format(j->scratch, "at least %" PRId64 " %s%s", fewest,
                         kind == CONSTRAINT_FEWEST_OPERANDS ? "operand" : "result", plural(fewest));
    advise(j,
           FAULT(j, RULE_RESULT_COUNT, node->name.loc,
                 "'%s' has %" PRId64 " operand%s and %" PRId64 " result%s, but %s needs %s",
                 node->label, operands, plural(operands), results, plural(results),
                 node->op_name.text, needed),
           "list each carried value both as an operand and as a result");
    j->is_broken |= !j->constraint->profile;
}

static void apply(struct judge *j, const struct constraint *constraint)
{
    j->constraint = constraint;
    if (constraint->kind < CONSTRAINT_STATED)
        check_ports(j);
    else if (constraint->kind < CONSTRAINT_FEWEST_OPERANDS)
        check_attribute(j);
    else
        check_arity(j);
}

bool apply_constraints(struct deriver *d, struct arena *scratch, struct node *node)
{
    static const struct constraint none, keeps_type = {CONSTRAINT_SAME_TYPE, FIRST_RESULT, 0},
                                         copies_type = {CONSTRAINT_SAME_TYPE, EVERY_RESULT, 0};
    const struct constraint *first = node->op->constraints ? node->op->constraints : &none;
    struct judge j = {d, scratch, node};
    for (const struct constraint *constraint = first; constraint->kind; constraint++)
        if (!constraint->profile)
            apply(&j, constraint);
    if (node->op->traits & OP_KEEPS_TYPE)
        apply(&j, node_is(node, OP_FORK) ? &copies_type : &keeps_type);
    for (const struct constraint *constraint = first; constraint->kind; constraint++)
        if (constraint->profile & d->profiles)
            apply(&j, constraint);
    return !j.is_broken;
}
