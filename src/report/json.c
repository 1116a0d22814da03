/* Findings as one JSON document, however many files were checked. */
#include "report/json_writer.h"

enum {
    JSON_VERSION = 1
};

static void put_place(yajl_gen json, const struct hwgate_place *place)
{
    put_text(json, "file", place->file);
    if (place->line) {
        put_count(json, "line", place->line);
        put_count(json, "column", place->column);
    } else {
        put_text(json, "line", NULL);
        put_text(json, "column", NULL);
    }
}

static void put_nodes(yajl_gen json, size_t count, const char *const *names, const size_t *ids)
{
    open_list(json, "nodes");
    for (size_t i = 0; i < count; i++)
        put_string(json, names[i]);
    yajl_gen_array_close(json);
    open_list(json, "node_ids");
    for (size_t i = 0; i < count; i++)
        yajl_gen_integer(json, (long long)ids[i]);
    yajl_gen_array_close(json);
}

void put_edit(yajl_gen json, const struct hwgate_edit *edit)
{
    put_text(json, "kind", edit->kind);
    put_text(json, "node", edit->node);
    if (edit->node)
        put_count(json, "node_id", edit->node_id);
    else
        put_text(json, "node_id", NULL);
    put_text(json, "port", edit->port);
    put_text(json, "key", edit->key);
    put_text(json, "value", edit->value);
    put_place(json, edit->place);
}

static void put_finding(yajl_gen json, const struct hwgate_finding *finding)
{
    yajl_gen_map_open(json);
    put_text(json, "rule", finding->rule);
    put_text(json, "severity", severity_name(finding->severity));
    put_text(json, "message", finding->message);
    put_text(json, "help", finding->help ? finding->help : "");
    put_place(json, finding->place);
    put_nodes(json, finding->node_count, finding->nodes, finding->node_ids);

    open_list(json, "edits");
    for (size_t i = 0; i < finding->edit_count; i++) {
        yajl_gen_map_open(json);
        put_edit(json, finding->edits[i]);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
    open_list(json, "related");
    for (size_t i = 0; i < finding->note_count; i++) {
        yajl_gen_map_open(json);
        put_text(json, "message", finding->notes[i]->message);
        put_place(json, finding->notes[i]->place);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);
}

static void put_unchecked(yajl_gen json, struct results results)
{
    open_list(json, "unchecked");
    EACH (result, results) {
        EACH_UNCHECKED(entry, *result)
        {
            yajl_gen_map_open(json);
            put_text(json, "check", entry->check);
            put_nodes(json, entry->node_count, entry->nodes, entry->node_ids);
            put_text(json, "reason", entry->reason);
            put_place(json, entry->place);
            yajl_gen_map_close(json);
        }
    }
    yajl_gen_array_close(json);
}

static void put_graphs(yajl_gen json, struct results results)
{
    open_list(json, "graphs");
    EACH (result, results) {
        yajl_gen_map_open(json);
        put_text(json, "file", hwgate_result_summary(*result)->file);
        put_text(json, "configuration", hwgate_result_summary(*result)->configuration);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
}

void put_summary(yajl_gen json, struct results results)
{
    static const struct {
        const char *key;
        size_t offset;
    } counts[] = {
#define COUNT(field) {#field, offsetof(struct hwgate_summary, field)}
        COUNT(errors),      COUNT(warnings),       COUNT(nodes),  COUNT(edges),
        COUNT(rtl_checked), COUNT(inferred_nodes), COUNT(waived), COUNT(ignored),
#undef COUNT
    };
    put_unchecked(json, results);
    put_graphs(json, results);
    open_mapping(json, "summary");
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        size_t total = 0;
        EACH (result, results)
            total +=
                *(const size_t *)((const char *)hwgate_result_summary(*result) + counts[i].offset);
        put_count(json, counts[i].key, total);
    }
    bool has_hardware = false;
    EACH (result, results)
        has_hardware |= hwgate_result_summary(*result)->has_hardware;
    put_truth(json, "has_hardware", has_hardware);
    yajl_gen_map_close(json);
}

void render_json(struct text *out, struct results results)
{

    yajl_gen json = json_writer_new(out);
    yajl_gen_map_open(json);
    put_count(json, "version", JSON_VERSION);
    if (results.count == 1)
        put_flow(json, results.items[0]);
    if (results.count == 1)
        put_repairs(json, results.items[0]);
    open_list(json, "findings");
    EACH (result, results)
        EACH_FINDING (finding, *result)
            put_finding(json, finding);
    yajl_gen_array_close(json);
    put_summary(json, results);
    open_list(json, "trouble");
    EACH (result, results)
        if (hwgate_result_trouble(*result))
            put_string(json, hwgate_result_trouble(*result));
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);
    text_add(out, "\n");
}
