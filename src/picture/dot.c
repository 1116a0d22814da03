/* A scene in Graphviz's language. Users' text appears only inside HTML-like labels. */
#include "base/characters.h"
#include "picture/picture.h"
#include "report/formats.h"

enum {
    LONGEST_NAME = 40,
    LONGEST_PAIR = 30, /* of lanes and a format, on one line */
    LONGEST_LINE = 64,
    LONGEST_CAPTION = 200,
    MOST_RULES_NAMED = 3,
    SPINE_WEIGHT = 20,
    STRAIGHTENING_STEPS = 2000 /* Graphviz takes the limit for each node */
};

#define FONT "fontname=\"Arial,Helvetica,sans-serif\""
#define INK "#1c2530"
#define GREY "#5b6675"
#define PURPLE "#6d3fc0"
#define TEAL "#0b7066"

struct look {
    const char *line, *fill;
};

static const struct look severity_looks[] = {[HWGATE_NOTE] = {"#1f66b8", "#e9f2fc"},
                                             [HWGATE_WARNING] = {"#a65a00", "#fff3d6"},
                                             [HWGATE_ERROR] = {"#c62828", "#fdeaea"}};
static const struct look bottleneck_look = {PURPLE, "#f2ecfd"};

static const struct {
    struct look look;
    const char *shape;
} box_looks[] = {
    [BOX_BLOCK] = {{"#7b8797", "#ffffff"}, "style=\"rounded,filled\""},
    [BOX_FIFO] = {{"#6fb3aa", "#e8f6f3"}, "style=filled margin=\"0.1,0.03\""},
    [BOX_IMPLICIT] = {{"#98a2b0", "#f7f8fa"}, "style=\"rounded,filled,dashed\""},
    [BOX_TERMINAL] = {{"#c3cad4", "#e6eaf0"}, "style=\"rounded,filled\""},
    [BOX_CONSTANT] = {{"#c3cad4", "#f7f8fa"}, "style=filled shape=note"},
    [BOX_MISSING] = {{"#c62828", "#ffffff"}, "style=\"rounded,filled,dotted\""},
};

struct font {
    int size;
    const char *colour;
    size_t longest; /* in characters */
    bool is_bold;
};

/* A label under construction. */
struct label {
    struct text rows;
    const char *align;
};

static void add_character(struct text *out, const char *at, struct character character)
{
    /* Graphviz reads \N and the like even here, and some versions trip over a bare bracket. */
    if (*at == '\\')
        text_add(out, "\\\\");
    else if (strchr("&<>\"[]", *at))
        text_addf(out, "&#%d;", *at);
    else if (character.code == 0xFFFE || character.code == 0xFFFF) /* not allowed in XML */
        text_addf(out, "\\\\u%04x", (unsigned)character.code);
    else
        text_add_bytes(out, at, character.size);
}

/* Long names tend to differ at their ends, so it is the middle that goes. */
static void add_shortened(struct text *out, const char *string, size_t longest)
{
    struct text printable = {.arena = out->arena};
    size_t count = text_add_escaped(&printable, string);
    const char *at = text_string(&printable), *end = at + printable.size;
    for (size_t i = 0; at < end; i++) {
        struct character character = character_at(at, end);
        if (count <= longest || i < longest / 2 || i > count - longest / 2)
            add_character(out, at, character);
        else if (i == longest / 2)
            text_add(out, "…");
        at += character.size;
    }
}

static void add_row(struct label *label, struct font font, const char *string)
{
    /* Graphviz refuses a font with nothing in it. */
    if (!string || !string[strspn(string, " \t")])
        return;
    text_addf(&label->rows, "<tr><td align=\"%s\"><font point-size=\"%d\" color=\"%s\">%s",
              label->align, font.size, font.colour, font.is_bold ? "<b>" : "");
    add_shortened(&label->rows, string, font.longest);
    text_addf(&label->rows, "%s</font></td></tr>", font.is_bold ? "</b>" : "");
}

static void add_detail(struct label *label, const char *colour, const char *string)
{
    add_row(label, (struct font){11, colour, LONGEST_LINE}, string);
}

