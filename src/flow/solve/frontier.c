#include "flow/solve/frontier.h"

enum {
    ALWAYS_REMOVED = 3, /* links: the paths through such a vertex are no more than its links */
    NEVER_REMOVED = 12,
    EASY_REGION = 24, /* links that a search may cover once the budget is spent */
    EASY_SWEEPS = 4
};

struct link {
    struct vertex *ends[2];
    struct wait waits[2]; /* from that end to the other */
    size_t slots[2];      /* in that end's list */
    uint32_t changes[2];  /* of that end, when its wait was last passed on */
};

static int end_at(const struct link *link, const struct vertex *vertex)
{
    return link->ends[1] == vertex;
}

static struct vertex *beyond(const struct link *link, const struct vertex *vertex)
{
    return link->ends[!end_at(link, vertex)];
}

static uint32_t fork_at(const struct vertex *vertex)
{
    return vertex->is_fork ? vertex->actor : NO_ACTOR;
}

static struct link *find_link(struct frontier *frontier, const struct vertex *a,
                              const struct vertex *b)
{
    const struct vertex *near = a->links.count < b->links.count ? a : b, *far = near == a ? b : a;
    frontier->budget->steps -= (int64_t)near->links.count / EASY_REGION;
    EACH (link, near->links)
        if (beyond(*link, near) == far)
            return *link;
    return NULL;
}

void frontier_link(struct frontier *frontier, struct vertex *source, struct vertex *target,
                   struct wait starved, struct wait blocked)
{
    struct arena *arena = frontier->budget->arena;
    struct link *link = find_link(frontier, source, target);
    if (!link) {
        link = NEW(arena, struct link);
        *link =
            (struct link){{source, target}, .slots = {source->links.count, target->links.count}};
        PUSH(arena, source->links, link);
        PUSH(arena, target->links, link);
    }
    wait_merge(frontier->budget, &link->waits[end_at(link, source)], blocked);
    wait_merge(frontier->budget, &link->waits[end_at(link, target)], starved);
}

static void unlink_from(struct vertex *vertex, const struct link *link)
{
    struct link *moved = vertex->links.items[--vertex->links.count];
    size_t slot = link->slots[end_at(link, vertex)];
    vertex->links.items[slot] = moved;
    moved->slots[end_at(moved, vertex)] = slot;
}

/* Removing it must not leave more links than there were. */
static bool is_removable(struct frontier *frontier, const struct vertex *vertex)
{
    size_t count = vertex->links.count, added = 0;
    if (vertex->pending || count <= ALWAYS_REMOVED)
        return !vertex->pending;
    if (count >= NEVER_REMOVED || frontier->budget->steps <= 0)
        return false;
    struct link *const *links = vertex->links.items;
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < i; j++)
            added += !find_link(frontier, beyond(links[i], vertex), beyond(links[j], vertex));
    return added <= count;
}

static struct wait through(struct frontier *frontier, const struct link *in,
                           const struct vertex *vertex, const struct link *out)
{
    return wait_then(frontier->budget, in->waits[!end_at(in, vertex)],
                     out->waits[end_at(out, vertex)], fork_at(vertex));
}

void frontier_shrink(struct frontier *frontier, struct vertex *vertex)
{
    struct arena *arena = frontier->budget->arena;
    frontier->queue.count = 0;
    PUSH(arena, frontier->queue, vertex);
    while (frontier->queue.count) {
        vertex = frontier->queue.items[--frontier->queue.count];
        if (!is_removable(frontier, vertex))
            continue;
        EACH (link, vertex->links) {
            unlink_from(beyond(*link, vertex), *link);
            PUSH(arena, frontier->queue, beyond(*link, vertex));
            for (struct link **other = vertex->links.items; other < link; other++)
                frontier_link(frontier, beyond(*link, vertex), beyond(*other, vertex),
                              through(frontier, *other, vertex, *link),
                              through(frontier, *link, vertex, *other));
        }
        vertex->links.count = 0;
    }
}

