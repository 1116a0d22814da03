/* Each allocation fails in turn. The call must report trouble or give its usual answer, and leave
 * no memory, descriptor or temporary folder behind.
 *
 * A plain build replaces malloc, which reaches libyaml, expat and the C library too. Under
 * AddressSanitizer, which has its own malloc and finds the leaks, each piece of an arena fails
 * instead, yajl's included. Those are many, so a sample is taken unless EVERY_ALLOCATION is set.
 * The costlier scenarios are sampled in either build. */
#include "unit.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include <archive.h>
#include <hwgate/fix.h>
#include <hwgate/flow.h>
#include <hwgate/picture.h>

#include "base/file.h"
#include "base/process.h"
#include "folders.h"

enum {
    SAMPLE_SIZE = 60,
    SMALL_SAMPLE = 8, /* where each try starts a program */
    SECONDS_TO_WRITE_MODELS = 60
};

static size_t allocations, doomed_allocation;
static long live_blocks;
static bool is_spared;

static bool must_fail(void)
{
    if (is_spared || ++allocations != doomed_allocation)
        return false;
    errno = ENOMEM;
    return true;
}

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-*) */
void *__real_arena_alloc_slowly(struct arena *arena, size_t count, size_t size);
void *__wrap_arena_alloc_slowly(struct arena *arena, size_t count, size_t size);

void *__wrap_arena_alloc_slowly(struct arena *arena, size_t count, size_t size)
{
    bool fails = ARENA_IS_POISONED && must_fail();
    return __real_arena_alloc_slowly(arena, fails ? SIZE_MAX : count, fails ? 1 : size);
}

int __real_archive_read_next_header2(struct archive *archive, struct archive_entry *entry);
int __wrap_archive_read_next_header2(struct archive *archive, struct archive_entry *entry);

/* libarchive ends the process if it has no memory for a member's name. */
int __wrap_archive_read_next_header2(struct archive *archive, struct archive_entry *entry)
{
    is_spared = true;
    int status = __real_archive_read_next_header2(archive, entry);
    is_spared = false;
    return status;
}

#if !ARENA_IS_POISONED
#pragma GCC visibility push(default)
void *__libc_malloc(size_t size);
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void *__libc_memalign(size_t alignment, size_t size);
void __libc_free(void *block);

static void *counted(void *block)
{
    live_blocks += block != NULL;
    return block;
}

void *malloc(size_t size)
{
    return must_fail() ? NULL : counted(__libc_malloc(size));
}

void *calloc(size_t count, size_t size)
{
    return must_fail() ? NULL : counted(__libc_calloc(count, size));
}

void *aligned_alloc(size_t alignment, size_t size)
{
    return must_fail() ? NULL : counted(__libc_memalign(alignment, size));
}

void *realloc(void *block, size_t size)
{
    if (!block)
        return malloc(size);
    return must_fail() ? NULL : __libc_realloc(block, size);
}

void free(void *block)
{
    live_blocks -= block != NULL;
    __libc_free(block);
}
#pragma GCC visibility pop
#endif
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-*) */

enum command {
    CHECK,
    CONVERT,
    DRAW_DOT,
    DRAW_SVG,
    DRAW_PAGE,
    DRAFT,
    FIX,
    FOLD
};

struct scenario {
    const char *graph, *configuration, *verilator, *cache, *rtl, *new_waivers;
    const char *top, *folding, *target_cycles;
    unsigned flow_tasks;
    enum command command;
    bool measures;
    size_t sample_size; /* 0 for all */
    enum hwgate_format format;
    const char *expected; /* in the usual answer */
};

static char trouble[GUARD_MESSAGE_SIZE];

static bool is_trouble(const char *message)
{
    if (message)
        snprintf(trouble, sizeof trouble, "%s", message);
    return message != NULL;
}

static bool refuses(hwgate_options *options, enum hwgate_option option, const char *value)
{
    return value && is_trouble(hwgate_options_set(options, option, value));
}

static hwgate_result *result_of(const struct scenario *s, const hwgate_options *options)
{
    if (s->command == FIX)
        return hwgate_fix_file(s->graph, options);
    if (s->command == FOLD)
        return hwgate_fold_file(s->graph, options);
    return s->graph ? hwgate_check_file(s->graph, options) : hwgate_check_top(options);
}