/* The names of the rules say what is wrong to those who cannot tell the colours apart. */
static void add_rules(struct label *label, const struct scene *scene, const struct marks *marks,
                      bool is_link)
{
    size_t count = 0;
    EACH (index, *marks) {
        const struct hwgate_finding *finding = hwgate_result_finding(scene->result, *index);
        if (scene->is_on_a_link[*index] == is_link && ++count <= MOST_RULES_NAMED)
            add_row(label,
                    (struct font){11, severity_looks[finding->severity].line, LONGEST_LINE, true},
                    str_format(scene->arena, "%s: %s", severity_name(finding->severity),
                               finding->rule));
    }
    if (count > MOST_RULES_NAMED)
        add_detail(label, GREY, str_format(scene->arena, "and %zu more", count - MOST_RULES_NAMED));
}

static void add_label(struct text *out, const struct label *label, int padding)
{
    if (label->rows.size)
        text_addf(out,
                  "label=<<table border=\"0\" cellspacing=\"0\" cellpadding=\"%d\">%s</table>>",
                  padding, text_string(&label->rows));
    else
        text_add(out, "label=\"\"");
}

static struct label box_label(const struct scene *scene, const struct box *box)
{
    struct arena *arena = scene->arena;
    struct label label = {{.arena = arena}, "center"};
    const char *cycles = count_caption(arena, box->cycles, "cycle");
    if (box->kind == BOX_FIFO) {
        const char *depth = count_caption(arena, box->depth, "beat");
        add_row(&label, (struct font){11, GREY, LONGEST_NAME}, box->name);
        add_row(&label, (struct font){11, TEAL, LONGEST_LINE, true},
                depth ? str_format(arena, "FIFO of %s", depth) : "FIFO");
    } else {
        const char *module = box->node ? box->node->hardware.module.text : NULL;
        add_row(&label, (struct font){14, INK, LONGEST_NAME, true}, box->name);
        bool is_said =
            module ? str_equal(module, box->role) : box->role && str_after(box->name, box->role);
        add_detail(&label, GREY, captions_joined(arena, is_said ? NULL : box->role, module));
    }
    if (box == scene->bottleneck)
        add_row(&label, (struct font){11, PURPLE, LONGEST_LINE, true},
                captions_joined(arena, "bottleneck", cycles));
    else if (box->kind != BOX_FIFO)
        add_detail(&label, GREY, cycles);
    if (box->cut_links)
        add_detail(&label, GREY,
                   str_format(arena, "feeds %s %s",
                              count_caption(arena, (int64_t)box->cut_links, "tag"),
                              box->feeds_tag_above ? "elsewhere" : "below"));
    add_rules(&label, scene, &box->marks, false);
    return label;
}

static void add_box(struct text *out, const struct scene *scene, const struct box *box)
{
    bool stands_out = box->marks.count || box == scene->bottleneck;
    struct look look = box->marks.count           ? severity_looks[box->marks.worst]
                       : box == scene->bottleneck ? bottleneck_look
                                                  : box_looks[box->kind].look;
    struct label label = box_label(scene, box);
    text_addf(out, "  n%zu [id=n%zu %s color=\"%s\" fillcolor=\"%s\" %s", box->id, box->id,
              box_looks[box->kind].shape, look.line, look.fill, stands_out ? "penwidth=2 " : "");
    add_label(out, &label, 1);
    text_add(out, "]\n");
}

/* To their sections. A scene with subgraphs has only one. */
static void add_boxes(struct text *sections, const struct scene *scene)
{
    struct text *out = sections;
    const struct graph *open = scene->result->graph;
    EACH (box, scene->boxes) {
        if ((*box)->graph != open) {
            text_add(out, open->index ? "  }\n" : "");
            open = (*box)->graph;
            struct label label = {{.arena = scene->arena}, "left"};
            add_row(&label, (struct font){13, GREY, LONGEST_NAME, true},
                    graph_caption(scene->arena, open));
            text_addf(out,
                      "  subgraph cluster%" PRIu32 " {\n"
                      "  graph [style=\"rounded,filled\" color=\"#c3cad4\" fillcolor=\"#f1f4f8\""
                      " labeljust=l margin=14 ",
                      open->index);
            add_label(out, &label, 1);
            text_add(out, "]\n");
        }
        add_box(&sections[(*box)->section], scene, *box);
    }
    text_add(out, open->index ? "  }\n" : "");
}

/* A label touches its line, and Graphviz has no margin for it. */
static void add_beside_line(struct text *out, const struct label *label)
{
    struct label spaced = {{.arena = out->arena}};
    if (label->rows.size)
        text_addf(&spaced.rows,
                  "<tr><td width=\"9\"></td><td><table border=\"0\" cellspacing=\"0\""
                  " cellpadding=\"0\">%s</table></td></tr>",
                  text_string(&label->rows));
    add_label(out, &spaced, 0);
}

