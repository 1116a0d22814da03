/* Advice for Graphviz. Left to itself, it lets a long chain drift sideways at every fork, and takes
 * minutes, or crashes, over edges that pass hundreds of nodes. Its time also grows with the square
 * of a connected graph's length, so a long one is parted into sections. */
#include "picture/scene.h"

enum {
    LONGEST_SPAN = 64, /* in ranks */
    SHORTEST_CUT = 4,
    SPARE_RANKS = 1000, /* that links may pass in all, besides two for each */
    SECTION_BOXES = 250,
    BOXES_PER_CUT = 16 /* by which a section grows sooner than cut one more link */
};

static bool leads_down(const struct link *link)
{
    return !link->call && link->from->id < link->to->id;
}

/* Each box as high as it can be, with the link that holds it down. */
static size_t *highest_ranks(const struct scene *scene, struct link **holders)
{
    size_t *ranks = NEW_ARRAY(scene->arena, size_t, scene->boxes.count);
    EACH (link, scene->links) {
        size_t from = (*link)->from->id, to = (*link)->to->id;
        if (leads_down(*link) && ranks[from] >= ranks[to]) {
            ranks[to] = ranks[from] + 1;
            holders[to] = *link;
        }
    }
    return ranks;
}

/* Of the links from one box, the one that leads furthest carries its spine on. */
static void find_spines(const struct scene *scene, const size_t *ranks, struct link **holders)
{
    size_t *reach = arena_copy(scene->arena, ranks, scene->boxes.count, sizeof *ranks);
    struct link **onward = NEW_ARRAY(scene->arena, struct link *, scene->boxes.count);
    for (size_t id = scene->boxes.count; id--;) {
        if (onward[id])
            onward[id]->is_spine = true;
        size_t from = holders[id] ? holders[id]->from->id : id;
        if (reach[id] > reach[from]) {
            reach[from] = reach[id];
            onward[from] = holders[id];
        }
    }
}

/* Moves each box down to its first reader, much as Graphviz will. */
static void sink(const struct scene *scene, size_t *ranks)
{
    bool *has_sunk = NEW_ARRAY(scene->arena, bool, scene->boxes.count);
    for (size_t i = scene->links.count; i--;) {
        const struct link *link = scene->links.items[i];
        size_t from = link->from->id, to = link->to->id;
        if (leads_down(link) && (!has_sunk[from] || ranks[to] <= ranks[from])) {
            ranks[from] = ranks[to] - 1;
            has_sunk[from] = true;
        }
    }
}

static size_t span_of(const struct link *link, const size_t *ranks)
{
    size_t from = ranks[link->from->id], to = ranks[link->to->id];
    return link->call ? 0 : from < to ? to - from : from - to;
}

static size_t ranks_passed(const struct scene *scene, const size_t *ranks, size_t longest)
{
    size_t total = 0;
    EACH (link, scene->links)
        total += span_of(*link, ranks) <= longest ? span_of(*link, ranks) : 0;
    return total;
}

static void cut_long_links(const struct scene *scene, const size_t *ranks)
{
    size_t longest = LONGEST_SPAN;
    while (longest > SHORTEST_CUT &&
           ranks_passed(scene, ranks, longest) > SPARE_RANKS + 2 * scene->links.count)
        longest /= 2;
    EACH (link, scene->links)
        (*link)->is_cut = span_of(*link, ranks) > longest;
}

struct rank {
    size_t boxes, links_begun, links_ended, section;
};

static struct rank *count_by_rank(const struct scene *scene, const size_t *ranks)
{
    struct rank *counts = NEW_ARRAY(scene->arena, struct rank, scene->boxes.count);
    EACH (box, scene->boxes)
        counts[ranks[(*box)->id]].boxes++;
    EACH (link, scene->links) {
        size_t from = ranks[(*link)->from->id], to = ranks[(*link)->to->id];
        counts[from < to ? from : to].links_begun += !(*link)->is_cut;
        counts[from < to ? to : from].links_ended += !(*link)->is_cut;
    }
    return counts;
}

/* A section ends where few links pass, so that a fork and its join tend to stay together. */
static void part_into_sections(struct scene *scene, const size_t *ranks)
{
    struct rank *counts = count_by_rank(scene, ranks);
    size_t in_section = 0, left = scene->boxes.count, passing = 0;
    for (struct rank *rank = counts; left; rank++) {
        rank->section = scene->last_section;
        in_section += rank->boxes;
        left -= rank->boxes;
        passing = passing + rank->links_begun - rank->links_ended;
        if (in_section >= SECTION_BOXES + passing * BOXES_PER_CUT && left >= SECTION_BOXES / 2) {
            scene->last_section++;
            in_section = 0;
        }
    }
    EACH (box, scene->boxes)
        (*box)->section = counts[ranks[(*box)->id]].section;
    EACH (link, scene->links)
        (*link)->is_cut |= (*link)->from->section != (*link)->to->section;
}

void scene_arrange(struct scene *scene, bool may_part)
{
    if (!scene->links.count)
        return;
    struct link **holders = NEW_ARRAY(scene->arena, struct link *, scene->boxes.count);
    size_t *ranks = highest_ranks(scene, holders);
    find_spines(scene, ranks, holders);
    sink(scene, ranks);
    cut_long_links(scene, ranks);
    if (may_part)
        part_into_sections(scene, ranks);
    EACH (link, scene->links) {
        struct box *from = scene->boxes.items[(*link)->from->id];
        from->cut_links += (*link)->is_cut;
        from->feeds_tag_above |= (*link)->is_cut && ranks[(*link)->to->id] < ranks[from->id];
    }
}