static char *answer_in(const struct scenario *s, const hwgate_result *result, char **why)
{
    switch (s->command) {
    case DRAW_DOT:
        return hwgate_draw(result, HWGATE_PICTURE_DOT, NULL, why);
    case DRAW_SVG:
        return hwgate_draw(result, HWGATE_PICTURE_SVG, NULL, why);
    case DRAW_PAGE:
        return hwgate_draw(result, HWGATE_PICTURE_HTML, NULL, why);
    case FIX:
        return strdup(hwgate_result_repair(result)->diff);
    case FOLD:
        return strdup(hwgate_result_folding(result)->text);
    default:
        return hwgate_render(&result, 1, s->format);
    }
}

static char *answer_from_check(const struct scenario *s, const hwgate_options *options, char **why)
{
    hwgate_result *result = result_of(s, options);
    const hwgate_result *const results[] = {result};
    char *answer = NULL;
    if (s->new_waivers)
        remove(s->new_waivers);
    if (!is_trouble(hwgate_result_trouble(result)) &&
        (!s->new_waivers || hwgate_write_waivers(s->new_waivers, results, 1, NULL, why)))
        answer = answer_in(s, result, why);
    hwgate_result_free(result);
    return answer;
}

/* NULL after trouble. */
static char *answer_to(const struct scenario *s)
{
    is_trouble("out of memory");
    hwgate_options *options = hwgate_options_new();
    char *answer = NULL, *why = NULL;
    if (options && !refuses(options, HWGATE_VERILATOR, s->verilator) &&
        !refuses(options, HWGATE_CACHE_FOLDER, s->cache) && !refuses(options, HWGATE_RTL, s->rtl) &&
        !refuses(options, HWGATE_TOP, s->top) && !refuses(options, HWGATE_FOLDING, s->folding) &&
        !refuses(options, HWGATE_TARGET_CYCLES, s->target_cycles) &&
        !(s->configuration && is_trouble(hwgate_options_configure(options, s->configuration)))) {
        hwgate_options_cross_check(options, s->verilator != NULL);
        hwgate_options_measure(options, s->measures);
        if (s->flow_tasks)
            hwgate_options_flow(options, s->flow_tasks);
        answer = s->command == CONVERT ? hwgate_convert_file(s->graph, options, &why)
                 : s->command == DRAFT ? hwgate_draft(options, &why)
                                       : answer_from_check(s, options, &why);
    }
    is_trouble(why);
    free(why);
    hwgate_options_free(options);
    return answer;
}

/* The mean distance between the allocations that fail. */
static size_t step_through(size_t count, size_t sample_size)
{
    if (!sample_size && ARENA_IS_POISONED)
        sample_size = SAMPLE_SIZE;
    return sample_size && !getenv("EVERY_ALLOCATION") ? count / sample_size + 1 : 1;
}

static void fail_each_allocation(struct scenario s)
{
    free(answer_to(&s)); /* fills the cache, and whatever the C library keeps */
    allocations = 0;
    char *usual = answer_to(&s);
    size_t count = allocations, refusals = 0, descriptors = count_entries("/proc/self/fd");
    if (!usual || !strstr(usual, s.expected))
        fail_msg("no '%s' in: %s", s.expected, usual ? usual : trouble);
    size_t step = step_through(count, s.sample_size);
    unsigned short seed[3] = {1, 2, 3};

    for (size_t first = 1; first <= count; first += step) {
        size_t doomed = first + (size_t)nrand48(seed) % step;
        long before = live_blocks;
        allocations = 0;
        doomed_allocation = doomed;
        char *answer = answer_to(&s);
        doomed_allocation = 0;
        if (answer ? !usual || strcmp(answer, usual) != 0 : !strstr(trouble, "memory"))
            fail_msg("allocation %zu of %zu: %s", doomed, count, answer ? answer : trouble);
        refusals += !answer;
        free(answer);
        if (live_blocks != before)
            fail_msg("allocation %zu of %zu leaks %ld", doomed, count, live_blocks - before);
    }
    free(usual);
    assert_true(refusals > count / step / 4);
    assert_int_equal(count_entries("/proc/self/fd"), descriptors);
    assert_int_equal(count_entries(test_path("tmp")), 0);
}

