/* The shape rule that a row spells out, as in "N C *, N * -> N *": the operands' sizes by position,
 * then the results'.
 *
 *   N     a size, the same wherever it stands      *     any number of sizes, likewise
 *   _     any size                                 ...   any number of any sizes
 *   2     that size                                ()    a scalar
 *   name  the value of that argument               #     the rank of the first operand
 *   In an operand, 4N is four times N, and N=name is an N that equals that argument, if given.
 *   An operand with no terms is not looked at, and of such a result nothing follows.
 *
 * "A | name=value: B" uses B if the argument has that value, and "A | B" if only B fits.
 */
#include <stdlib.h>

#include "infer/inference.h"

enum {
    MOST_TERMS = 8,
    LETTERS = 'Z' - 'A' + 1
};

struct terms {
    const char *items[MOST_TERMS];
    int count;
    int run; /* the index of * or ..., or -1 */
    bool is_any;
};

struct bindings {
    int64_t sizes[LETTERS];
    struct tensor setters[LETTERS];
    struct tensor run; /* the sizes that * stands for, and where they are from */
};

/* Reads one tensor's terms, and returns what follows them. */
static const char *read_terms(const char *at, struct terms *terms)
{
    *terms = (struct terms){.run = -1, .is_any = true};
    for (at += strspn(at, " "); *at && !strchr(",-|", *at); at += strspn(at, " ")) {
        terms->is_any = false;
        if (*at == '*' || *at == '.')
            terms->run = terms->count;
        if (*at != '(' && terms->count < MOST_TERMS)
            terms->items[terms->count++] = at;
        at += strcspn(at, " ,");
    }
    return at;
}

static bool is_letter(const char *term)
{
    return *term >= 'A' && *term <= 'Z';
}

static bool match_run(struct bindings *bound, struct tensor run)
{
    if (!bound->run.dims)
        bound->run = run;
    bool fits = run.rank == bound->run.rank;
    for (int axis = 0; fits && axis < run.rank; axis++)
        fits = !counts_differ(run.dims[axis], bound->run.dims[axis]);
    return fits;
}

/* The size as the term's letter counts it. False if the term cannot have that size. */
static bool read_size(const struct inference *in, const char **term, int64_t *size)
{
    char *rest;
    int64_t factor = strtoll(*term, &rest, 10);
    if (rest > *term && !is_letter(rest))
        return !counts_differ(*size, factor);
    if (rest > *term && *size != UNKNOWN) {
        if (*size % factor != 0)
            return false;
        *size /= factor;
    }
    *term = rest;
    if (!in || !is_letter(rest) || rest[1] != '=')
        return true;
    struct argument named = argument(in, str_copy(in->arena, rest + 2, strcspn(rest + 2, " ,")));
    /* A recurrent layer's direction stands for the number of its passes. */
    int64_t stated = named.word ? 1 + has_word(&named, "bidirectional") : argument_number(&named);
    return stated < 0 || unify(size, stated);
}

/* On failure, *other is the operand that this one is at odds with, if there is one. */
static bool match(const struct inference *in, struct bindings *bound, const struct terms *terms,
                  struct tensor tensor, struct tensor *other)
{
    int spare = tensor.rank - terms->count + (terms->run >= 0);
    if (spare < 0 || (spare > 0 && terms->run < 0))
        return false;
    const int64_t *size = tensor.dims;
    for (int i = 0; i < terms->count; size += i == terms->run ? spare : 1, i++) {
        const char *term = terms->items[i];
        if (*term == '*' && !match_run(bound, (struct tensor){tensor.port, size, spare})) {
            *other = bound->run;
            return false;
        }
        int64_t own = i == terms->run ? UNKNOWN : *size;
        if (!read_size(in, &term, &own))
            return false;
        if (!is_letter(term))
            continue;
        int letter = *term - 'A';
        if (bound->sizes[letter] == UNKNOWN)
            bound->setters[letter] = tensor;
        if (!unify(&bound->sizes[letter], own)) {
            *other = bound->setters[letter];
            return false;
        }
    }
    return true;
}

