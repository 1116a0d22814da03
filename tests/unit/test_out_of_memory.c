/* Each allocation fails in turn. The call must report trouble or give its usual answer, and leave
 * no memory, descriptor or temporary folder behind.
 *
 * A plain build replaces malloc, which reaches libyaml, expat and the C library too. Under
 * AddressSanitizer, which has its own malloc and finds the leaks, each piece of an arena fails
 * instead, yajl's included. Those are many, so a sample is taken unless EVERY_ALLOCATION is set. */
#include "unit.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include <hwgate/flow.h>
#include <hwgate/picture.h>

#include "folders.h"

enum {
    SAMPLE_SIZE = 60
};

static size_t allocations, doomed_allocation;
static long live_blocks;

static bool must_fail(void)
{
    if (++allocations != doomed_allocation)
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

struct scenario {
    const char *graph, *configuration, *verilator, *cache, *rtl, *new_waivers;
    unsigned flow_tasks;
    bool converts, draws;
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

static char *answer_from_check(const struct scenario *s, const hwgate_options *options, char **why)
{
    hwgate_result *result = hwgate_check_file(s->graph, options);
    const hwgate_result *const results[] = {result};
    char *answer = NULL;
    if (s->new_waivers)
        remove(s->new_waivers);
    if (!is_trouble(hwgate_result_trouble(result)) &&
        (!s->new_waivers || hwgate_write_waivers(s->new_waivers, results, 1, NULL, why)))
        answer = s->draws ? hwgate_draw(result, HWGATE_PICTURE_DOT, options, why)
                          : hwgate_render(results, 1, s->format);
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
        !(s->configuration && is_trouble(hwgate_options_configure(options, s->configuration)))) {
        hwgate_options_cross_check(options, s->verilator != NULL);
        if (s->flow_tasks)
            hwgate_options_flow(options, s->flow_tasks);
        answer = s->converts ? hwgate_convert_file(s->graph, options, &why)
                             : answer_from_check(s, options, &why);
    }
    is_trouble(why);
    free(why);
    hwgate_options_free(options);
    return answer;
}

static void fail_each_allocation(struct scenario s)
{
    free(answer_to(&s)); /* fills the cache, and whatever the C library keeps */
    allocations = 0;
    char *usual = answer_to(&s);
    size_t count = allocations, refusals = 0, descriptors = count_entries("/proc/self/fd");
    assert_non_null(strstr(usual ? usual : trouble, s.expected));
    size_t step = ARENA_IS_POISONED && !getenv("EVERY_ALLOCATION") ? count / SAMPLE_SIZE + 1 : 1;

    for (size_t doomed = 1; doomed <= count; doomed += step) {
        long before = live_blocks;
        allocations = 0;
        doomed_allocation = doomed;
        char *answer = answer_to(&s);
        doomed_allocation = 0;
        if (answer ? strcmp(answer, usual) != 0 : !strstr(trouble, "memory"))
            fail_msg("allocation %zu of %zu: %s", doomed, count, answer ? answer : trouble);
        refusals += !answer;
        free(answer);
        if (live_blocks != before)
            fail_msg("allocation %zu of %zu leaks %ld", doomed, count, live_blocks - before);
    }
    free(usual);
    assert_true(refusals > count / step / 2);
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
    fail_each_allocation((struct scenario){OWN_FLOW, .converts = true, .expected = "name: gain"});
    fail_each_allocation((struct scenario){OWN_FLOW, .draws = true, .expected = "digraph"});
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(checking_and_rendering),
        cmocka_unit_test(anchors_and_tags),
        cmocka_unit_test(sizing_fifos),
        cmocka_unit_test(converting_and_drawing),
        cmocka_unit_test(configuration_and_waivers),
        cmocka_unit_test(cross_checking),
    };
    return cmocka_run_group_tests(tests, test_folder_setup, test_folder_teardown);
}