static void add_tag(struct text *out, const struct link *link)
{
    struct label label = {{.arena = out->arena}, "center"};
    add_row(&label, (struct font){11, GREY, LONGEST_NAME},
            str_format(out->arena, "from %s", link->from->name));
    if (link->to->graph->index)
        text_addf(out, "  subgraph cluster%" PRIu32, link->to->graph->index);
    text_addf(out, "  { t%zu [id=t%zu style=\"rounded,dashed\" color=\"%s\" ", link->id, link->id,
              box_looks[BOX_IMPLICIT].look.line);
    add_label(out, &label, 1);
    text_add(out, "] }\n");
}

static void add_link(struct text *out, const struct scene *scene, const struct link *link)
{
    struct arena *arena = scene->arena;
    struct label label = {{.arena = arena}, "left"};
    add_detail(&label, GREY, link->call);
    const char *lanes = link_lanes(arena, link), *format = link_format(arena, link);
    const char *both = captions_joined(arena, lanes, format);
    bool is_long = both && strlen(both) > LONGEST_PAIR;
    add_detail(&label, INK, is_long ? lanes : both);
    add_detail(&label, INK, is_long ? format : NULL);
    add_detail(&label, GREY, link_shape(arena, link));
    add_row(&label, (struct font){11, TEAL, LONGEST_LINE, true}, link_buffer(arena, link));
    add_rules(&label, scene, &link->marks, true);

    if (link->is_cut)
        add_tag(out, link);
    text_addf(out, "  %c%zu -> n%zu [id=e%zu ", link->is_cut ? 't' : 'n',
              link->is_cut ? link->id : link->from->id, link->to->id, link->id);
    /* The arm that waits is pulled down to its join, where a finding on it is shown. */
    if (link->is_spine || link->bypass)
        text_addf(out, "weight=%d ", link->is_spine ? SPINE_WEIGHT : 2);
    if (link->marks.count)
        text_addf(out, "color=\"%s\" penwidth=2.5 ", severity_looks[link->marks.worst].line);
    if (link->call)
        text_add(out, "style=dashed arrowhead=vee ");
    if (link->call && link->to->graph->index && link->to->graph != link->from->graph)
        text_addf(out, "lhead=cluster%" PRIu32 " minlen=2 ", link->to->graph->index);
    add_beside_line(out, &label);
    text_add(out, "]\n");
}

static void add_caption(struct text *out, const struct scene *scene)
{
    struct label label = {{.arena = scene->arena}, "center"};
    add_row(&label, (struct font){12, INK, LONGEST_CAPTION, true}, scene->result->summary.file);
    add_row(&label, (struct font){12, INK, LONGEST_CAPTION},
            summary_caption(scene->arena, scene->result));
    add_row(&label, (struct font){12, GREY, LONGEST_CAPTION}, scene->throughput);
    text_add(out, "  graph [labelloc=t ");
    add_label(out, &label, 3);
    text_add(out, "]\n");
}

static void begin_section(struct text *out, const struct scene *scene, size_t section)
{
    size_t boxes = scene->boxes.count / (scene->last_section + 1);
    *out = (struct text){.arena = scene->arena};
    text_add(out, "digraph hwgate {\n"
                  "  graph [" FONT " compound=true ranksep=0.22 nodesep=0.35 pad=0.25]\n"
                  "  node [" FONT " shape=box height=0.3 margin=\"0.2,0.06\"]\n"
                  "  edge [" FONT " color=\"#7b8797\" arrowsize=0.7]\n");
    text_addf(out, "  graph [nslimit=%zu]\n", 1 + STRAIGHTENING_STEPS / (boxes + 1));
    if (section)
        text_addf(out, "  graph [id=section%zu]\n", section);
}

const char **scene_dot(const struct scene *scene, enum caption caption)
{
    struct text *sections = NEW_ARRAY(scene->arena, struct text, scene->last_section + 1);
    for (size_t i = 0; i <= scene->last_section; i++)
        begin_section(&sections[i], scene, i);
    if (caption == WITH_CAPTION)
        add_caption(&sections[0], scene);
    add_boxes(sections, scene);
    EACH (link, scene->links)
        add_link(&sections[(*link)->to->section], scene, *link);

    const char **graphs = NEW_ARRAY(scene->arena, const char *, scene->last_section + 1);
    for (size_t i = 0; i <= scene->last_section; i++) {
        text_add(&sections[i], "}\n");
        graphs[i] = text_string(&sections[i]);
    }
    return graphs;
}