/* During a search the queue is a heap, with the latest actor on top. */
static void discover(struct frontier *frontier, struct vertex *vertex)
{
    if (vertex->search == frontier->search)
        return;
    vertex->search = frontier->search;
    vertex->changes = 0;
    vertex->is_expanded = false;
    vertex->reached = (struct wait){0};
    vertex->arrivals.count = 0;
    PUSH(frontier->budget->arena, frontier->queue, vertex);
    struct vertex **heap = frontier->queue.items;
    size_t at = frontier->queue.count - 1;
    for (; at && heap[(at - 1) / 2]->actor < vertex->actor; at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = vertex;
}

static struct vertex *take_latest(struct frontier *frontier)
{
    struct vertex **heap = frontier->queue.items, *latest = heap[0];
    size_t count = --frontier->queue.count, at = 0;
    for (size_t child; (child = 2 * at + 1) < count; at = child) {
        child += child + 1 < count && heap[child + 1]->actor > heap[child]->actor;
        if (heap[child]->actor < heap[count]->actor)
            break;
        heap[at] = heap[child];
    }
    heap[at] = heap[count];
    return latest;
}

void frontier_begin_search(struct frontier *frontier)
{
    frontier->search++;
    frontier->queue.count = frontier->region.count = 0;
}

static bool can_afford(struct frontier *frontier, bool is_easy)
{
    struct budget *budget = frontier->budget;
    bool can = budget->steps-- > 0 || is_easy;
    budget->is_cut_short |= !can;
    return can;
}

/* Returns whether the vertex now waits longer. */
static bool arrive(struct frontier *frontier, struct vertex *vertex, const void *way,
                   struct wait wait)
{
    bool changed = wait_merge(frontier->budget, &vertex->reached, wait);
    if (frontier->avoids_turning_back && frontier->budget->steps > 0) {
        size_t at = 0;
        while (at < vertex->arrivals.count && vertex->arrivals.items[at].way != way)
            at++;
        frontier->budget->steps -= (int64_t)at / EASY_REGION;
        if (at == vertex->arrivals.count)
            PUSH(frontier->budget->arena, vertex->arrivals, (struct arrival){way});
        changed = wait_merge(frontier->budget, &vertex->arrivals.items[at].wait, wait);
    }
    vertex->changes += changed;
    return changed;
}

void frontier_reach(struct frontier *frontier, struct vertex *vertex, const void *arm,
                    struct wait wait)
{
    discover(frontier, vertex);
    arrive(frontier, vertex, arm, wait);
}

struct wait frontier_reached(struct frontier *frontier, const struct vertex *vertex,
                             const void *arm)
{
    if (!frontier->avoids_turning_back || !can_afford(frontier, false))
        return vertex->reached;
    struct wait worst = {0};
    frontier->budget->steps -= (int64_t)vertex->arrivals.count;
    EACH (arrival, vertex->arrivals)
        if (arrival->way != arm)
            wait_merge(frontier->budget, &worst, arrival->wait);
    return worst;
}

/* Once one vertex is left, all that lies beyond can be reached only through it, and is sized. */
static void find_region(struct frontier *frontier)
{
    while (frontier->queue.count > 1) {
        struct vertex *vertex = take_latest(frontier);
        vertex->is_expanded = true;
        EACH (link, vertex->links) {
            struct vertex *other = beyond(*link, vertex);
            discover(frontier, other);
            if (other->is_expanded)
                continue;
            if (!can_afford(frontier, frontier->region.count < EASY_REGION))
                return;
            (*link)->changes[0] = (*link)->changes[1] = 0;
            PUSH(frontier->budget->arena, frontier->region, *link);
        }
    }
}

static bool pass_on(struct frontier *frontier, struct link *link, int end)
{
    struct vertex *from = link->ends[end], *to = link->ends[!end];
    if (link->changes[end] == from->changes)
        return false;
    link->changes[end] = from->changes;
    struct wait reached = frontier_reached(frontier, from, link);
    return reached.curve.pattern &&
           arrive(frontier, to, link,
                  wait_then(frontier->budget, reached, link->waits[end], fork_at(from)));
}

/* Bellman and Ford's sweeps, up the region and down it by turns. They end because what has been
 * sized has no loop that gains. */
void frontier_finish_search(struct frontier *frontier)
{
    find_region(frontier);
    size_t count = frontier->region.count;
    for (size_t sweep = 0, quiet = 0; quiet < 2; sweep++) {
        bool is_up = sweep % 2 == 0, changed = false;
        for (size_t i = 0; i < count; i++) {
            struct link *link = frontier->region.items[is_up ? i : count - 1 - i];
            if (!can_afford(frontier, sweep < EASY_SWEEPS))
                return;
            changed |=
                pass_on(frontier, link, (link->ends[1]->actor > link->ends[0]->actor) == is_up);
        }
        quiet = changed ? 0 : quiet + 1;
        if (frontier->budget->is_cut_short && sweep >= EASY_SWEEPS)
            return;
    }
}