static struct bindings nothing_bound(void)
{
    struct bindings bound = {0};
    for (int i = 0; i < LETTERS; i++)
        bound.sizes[i] = UNKNOWN;
    return bound;
}

bool shape_fits_pattern(const struct shape *shape, const char *pattern)
{
    struct bindings bound = nothing_bound();
    struct terms terms;
    struct tensor other;
    read_terms(pattern, &terms);
    return !shape->dims || match(NULL, &bound, &terms,
                                 (struct tensor){NULL, shape->dims, (int)shape->rank}, &other);
}

static int64_t size_of_term(struct inference *in, const struct bindings *bound, const char *term)
{
    if (is_letter(term))
        return bound->sizes[*term - 'A'];
    if (*term >= '0' && *term <= '9')
        return strtoll(term, NULL, 10);
    if (*term == '_')
        return UNKNOWN;
    if (*term == '#') {
        struct tensor first = tensor_of(in, node_operand_at(in->node, 0));
        return first.rank > 0 ? first.rank : UNKNOWN; /* runtimes give a scalar 0 or 1 */
    }
    struct argument named = argument(in, str_copy(in->arena, term, strcspn(term, " ,")));
    return size_in(in, &named, 0);
}

static void give_terms(struct inference *in, size_t result, const struct bindings *bound,
                       const struct terms *terms)
{
    if (terms->is_any || (terms->run >= 0 && !bound->run.dims))
        return;
    int64_t *size = give(in, result, terms->count + (terms->run >= 0 ? bound->run.rank - 1 : 0));
    for (int i = 0; i < terms->count; i++) {
        if (i != terms->run)
            *size++ = size_of_term(in, bound, terms->items[i]);
        for (int axis = 0; i == terms->run && axis < bound->run.rank; axis++)
            *size++ = bound->run.dims[axis];
    }
}

/* Returns the results' part of the pattern. NULL if an operand does not fit, which is then *odd. */
static const char *match_operands(const struct inference *in, const char *at,
                                  struct bindings *bound, struct tensor *odd, struct tensor *other)
{
    *bound = nothing_bound();
    for (int position = 0; *at && *at != '-'; position++, at += *at == ',') {
        struct terms terms;
        at = read_terms(at, &terms);
        *odd = tensor_of(in, terms.is_any ? NULL : node_operand_at(in->node, position));
        *other = (struct tensor){0};
        if (odd->dims && !match(in, bound, &terms, *odd, other))
            return NULL;
    }
    return at + strspn(at, "->");
}

static bool fits_operands(const struct inference *in, const char *pattern)
{
    struct bindings bound;
    struct tensor odd, other;
    return match_operands(in, pattern, &bound, &odd, &other) != NULL;
}

static const char *chosen_pattern(const struct inference *in)
{
    const char *first = in->node->op->pattern, *second = strchr(first, '|');
    if (!second)
        return first;
    second += strlen("| ");
    size_t name = strcspn(second, "="), all = strcspn(second, ":");
    if (!second[name])
        return !fits_operands(in, first) && fits_operands(in, second) ? second : first;
    struct argument found = argument(in, str_copy(in->arena, second, name));
    const char *value = found.word ? found.word : argument_text(in->arena, &found);
    return str_equal(value, str_copy(in->arena, second + name + 1, all - name - 1))
               ? second + all + strlen(": ")
               : first;
}

void infer_pattern(struct inference *in)
{
    struct bindings bound;
    struct tensor odd, other;
    const char *start = chosen_pattern(in), *at = match_operands(in, start, &bound, &odd, &other);
    if (!at) {
        misfit(in, odd, other.port == odd.port ? (struct tensor){0} : other,
               str_format(in->arena, "the operands' shapes must follow the pattern '%.*s'",
                          (int)strcspn(start, "-") - 1, start));
        return;
    }
    for (size_t result = 0; *at && *at != '|'; result++, at += *at == ',') {
        struct terms terms;
        at = read_terms(at, &terms);
        give_terms(in, result, &bound, &terms);
    }
}
