#include "dialects/finn/fold/elimination.h"

#include <math.h>

/* Settings that are tried to eliminate one variable. Cheap ones go first. */
enum {
    FIRST_ALLOWANCE = 64,
    MOST_WORK = 1 << 28,
    LARGEST_TABLE = 1 << 22
};

struct live_term {
    struct term term;
    bool is_spent;
};

struct variable {
    LIST(struct live_term *) terms;
    bool is_eliminated;
    struct term scope;    /* its neighbours when it was */
    const uint32_t *best; /* its value for each setting of those */
};

struct eliminator {
    struct arena *arena;
    const size_t *sizes;
    struct variable *variables;
    LIST(uint32_t) order;
    double total; /* of the terms that have no variable left */
};

/* A variable with one value is no variable, and so does not entangle its neighbours. */
static void add_term(struct eliminator *e, const struct term *given)
{
    struct live_term *live = NEW(e->arena, struct live_term);
    live->term.costs = given->costs;
    for (uint32_t i = 0; i < given->width; i++) {
        if (e->sizes[given->variables[i]] == 1)
            continue;
        live->term.variables[live->term.width++] = given->variables[i];
        PUSH(e->arena, e->variables[given->variables[i]].terms, live);
    }
    if (!live->term.width)
        e->total += given->costs[0];
}

static size_t stride_of(const struct eliminator *e, const struct term *term, uint32_t variable)
{
    size_t stride = 1;
    for (uint32_t i = term->width; i-- > 0; stride *= e->sizes[term->variables[i]])
        if (term->variables[i] == variable)
            return stride;
    return 0;
}

/* Drops its spent terms and finds its neighbours. Returns the settings of those. */
static double survey(struct eliminator *e, uint32_t id)
{
    struct variable *v = &e->variables[id];
    size_t kept = 0;
    double settings = 1;
    v->scope.width = 0;
    EACH (live, v->terms)
        if (!(*live)->is_spent)
            v->terms.items[kept++] = *live;
    v->terms.count = kept;
    EACH (live, v->terms) {
        for (uint32_t i = 0; i < (*live)->term.width; i++) {
            uint32_t other = (*live)->term.variables[i];
            if (other == id || stride_of(e, &v->scope, other))
                continue;
            settings *= (double)e->sizes[other];
            if (v->scope.width == WIDEST_TERM || settings > LARGEST_TABLE)
                return INFINITY;
            v->scope.variables[v->scope.width++] = other;
        }
    }
    return settings;
}

/* A term's costs along the variable that is eliminated, at the present setting of the others. */
struct cursor {
    const double *costs;
    size_t step, strides[WIDEST_TERM];
};

static void eliminate(struct eliminator *e, uint32_t id, size_t settings)
{
    struct variable *v = &e->variables[id];
    const struct term *scope = &v->scope;
    size_t count = v->terms.count, digits[WIDEST_TERM] = {0};
    struct cursor *cursors = NEW_ARRAY(e->arena, struct cursor, count);
    for (size_t t = 0; t < count; t++) {
        const struct term *term = &v->terms.items[t]->term;
        cursors[t] = (struct cursor){term->costs, stride_of(e, term, id)};
        for (uint32_t i = 0; i < scope->width; i++)
            cursors[t].strides[i] = stride_of(e, term, scope->variables[i]);
        v->terms.items[t]->is_spent = true;
    }

    double *least = NEW_ARRAY(e->arena, double, settings);
    uint32_t *best = NEW_ARRAY(e->arena, uint32_t, settings);
    for (size_t setting = 0; setting < settings; setting++) {
        least[setting] = INFINITY;
        for (uint32_t value = 0; value < e->sizes[id]; value++) {
            double cost = 0;
            for (size_t t = 0; t < count; t++)
                cost += cursors[t].costs[value * cursors[t].step];
            if (cost < least[setting]) {
                least[setting] = cost;
                best[setting] = value;
            }
        }
        for (uint32_t i = scope->width; i-- > 0;) {
            bool carries = digits[i] + 1 == e->sizes[scope->variables[i]];
            for (size_t t = 0; t < count; t++)
                cursors[t].costs = carries ? cursors[t].costs - digits[i] * cursors[t].strides[i]
                                           : cursors[t].costs + cursors[t].strides[i];
            digits[i] = carries ? 0 : digits[i] + 1;
            if (!carries)
                break;
        }
    }
    v->scope.costs = least;
    v->best = best;
    v->is_eliminated = true;
    PUSH(e->arena, e->order, id);
    add_term(e, scope);
}

double sum_minimise(struct arena *arena, const struct sum *sum, size_t *values)
{
    struct eliminator e = {arena, sum->sizes,
                           NEW_ARRAY(arena, struct variable, sum->variable_count)};
    EACH (term, sum->terms)
        add_term(&e, term);
    for (int64_t allowance = FIRST_ALLOWANCE; e.order.count < sum->variable_count;) {
        size_t before = e.order.count;
        for (uint32_t id = 0; id < sum->variable_count; id++) {
            double settings = e.variables[id].is_eliminated ? INFINITY : survey(&e, id);
            if (settings * (double)sum->sizes[id] <= (double)allowance)
                eliminate(&e, id, (size_t)settings);
        }
        /* A pass that ends few, as along a chain, would make the whole quadratic. */
        bool is_slow = (e.order.count - before) * 8 < sum->variable_count - before;
        if (e.order.count == before && allowance >= MOST_WORK)
            guard_fail(arena->guard,
                       "the layers branch and rejoin in too many ways to fold exactly");
        allowance *= is_slow && allowance < MOST_WORK ? 4 : 1;
    }
    for (size_t i = e.order.count; i-- > 0;) {
        const struct variable *v = &e.variables[e.order.items[i]];
        size_t setting = 0;
        for (uint32_t k = 0; k < v->scope.width; k++)
            setting = setting * sum->sizes[v->scope.variables[k]] + values[v->scope.variables[k]];
        values[e.order.items[i]] = v->best[setting];
    }
    return e.total;
}