#define FAULTY "examples/faulty.yaml"
#define OWN_FLOW "examples/own-flow/graph.json"

static void checking_and_rendering(void **state)
{
    (void)state;
    fail_each_allocation((struct scenario){FAULTY, .expected = "precision-mismatch"});
    for (enum hwgate_format format = 0; format <= HWGATE_FORMAT_COLOR_TEXT; format++)
        fail_each_allocation((struct scenario){
            test_file("small.json",
                      "{\"version\": 1, \"nodes\": [{\"name\": \"\\ud83d\\ude00\"}]}"),
            .format = format, .expected = "missing-field"});
}

static void anchors_and_tags(void **state)
{
    (void)state;
    const char *graph =
        test_file("tags.yaml", "%TAG !y! tag:yaml.org,2002:\n---\nversion: !y!int 1\n"
                               "a: &a {name: !!str x}\nnodes: [{<<: *a}]\n");
    fail_each_allocation((struct scenario){graph, .expected = "'x' has no 'common'"});
}

static void sizing_fifos(void **state)
{
    (void)state;
    fail_each_allocation((struct scenario){OWN_FLOW, .flow_tasks = HWGATE_SIZE_FIFOS,
                                           .format = HWGATE_FORMAT_JSON, .expected = "min_depth"});
}

static void converting_and_drawing(void **state)
{
    (void)state;
    fail_each_allocation((struct scenario){OWN_FLOW, .command = CONVERT, .expected = "name: gain"});
    fail_each_allocation((struct scenario){OWN_FLOW, .command = DRAW_DOT, .expected = "digraph"});
}

#define EXAMPLES "tests/examples/"

static void laying_out(void **state)
{
    (void)state;
    fail_each_allocation((struct scenario){EXAMPLES "relay.yaml", .command = DRAW_SVG,
                                           .sample_size = SMALL_SAMPLE, .expected = "</svg>"});
    fail_each_allocation((struct scenario){EXAMPLES "relay.yaml", .command = DRAW_PAGE,
                                           .sample_size = SMALL_SAMPLE, .expected = "</html>"});
}

static void reading_models(void **state)
{
    const char *const argv[] = {process_locate(*state, "python3"), "tests/unit/write_models.py",
                                test_path(""), NULL};
    assert_non_null(argv[0]);
    struct process writer = {argv, ".", SECONDS_TO_WRITE_MODELS};
    assert_string_equal(process_run(*state, &writer).output.data, "");

    static const char *const faults[][2] = {{"finn.onnx", "indivisible-lanes"},
                                            {"model.tflite", "result-shape"},
                                            {"fx.json", "result-shape"},
                                            {"hls4ml.fml", "accumulator-overflow"}};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        struct scenario s = {test_path(faults[i][0]), .sample_size = SAMPLE_SIZE,
                             .expected = faults[i][1]};
        fail_each_allocation(s);
        s.command = CONVERT;
        s.expected = "nodes:";
        fail_each_allocation(s);
    }
}

static void folding_and_generated_code(void **state)
{
    fail_each_allocation((struct scenario){EXAMPLES "layer.yaml",
                                           .folding = EXAMPLES "folding.json", .command = CONVERT,
                                           .sample_size = SAMPLE_SIZE, .expected = "SIMD: 8"});
    fail_each_allocation((struct scenario){EXAMPLES "layer.yaml", .target_cycles = "1",
                                           .command = FOLD, .sample_size = SAMPLE_SIZE,
                                           .expected = "\"SIMD\": 16"});
    test_file("fifo_0.v", "module fifo_0; Q_srl #(.depth(2), .width(16)) impl (); endmodule\n");
    const char *text = file_read(*state, EXAMPLES "generated.yaml").data;
    const char *folder = strstr(text, "ipgen: .") + strlen("ipgen: ");
    text = str_format(*state, "%.*s%s%s", (int)(folder - text), text, test_path(""), folder);
    fail_each_allocation((struct scenario){test_file("generated.yaml", text),
                                           .sample_size = SAMPLE_SIZE,
                                           .expected = "stale-generated-code"});
}

