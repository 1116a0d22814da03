/* Findings as a SARIF 2.1.0 log of one run. Section numbers are the standard's. */
#include <inttypes.h>
#include <xxhash.h>

#include "base/characters.h"
#include "base/file.h"
#include "base/map.h"
#include "diag/rule.h"
#include "fix/replacements.h"
#include "report/json_writer.h"

#define SCHEMA                                                                                     \
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

struct log {
    yajl_gen json;
    struct text plain, escaped; /* room to work in */
    struct map fingerprints;    /* how often each has come */
    struct replacer replacer;
};

/* Braces would be placeholders (3.11.5), and "[a](b)" a link (3.11.6). */
static void put_message(struct log *log, const char *key, const char *text)
{
    bool has_link = strstr(text, "](") != NULL;
    log->escaped.size = 0;
    for (const char *at = text; *at; at++) {
        if (strchr("{}", *at))
            text_add_bytes(&log->escaped, at, 1);
        else if (has_link && strchr("[]\\", *at))
            text_add(&log->escaped, "\\");
        text_add_bytes(&log->escaped, at, 1);
    }
    open_mapping(log->json, key);
    put_text(log->json, "text", text_string(&log->escaped));
    yajl_gen_map_close(log->json);
}

static void put_printable_message(struct log *log, const char *text, const char *help)
{
    log->plain.size = 0;
    text_add_escaped(&log->plain, text);
    if (help) {
        text_add(&log->plain, "\nhelp: ");
        text_add_escaped(&log->plain, help);
    }
    put_message(log, "message", text_string(&log->plain));
}

static void put_uri(struct log *log, const char *path)
{
    static const char unreserved[] =
        "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-._~/";
    log->escaped.size = 0;
    text_add(&log->escaped, path[0] == '/' ? "file://" : "");
    for (const char *at = path; *at; at++) {
        if (strchr(unreserved, *at))
            text_add_bytes(&log->escaped, at, 1);
        else
            text_addf(&log->escaped, "%%%02X", (unsigned char)*at);
    }
    put_text(log->json, "uri", text_string(&log->escaped));
}

static void put_physical_location(struct log *log, const struct hwgate_place *place)
{
    yajl_gen json = log->json;
    open_mapping(json, "physicalLocation");
    open_mapping(json, "artifactLocation");
    put_uri(log, path_without_dot(place->file));
    yajl_gen_map_close(json);
    /* GitHub's code scanning shows no result without a line, so a binary file has line 1. */
    open_mapping(json, "region");
    put_count(json, "startLine", place->line ? place->line : 1);
    if (place->column) {
        put_count(json, "startColumn", place->column);
        put_count(json, "endColumn", (size_t)place->column + place->width);
    }
    yajl_gen_map_close(json);
    yajl_gen_map_close(json);
}

static void put_location(struct log *log, const struct hwgate_finding *finding)
{
    yajl_gen json = log->json;
    yajl_gen_map_open(json);
    put_physical_location(log, finding->place);
    open_list(json, "logicalLocations");
    for (size_t i = 0; i < finding->node_count; i++) {
        yajl_gen_map_open(json);
        put_text(json, "name", finding->nodes[i]);
        put_text(json, "kind", "element");
        open_mapping(json, "properties");
        put_count(json, "nodeId", finding->node_ids[i]);
        yajl_gen_map_close(json);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);
}

/* GitHub follows a finding from run to run by this, so it does not depend on the line. */
static void put_fingerprint(struct log *log, const struct hwgate_finding *finding)
{
    struct text *identity = &log->plain;
    identity->size = 0;
    text_addf(identity, "%s\n%s\n%s", finding->rule, path_without_dot(finding->place->file),
              finding->message);
    for (size_t i = 0; i < finding->node_count; i++)
        text_addf(identity, "\n%s", finding->nodes[i]);
    uint64_t hash = XXH3_64bits(identity->data, identity->size);
    size_t count = ++map_entry(&log->fingerprints, (const char *)&hash, sizeof hash)->mark;
    open_mapping(log->json, "partialFingerprints");
    put_text(log->json, "primaryLocationLineHash",
             str_format(identity->arena, "%016" PRIx64 ":%zu", hash, count));
    yajl_gen_map_close(log->json);
}

static void put_splice(yajl_gen json, const struct splice *splice)
{
    yajl_gen_map_open(json);
    open_mapping(json, "deletedRegion");
    put_count(json, "startLine", splice->start.line);
    put_count(json, "startColumn", splice->start.column);
    put_count(json, "endLine", splice->end.line);
    put_count(json, "endColumn", splice->end.column);
    yajl_gen_map_close(json);
    open_mapping(json, "insertedContent");
    put_text(json, "text", splice->text);
    yajl_gen_map_close(json);
    yajl_gen_map_close(json);
}

