#include "picture/page_data.h"

#include "base/characters.h"
#include "ir/arithmetic.h"
#include "report/json_writer.h"

struct writer {
    yajl_gen json;
    struct arena *arena;
    const struct scene *scene;
};

/* Control characters are spelt out, as on a terminal and in the picture. */
static void put_shown(const struct writer *w, const char *string)
{
    struct text shown = {.arena = w->arena};
    if (string)
        text_add_escaped(&shown, string);
    put_string(w->json, string ? text_string(&shown) : NULL);
}

static void put_words(const struct writer *w, const char *key, const char *string)
{
    put_string(w->json, key);
    put_shown(w, string);
}

/* A row of a table, unless there is nothing to say. */
static void put_fact(const struct writer *w, const char *name, const char *value)
{
    if (!value)
        return;
    yajl_gen_array_open(w->json);
    put_shown(w, name);
    put_shown(w, value);
    yajl_gen_array_close(w->json);
}

static void put_marks(const struct writer *w, const struct marks *marks)
{
    open_list(w->json, "findings");
    EACH (index, *marks)
        yajl_gen_integer(w->json, (long long)*index);
    yajl_gen_array_close(w->json);
}

static void put_settings(const struct writer *w, const struct settings *settings)
{
    EACH (setting, *settings)
        put_fact(w, setting->name, value_text(w->arena, &setting->value));
}

static void put_range(const struct writer *w, const char *name, struct range range,
                      const struct number_type *type)
{
    if (!range.is_known || !type->held.is_known)
        return;
    int bits = range_bits(range, range.low < 0), spare = type->width - bits;
    put_fact(w, name,
             str_format(w->arena, "%s: needs %d bit%s, %d %s",
                        range_real_text(w->arena, range, type->fraction), bits, plural(bits),
                        spare < 0 ? -spare : spare, spare < 0 ? "short" : "spare"));
}

static void put_ranges(const struct writer *w, const struct node_ranges *ranges)
{
    const struct arithmetic *a = ranges->arithmetic;
    /* A bipolar type has fewer bits than its range as an integer. */
    bool is_coded = range_bits(a->result.held, a->result.held.low < 0) > a->result.width;
    put_range(w, "accumulator range", ranges->accumulator.needed, &a->accumulator);
    if (!is_coded)
        put_range(w, "result range", ranges->output.hull, &a->result);
    if (ranges->result.overflows)
        put_range(w, "before the cast", ranges->result.needed, &a->result);
}

static void put_node_facts(const struct writer *w, const struct node *node)
{
    put_fact(w, "module", node->hardware.module.text);
    put_fact(w, "instance", node->hardware.instance.text);
    EACH_PORT (port, node)
        if (port_is_tensor(port))
            put_fact(w, port->name, port_caption(w->arena, port));
    if (node->ranges && !node->ranges->unknown && !node->software)
        put_ranges(w, node->ranges);
    put_settings(w, &node->hardware.parameters);
    put_settings(w, &node->attributes);
}

static void put_box(const struct writer *w, const struct box *box)
{
    yajl_gen_map_open(w->json);
    put_words(w, "name", box->name);
    put_words(w, "role", box->role);
    put_words(w, "module", box->node ? box->node->hardware.module.text : NULL);
    put_count(w->json, "cycles", (size_t)larger_of(box->kind == BOX_FIFO ? 0 : box->cycles, 0));
    put_marks(w, &box->marks);
    open_list(w->json, "facts");
    put_fact(w, "in subgraph", graph_caption(w->arena, box->graph));
    put_fact(w, "per frame", count_caption(w->arena, box->cycles, "cycle"));
    if (box->node)
        put_node_facts(w, box->node);
    yajl_gen_array_close(w->json);
    yajl_gen_map_close(w->json);
}

static void put_depth_facts(const struct writer *w, const struct hwgate_sized_edge *sized)
{
    const char *least = count_caption(w->arena, sized->min_depth, "beat");
    const char *full = count_caption(w->arena, sized->full_rate_depth, "beat");
    put_fact(w, "least safe depth",
             !least            ? "unchecked"
             : sized->is_exact ? least
                               : str_format(w->arena, "%s, but less may do", least));
    put_fact(w, "for full rate", full ? str_format(w->arena, "%s, as an estimate", full) : NULL);
}