static void fixing(void **state)
{
    (void)state;
    fail_each_allocation((struct scenario){FAULTY, .command = FIX, .sample_size = SAMPLE_SIZE,
                                           .expected = "HAS_BIAS: 1"});
}

static void configuration_and_waivers(void **state)
{
    (void)state;
    test_file("waivers.yaml", "version: 1\nwaivers: [{rule: no-outputs, reason: a draft}]\n");
    fail_each_allocation((struct scenario){
        test_file("draft.yaml", "version: 1\nnodes: [{name: x}]\nflwo: 1\n"),
        test_file("hwgate.yaml",
                  "version: 1\nrules: {misspelt-key: error}\nwaivers: waivers.yaml\n"),
        .new_waivers = test_path("new.yaml"), .expected = "error: unknown key 'flwo'"});
}

/* Runs Verilator once for each first argument, and from then on repeats what it did. */
static const char *recording_verilator(const char *name)
{
    const char *path =
        test_file(name, "#!/bin/sh\n"
                        "kept=$0$1 folder=${3%/*}\n"
                        "if [ ! -d \"$kept\" ]; then\n"
                        "    mkdir \"$kept\"\n"
                        "    \"${VERILATOR:-verilator}\" \"$@\" 2>&1 |\n"
                        "        grep -v hwgate-alias > \"$kept/output\"\n"
                        "    [ -z \"$3\" ] || cp \"$folder\"/hwgate-[nm]* \"$kept\"\n"
                        "fi\n"
                        "[ -z \"$3\" ] || cp \"$kept\"/hwgate-* \"$folder\"\n"
                        "exec cat \"$kept/output\"\n");
    assert_int_equal(chmod(path, S_IRWXU), 0);
    return path;
}

static void cross_checking(void **state)
{
    (void)state;
    struct scenario s = {OWN_FLOW, .verilator = recording_verilator("verilator"),
                         .rtl = "examples/own-flow/rtl", .format = HWGATE_FORMAT_JSON,
                         .expected = "\"rtl_checked\":4"};
    fail_each_allocation(s);
    s.cache = test_path("cache");
    fail_each_allocation(s);
}

/* The first run of each fills the cache, so that Verilator runs only then. */
static void top_levels_and_measurements(void **state)
{
    (void)state;
    const char *verilator = getenv("VERILATOR");
    struct scenario s = {EXAMPLES "relay.yaml",
                         .verilator = verilator ? verilator : "verilator",
                         .cache = test_path("cache"),
                         .rtl = EXAMPLES "relay.sv",
                         .top = EXAMPLES "relay_top.sv",
                         .sample_size = SAMPLE_SIZE,
                         .expected = "RTL: 1 checked; unchecked: handshake of"};
    fail_each_allocation(s);

    struct scenario draft = s;
    draft.graph = NULL;
    draft.expected = "0 errors";
    fail_each_allocation(draft);
    draft.command = DRAFT;
    draft.expected = "module: relay";
    fail_each_allocation(draft);

    struct scenario simulation = s;
    simulation.flow_tasks = HWGATE_SIMULATE;
    simulation.expected = "3 frames in";
    fail_each_allocation(simulation);

    s.top = NULL;
    s.measures = true;
    s.flow_tasks = HWGATE_SIZE_FIFOS;
    s.format = HWGATE_FORMAT_JSON;
    s.expected = "\"accepts\"";
    fail_each_allocation(s);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(checking_and_rendering),
        cmocka_unit_test(anchors_and_tags),
        cmocka_unit_test(sizing_fifos),
        cmocka_unit_test(converting_and_drawing),
        cmocka_unit_test(configuration_and_waivers),
        cmocka_unit_test(cross_checking),
        cmocka_unit_test(laying_out),
        ARENA_TEST(reading_models),
        ARENA_TEST(folding_and_generated_code),
        cmocka_unit_test(fixing),
        cmocka_unit_test(top_levels_and_measurements),
    };
    return cmocka_run_group_tests(tests, test_folder_setup, test_folder_teardown);
}