/* 3.55 */
static void put_fixes(struct log *log, const hwgate_result *result,
                      const struct hwgate_finding *finding)
{
    yajl_gen json = log->json;
    const char *file;
    struct splices splices = replacements_for(&log->replacer, result, finding, &file);
    if (!splices.count)
        return;
    open_list(json, "fixes");
    yajl_gen_map_open(json);
    open_list(json, "artifactChanges");
    yajl_gen_map_open(json);
    open_mapping(json, "artifactLocation");
    put_uri(log, path_without_dot(file));
    yajl_gen_map_close(json);
    open_list(json, "replacements");
    EACH (splice, splices)
        put_splice(json, splice);
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);
    yajl_gen_array_close(json);
}

static void put_result(struct log *log, const hwgate_result *result,
                       const struct hwgate_finding *finding)
{
    yajl_gen json = log->json;
    yajl_gen_map_open(json);
    put_text(json, "ruleId", finding->rule);
    put_text(json, "level", severity_name(finding->severity));
    put_printable_message(log, finding->message, finding->help);
    open_list(json, "locations");
    put_location(log, finding);
    yajl_gen_array_close(json);
    put_fingerprint(log, finding);
    put_fixes(log, result, finding);
    open_list(json, "relatedLocations");
    for (size_t i = 0; i < finding->note_count; i++) {
        yajl_gen_map_open(json);
        put_count(json, "id", i);
        put_physical_location(log, finding->notes[i]->place);
        put_printable_message(log, finding->notes[i]->message, NULL);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);
}

static void put_rule(struct log *log, size_t rule)
{
    yajl_gen json = log->json;
    yajl_gen_map_open(json);
    put_text(json, "id", hwgate_rule_name(rule));
    put_message(log, "shortDescription", hwgate_rule_summary(rule));
    const struct rule_info *info = rule_info((enum rule)rule);
    if (info->meaning && info->consequence) {
        put_message(log, "fullDescription", info->meaning);
        put_message(log, "help",
                    str_format(log->plain.arena, "%s %s 'hwgate explain %s' shows an example.",
                               info->meaning, info->consequence, info->name));
    }
    open_mapping(json, "defaultConfiguration");
    put_text(json, "level", severity_name(hwgate_rule_severity(rule)));
    yajl_gen_map_close(json);
    yajl_gen_map_close(json);
}

/* With the rules that were broken, and no others. */
static void put_tool(struct log *log, struct results results)
{
    yajl_gen json = log->json;
    struct map broken = {.arena = log->plain.arena};
    EACH (result, results)
        EACH_FINDING (finding, *result)
            map_add(&broken, finding->rule, finding);

    open_mapping(json, "tool");
    open_mapping(json, "driver");
    put_text(json, "name", "hwgate");
    put_text(json, "version", hwgate_version());
    open_list(json, "rules");
    for (size_t rule = 0; rule < hwgate_rule_count(); rule++)
        if (map_get(&broken, hwgate_rule_name(rule)))
            put_rule(log, rule);
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);
    yajl_gen_map_close(json);
}

static void put_invocation(struct log *log, struct results results)
{
    yajl_gen json = log->json;
    bool is_complete = true;
    yajl_gen_map_open(json);
    open_list(json, "toolExecutionNotifications");
    EACH (result, results) {
        if (!hwgate_result_trouble(*result))
            continue;
        is_complete = false;
        yajl_gen_map_open(json);
        put_text(json, "level", "error");
        put_printable_message(log, hwgate_result_trouble(*result), NULL);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
    put_truth(json, "executionSuccessful", is_complete);
    yajl_gen_map_close(json);
}

void render_sarif(struct text *out, struct results results)
{
    yajl_gen json = json_writer_new(out);
    struct log log = {json,
                      {.arena = out->arena},
                      {.arena = out->arena},
                      {.arena = out->arena},
                      {.arena = out->arena}};
    yajl_gen_map_open(json);
    put_text(json, "$schema", SCHEMA);
    put_text(json, "version", "2.1.0");
    open_list(json, "runs");
    yajl_gen_map_open(json);
    put_tool(&log, results);
    open_list(json, "invocations");
    put_invocation(&log, results);
    yajl_gen_array_close(json);
    put_text(json, "columnKind", "unicodeCodePoints");

    /* An empty list would say that all is well (3.14.23). */
    if (results_have_news(results)) {
        open_list(json, "results");
        EACH (result, results)
            EACH_FINDING (finding, *result)
                put_result(&log, *result, finding);
        yajl_gen_array_close(json);
        open_mapping(json, "properties");
        put_summary(json, results);
        yajl_gen_map_close(json);
    }
    yajl_gen_map_close(json);
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);
    text_add(out, "\n");
}
