/* One input through the public API, and what must hold of the outcome besides not crashing. */
#include <stdio.h>
#include <stdlib.h>

#include <expat.h>
#include <xxhash.h>
#include <yajl/yajl_parse.h>

#include "api/guarded.h"
#include "hwgate/flow.h"
#include "hwgate/picture.h"
#include "surroundings.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

struct trial {
    struct bundle bundle;
    struct bytes graph;
    const struct part *waivers;
    hwgate_options *options;
    bool has_one_pass;
    size_t choices; /* doing everything with every input would be too slow */
};

static size_t choose(struct trial *trial, size_t count)
{
    size_t choice = trial->choices % count;
    trial->choices /= count;
    return choice;
}

static void insist(bool holds, const char *promise, const char *evidence)
{
    if (holds)
        return;
    fprintf(stderr, "broken promise: %s\n%s\n", promise, evidence ? evidence : "");
    abort();
}

/* No input is large, so memory only runs out when a size in it is believed. */
static void inspect_trouble(const char *trouble)
{
    insist(!str_equal(trouble, "out of memory"), "a small input needs little memory", NULL);
}

static bool is_json(const char *text)
{
    yajl_handle parser = yajl_alloc(NULL, NULL, NULL);
    bool is_valid = yajl_parse(parser, (const uint8_t *)text, strlen(text)) == yajl_status_ok &&
                    yajl_complete_parse(parser) == yajl_status_ok;
    yajl_free(parser);
    return is_valid;
}

static bool is_xml(const char *text)
{
    XML_Parser parser = XML_ParserCreate(NULL);
    bool is_valid = XML_Parse(parser, text, (int)strlen(text), true) == XML_STATUS_OK;
    XML_ParserFree(parser);
    return is_valid;
}

static void render(const hwgate_result *result, enum hwgate_format format)
{
    char *text = hwgate_render(&result, 1, format);
    insist(text, "a result can be rendered", NULL);
    if (!*text)
        insist(format == HWGATE_FORMAT_GITHUB || hwgate_result_trouble(result),
               "a checked graph has a report", NULL);
    else if (format == HWGATE_FORMAT_JSON || format == HWGATE_FORMAT_SARIF)
        insist(is_json(text), "the output is JSON", text);
    else if (format == HWGATE_FORMAT_JUNIT)
        insist(is_xml(text), "the output is XML", text);
    else if (format != HWGATE_FORMAT_COLOR_TEXT)
        insist(!strpbrk(text, "\033\a\b\r"), "the output cannot steer a terminal", text);
    free(text);
}

static void draw(const hwgate_result *result)
{
    char *trouble;
    free(hwgate_draw(result, HWGATE_PICTURE_HTML, NULL, &trouble));
    inspect_trouble(trouble);
    free(trouble);
}

static hwgate_result *check(const struct trial *trial, struct bytes graph)
{
    hwgate_result *result = hwgate_check_memory(GRAPH_PART, graph.data, graph.size, trial->options);
    inspect_trouble(hwgate_result_trouble(result));
    return result;
}

static void convert(const struct trial *trial, const hwgate_result *original)
{
    char *trouble;
    char *yaml = hwgate_convert_memory(GRAPH_PART, trial->graph.data, trial->graph.size,
                                       trial->options, &trouble);
    inspect_trouble(trouble);
    if (yaml && (trial->bundle.count == 1 || bundle_find(&trial->bundle, SAVED_MODEL_PART)) &&
        !bundle_find(&trial->bundle, "hwgate.yaml") && !trial->has_one_pass) {
        hwgate_result *copy = check(trial, (struct bytes){yaml, strlen(yaml)});
        insist(hwgate_result_status(copy) == hwgate_result_status(original),
               "a converted graph gets the same verdict", yaml);
        hwgate_result_free(copy);
    }
    free(yaml);
    free(trouble);
}

static void write_waivers(const char *path, const hwgate_result *result)
{
    size_t added;
    if (!hwgate_write_waivers(path, &result, 1, &added, NULL) || !added)
        return;
    hwgate_options *options = hwgate_options_new();
    const char *refusal = hwgate_options_set(options, HWGATE_WAIVERS, path);
    insist(!refusal, "written waivers can be read", refusal);
    hwgate_options_free(options);
}