static void put_link(const struct writer *w, const struct link *link)
{
    yajl_gen_map_open(w->json);
    put_count(w->json, "from", link->from->id);
    put_count(w->json, "to", link->to->id);
    put_marks(w, &link->marks);
    if (link->bypass) {
        open_mapping(w->json, "bypass");
        put_count(w->json, "needs", (size_t)link->bypass->needs);
        put_count(w->json, "has", (size_t)link->bypass->has);
        yajl_gen_map_close(w->json);
    }
    open_list(w->json, "facts");
    put_fact(w, "runs it as", link->call);
    put_fact(w, "bypass from", link->bypass ? link->bypass->fork : NULL);
    put_fact(w, "result", link->writer ? link->writer->name : NULL);
    put_fact(w, "input", link->reader ? link->reader->name : NULL);
    put_fact(w, "lanes", link_lanes(w->arena, link));
    put_fact(w, "format", link_format(w->arena, link));
    put_fact(w, "shape", link_shape(w->arena, link));
    if (link->sized || link->depth)
        put_fact(w, "FIFO depth", count_caption(w->arena, link->depth, "beat"));
    if (link->sized)
        put_depth_facts(w, link->sized);
    yajl_gen_array_close(w->json);
    yajl_gen_map_close(w->json);
}

/* Empty for the graph's file as a whole. */
static const char *place_caption(const struct writer *w, const struct hwgate_place *place)
{
    bool is_graph = str_equal(place->file, hwgate_result_summary(w->scene->result)->file);
    if (!place->line)
        return is_graph ? "" : place->file;
    return is_graph ? str_format(w->arena, "line %u", place->line)
                    : str_format(w->arena, "%s:%u", place->file, place->line);
}

static void put_finding(const struct writer *w, const struct hwgate_finding *finding)
{
    yajl_gen_map_open(w->json);
    put_text(w->json, "rule", finding->rule);
    put_text(w->json, "severity", severity_name(finding->severity));
    put_words(w, "place", place_caption(w, finding->place));
    put_words(w, "message", finding->message);
    put_words(w, "help", finding->help);
    open_list(w->json, "notes");
    for (size_t i = 0; i < finding->note_count; i++)
        put_fact(w, place_caption(w, finding->notes[i]->place), finding->notes[i]->message);
    yajl_gen_array_close(w->json);
    yajl_gen_map_close(w->json);
}

static void put_unchecked(const struct writer *w, const struct hwgate_unchecked *entry)
{
    yajl_gen_map_open(w->json);
    put_text(w->json, "check", entry->check);
    put_words(w, "reason", entry->reason);
    open_list(w->json, "nodes");
    for (size_t i = 0; i < entry->node_count; i++) {
        const struct box *box = scene_box_at(w->scene, entry->node_ids[i]);
        if (box)
            yajl_gen_integer(w->json, (long long)box->id);
    }
    yajl_gen_array_close(w->json);
    yajl_gen_map_close(w->json);
}

static void put_heading(const struct writer *w)
{
    const hwgate_result *result = w->scene->result;
    put_words(w, "file", result->summary.file);
    put_words(w, "summary", summary_caption(w->arena, result));
    put_count(w->json, "status", hwgate_result_status(result));
    put_words(w, "trouble", hwgate_result_trouble(result));
    put_words(w, "throughput", w->scene->throughput);
    if (w->scene->bottleneck)
        put_count(w->json, "bottleneck", w->scene->bottleneck->id);
}

const char *page_data(const struct scene *scene)
{
    struct text out = {.arena = scene->arena};
    const struct writer w = {json_writer_new(&out), scene->arena, scene};
    yajl_gen_map_open(w.json);
    put_heading(&w);
    open_list(w.json, "findings");
    EACH_FINDING (finding, scene->result)
        put_finding(&w, finding);
    yajl_gen_array_close(w.json);
    open_list(w.json, "unchecked");
    EACH_UNCHECKED(entry, scene->result)
    put_unchecked(&w, entry);
    yajl_gen_array_close(w.json);
    open_list(w.json, "nodes");
    EACH (box, scene->boxes)
        put_box(&w, *box);
    yajl_gen_array_close(w.json);
    open_list(w.json, "edges");
    EACH (link, scene->links)
        put_link(&w, *link);
    yajl_gen_array_close(w.json);
    yajl_gen_map_close(w.json);
    return text_string(&out);
}
