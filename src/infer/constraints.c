/* A node meets the constraints in its operator's row. They also give a result its type. */
#include "infer/inference.h"
#include "infer/judge.h"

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

static struct examined *examined(const struct judge *j, const struct port *port)
{
    bool counts = port && !port->is_output && !j->constraint->profile;
    return counts ? &j->d->examined[port - j->node->inputs.items]
                  : NEW(j->scratch, struct examined);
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

struct finding *require_types(struct judge *j, const struct port *port, element_set types)
{
    examined(j, port)->type = true;
    if ((types & (types - 1)) == 0)
        propose(j, port, (unsigned)__builtin_ctzll(types));
    if (j->is_mistyped || !element_of(j, port) || element_in(element_of(j, port), types))
        return NULL;
    struct arena *arena = j->d->arena;
    struct finding *finding =
        report_type(j, port,
                    str_format(arena, "%s %s %s", j->node->op_name.text,
                               port->is_output ? "gives" : "takes", elements_text(arena, types)));
    advise(j, finding, "correct the type, or put a cast %s the node",
           port->is_output ? "after" : "before");
    return finding;
}

void require_same_type(struct judge *j, const struct port *port, const struct port *other)
{
    examined(j, port)->type = examined(j, other)->type = true;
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

static void check_same_width(struct judge *j, const struct port *port, const struct port *other)
{
    if (j->is_mistyped || !element_of(j, port) || !element_of(j, other) ||
        port->format.width == other->format.width)
        return;
    advise(j,
           report_type(j, port,
                       str_format(j->d->arena, "its '%s' is %s", other->name, other->format.name)),
           "%s keeps the bits, so the two types must be equally wide", j->node->op_name.text);
}

static void check_named_type(struct judge *j, const struct port *port, const struct port *other)
{
    const char *name = j->constraint->attribute ? j->constraint->attribute : "dtype";
    struct argument stated = node_argument(j->scratch, j->d->doubts, j->node, name);
    if (!stated.present || (stated.is_default && other)) {
        require_same_type(j, port, other);
        return;
    }
    unsigned wanted = j->constraint->attribute ? onnx_element_type(argument_number(&stated))
                                               : element_named(stated.word);
    if (!wanted && element_of(j, port))
        UNCHECKED(j->d, CHECK_SHAPES, j->node, stated.loc, "the type that it names is not known");
    propose(j, port, wanted);
    if (j->is_mistyped || !wanted || !element_of(j, port) || element_of(j, port) == wanted)
        return;
    advise(j,
           report_type(
               j, port,
               str_format(j->d->arena, "its '%s' is %s", stated.name, element_type_name(wanted))),
           "make the two agree");
}

/* Torch promotes other operands by rules that hwgate does not follow. */
static void check_float_kept(struct judge *j, const struct port *port)
{
    const struct port *first = NULL;
    bool is_alike = true;
    EACH_INPUT (input, j->node) {
        if (!port_is_operand(input))
            continue;
        first = first ? first : input;
        is_alike &= element_of(j, input) == element_of(j, first);
        examined(j, input)->type = true;
    }
    struct argument named = node_argument(j->scratch, j->d->doubts, j->node, "dtype");
    if (named.present)
        check_named_type(j, port, NULL);
    else if (is_alike && element_in(element_of(j, first), j->constraint->types))
        require_same_type(j, port, first);
    else if (element_of(j, first))
        UNCHECKED(j->d, CHECK_SHAPES, j->node, port->loc,
                  "the result's type follows only from operands of one floating-point type");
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
               ? str_format(j->scratch, "%" PRId64 " dimension%s", constraint->low,
                            plural(constraint->low))
           : constraint->high == INT64_MAX
               ? str_format(j->scratch, "at least %" PRId64 " dimension%s", constraint->low,
                            plural(constraint->low))
               : str_format(j->scratch, "%" PRId64 " to %" PRId64 " dimensions", constraint->low,
                            constraint->high);
}

static void check_shape(struct judge *j, const struct port *port)
{
    examined(j, port)->shape = true;
    const char *required = shape_is_trusted(j->d->doubts, port) && !j->is_broken
                               ? shape_required(j, &port->shape)
                               : NULL;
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
    /* Torch gives a scalar the axis 0. */
    int64_t rank = larger_of(port->shape.rank, 1);
    int64_t end = larger_of(rank, port->shape.rank + j->constraint->high);
    if (stated.present && !argument_is_known(&stated) && j->node->implicit)
        UNCHECKED(j->d, CHECK_SHAPES, j->node, stated.loc, "an axis is not known");
    if (stated.port)
        examined(j, stated.port)->shape = true;
    bool fits = true;
    for (int64_t i = 0; i < stated.count; i++)
        fits &= stated.values[i] == UNKNOWN_VALUE ||
                (stated.values[i] >= -rank && stated.values[i] < end);
    if (!fits && !j->is_broken && shape_is_trusted(j->d->doubts, port))
        reject(j, &stated,
               str_format(j->scratch, "its input is %s", shape_text(j->scratch, &port->shape)));
}

static void check_port(struct judge *j, const struct port *port, const struct port *other)
{
    switch (j->constraint->kind) {
    case CONSTRAINT_TYPE:
        require_types(j, port, j->constraint->types);
        break;
    case CONSTRAINT_SAME_TYPE:
        require_same_type(j, port, other);
        break;
    case CONSTRAINT_SAME_WIDTH:
        check_same_width(j, port, other);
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

void report_missing_argument(struct judge *j, const char *name, const char *noun)
{
    advise(
        j,
        FAULT(j, RULE_MISSING_FIELD, j->node->name.loc, "'%s' has no '%s'", j->node->label, name),
        "add the %s '%s'", noun, name);
    j->is_broken = true;
}

static void check_attribute(struct judge *j)
{
    const struct constraint *constraint = j->constraint;
    struct argument stated =
        node_argument(j->scratch, j->d->doubts, j->node, constraint->attribute);
    if (stated.is_default || (j->is_broken && (constraint->profile || j->has_bad_signature)))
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
        report_missing_argument(j, stated.name,
                                op_operand_position(j->node->op, stated.name) < 0 ? "attribute"
                                                                                  : "operand");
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
    struct judge j = {d, scratch, node, &none};
    struct signatures *signatures = signatures_of(&d->signatures, node->op_name.text);
    int opset = signatures ? check_signature(&j, signatures) : ANY_OPSET;
    j.has_bad_signature = j.is_broken;
    if (opset != ANY_OPSET)
        check_signature_types(&j, signatures, opset, false);
    for (const struct constraint *constraint = first; constraint->kind; constraint++)
        if (!constraint->profile)
            apply(&j, constraint);
    if (node->op->traits & OP_KEEPS_TYPE)
        apply(&j, node_is(node, OP_FORK) ? &copies_type : &keeps_type);
    /* The constraints come first, since they may give a result the type that an attribute names. */
    j.constraint = &none;
    if (opset != ANY_OPSET)
        check_signature_types(&j, signatures, opset, true);
    for (const struct constraint *constraint = first; constraint->kind; constraint++)
        if (constraint->profile & d->profiles)
            apply(&j, constraint);
    return !j.is_broken;
}