static void check_and_report(struct trial *trial)
{
    hwgate_result *result = check(trial, trial->graph);
    render(result, (enum hwgate_format)choose(trial, HWGATE_FORMAT_COLOR_TEXT + 1));
    size_t sequel = choose(trial, 8);
    if (sequel == 0)
        draw(result);
    else if (sequel <= 2)
        convert(trial, result);
    else if (sequel == 3 || trial->waivers)
        write_waivers(trial->waivers ? trial->waivers->name : "new-waivers.yaml", result);
    hwgate_result_free(result);
}

/* The part "flags" has a line for each, such as "--top top.sv". Returns false on a refusal. */
static bool take_flags(struct arena *arena, struct trial *trial)
{
    static const struct {
        const char *prefix;
        enum hwgate_option option;
    } flags[] = {
        {"--rtl ", HWGATE_RTL}, {"-f ", HWGATE_RTL_LIST},       {"-F ", HWGATE_RTL_LIST_RELATIVE},
        {"--top ", HWGATE_TOP}, {"--folding ", HWGATE_FOLDING}, {"--waivers ", HWGATE_WAIVERS}};
    const struct part *part = bundle_find(&trial->bundle, "flags");
    char *rest = part ? str_copy(arena, part->content.data, part->content.size) : NULL;
    for (const char *line; (line = strsep(&rest, "\n"));) {
        for (size_t i = 0; i < COUNT_OF(flags); i++) {
            const char *value = str_after(line, flags[i].prefix);
            if (value && hwgate_options_set(trial->options, flags[i].option, value))
                return false;
            if (value && flags[i].option == HWGATE_WAIVERS)
                trial->waivers = bundle_find(&trial->bundle, value);
        }
    }
    return !bundle_find(&trial->bundle, "hwgate.yaml") ||
           !hwgate_options_configure(trial->options, "hwgate.yaml");
}

/* Each pass alone must cope with what the others would have rejected. */
static void choose_pass(struct trial *trial)
{
    static const char *const passes[] = {"common", "software", "hardware", "hardware"};
    if (choose(trial, 4) != 0)
        return;
    const char *pass = passes[choose(trial, COUNT_OF(passes))];
    insist(!hwgate_options_set(trial->options, HWGATE_PASS, pass), "the pass exists", pass);
    trial->has_one_pass = true;
}

static void choose_options(struct trial *trial)
{
    static const char *const profiles[] = {"mase-2023", "oxfuse", "onert", "luci", "glow"};
    if (bundle_find(&trial->bundle, "run/0.output"))
        return;
    if (!bundle_find(&trial->bundle, "hwgate.yaml"))
        hwgate_options_cross_check(trial->options, choose(trial, 8) == 0);
    choose_pass(trial);
    if (choose(trial, 2))
        hwgate_options_flow(trial->options, HWGATE_FIND_DEADLOCKS | HWGATE_SIZE_FIFOS);
    if (choose(trial, 4) != 0)
        return;
    for (size_t i = 0; i < COUNT_OF(profiles); i++)
        insist(!hwgate_options_set(trial->options, HWGATE_PROFILE, profiles[i]),
               "the profile exists", profiles[i]);
}

static void run_trial(struct arena *arena, void *context)
{
    struct trial *trial = context;
    if (bundle_find(&trial->bundle, SAVED_MODEL_PART))
        trial->graph = bundle_archived(arena, &trial->bundle);
    surroundings_enter(arena, &trial->bundle);
    choose_options(trial);
    if (take_flags(arena, trial))
        check_and_report(trial);
    surroundings_leave(arena);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    struct trial trial = {.graph = {"", 0}, .options = hwgate_options_new()};
    bundle_split(&trial.bundle, (struct bytes){(const char *)data, size});
    const struct part *graph = bundle_find(&trial.bundle, GRAPH_PART);
    if (graph)
        trial.graph = graph->content;
    trial.choices = XXH3_64bits(data, size);

    char *trouble;
    bool is_done = run_guarded(run_trial, &trial, &trouble);
    insist(is_done, "the scratch folder can be made", trouble);
    hwgate_options_free(trial.options);
    return 0;
}
