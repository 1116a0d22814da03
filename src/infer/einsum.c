/* The shape rule for an equation such as "...ij,...jk->...ik". */
#include "infer/inference.h"

enum {
    LABELS = 'z' + 1,
    MOST_OPERANDS = 256 /* finding each is a search, so a node with more is left unchecked */
};

struct equation {
    struct argument argument;
    int64_t sizes[LABELS];
    unsigned uses[LABELS];
    struct tensor setters[LABELS];
    int64_t spread[MAX_RANK]; /* the sizes that the ellipsis stands for, from the last */
    int spread_rank;
};

static bool is_label(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z');
}

/* The labels of one term, with '.' for the ellipsis. NULL if it is malformed. */
static const char *read_term(struct inference *in, const char **at)
{
    struct text term = {.arena = in->arena};
    bool has_ellipsis = false;
    for (; **at && **at != ',' && **at != '-'; ++*at) {
        if (str_after(*at, "...") && !has_ellipsis) {
            has_ellipsis = true;
            *at += 2;
        } else if (**at == ' ') {
            continue;
        } else if (!is_label(**at)) {
            return NULL;
        }
        text_add_bytes(&term, *at, 1);
    }
    return text_string(&term);
}

static void bind(struct inference *in, struct equation *e, const char *term, struct tensor tensor)
{
    bool has_ellipsis = strchr(term, '.') != NULL;
    int64_t spare = tensor.rank - (int64_t)strlen(term) + has_ellipsis;
    if (spare < 0 || (spare > 0 && !has_ellipsis)) {
        misfit(in, tensor, (struct tensor){0}, "it must have an axis for each label of its term");
        return;
    }
    for (const int64_t *size = tensor.dims; *term; size += *term == '.' ? spare : 1, term++) {
        for (int axis = 0; *term == '.' && axis < spare; axis++) {
            if (axis == e->spread_rank)
                e->spread[e->spread_rank++] = 1;
            if (!broadcast_size(&e->spread[axis], size[spare - 1 - axis]))
                misfit(in, tensor, (struct tensor){0}, "the axes under '...' must broadcast");
        }
        if (*term == '.')
            continue;
        unsigned char label = (unsigned char)*term;
        if (e->uses[label]++ == 0) {
            e->sizes[label] = *size;
            e->setters[label] = tensor;
        } else if (!broadcast_size(&e->sizes[label], *size)) {
            misfit(in, tensor, e->setters[label], "axes with one label must have one size");
        }
    }
}

/* Without an arrow, the result has the labels that occur once, in alphabetical order. */
static const char *implied_result(struct inference *in, const struct equation *e)
{
    struct text term = {.arena = in->arena};
    text_add(&term, ".");
    for (int label = 'A'; label < LABELS; label++)
        if (e->uses[label] == 1)
            text_addf(&term, "%c", label);
    return text_string(&term);
}

static void give_term(struct inference *in, const struct equation *e, const char *term)
{
    int64_t *size =
        give(in, 0, (int64_t)strlen(term) + (strchr(term, '.') ? e->spread_rank - 1 : 0));
    for (; *term; term++) {
        for (int axis = e->spread_rank; *term == '.' && axis > 0; axis--)
            *size++ = e->spread[axis - 1];
        if (*term == '.')
            continue;
        *size++ = e->sizes[(unsigned char)*term];
        if (strchr(term + 1, *term))
            bad_argument(in, &e->argument, "the result has the label '%c' twice", *term);
        if (!e->uses[(unsigned char)*term])
            bad_argument(in, &e->argument, "no operand has the label '%c'", *term);
    }
}

void infer_einsum(struct inference *in)
{
    struct equation *e = NEW(in->arena, struct equation);
    e->argument = argument(in, "equation");
    const char *at = e->argument.word;
    size_t terms = 0, operands = node_operand_count(in->node);
    if (!at || operands > MOST_OPERANDS)
        return;
    bool is_ranked = true;
    const char *term;
    do {
        at += terms > 0;
        term = read_term(in, &at);
        struct tensor tensor =
            tensor_of(in, terms < operands ? node_operand_at(in->node, (int)terms) : NULL);
        terms++;
        is_ranked &= tensor.dims != NULL;
        if (term && tensor.dims)
            bind(in, e, term, tensor);
    } while (term && *at == ',');

    if (term && str_after(at, "->")) {
        at += 2;
        term = read_term(in, &at);
    } else if (term) {
        term = implied_result(in, e);
    }
    if (!term || *at || terms != operands)
        bad_argument(in, &e->argument, "it must have a term of letters for each operand");
    else if (is_ranked)
        give_term(in, e, term);
}
