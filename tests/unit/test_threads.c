/* Two threads, two graphs and one cache. `make races` runs this under ThreadSanitizer. */
#include "unit.h"

#include <pthread.h>
#include <stdlib.h>

#include <hwgate/flow.h>
#include <hwgate/picture.h>

#include "folders.h"

struct job {
    const hwgate_options *options;
    const char *graphs[2];
    char *reports[2];
    size_t rtl_checked;
    bool has_failed;
};

static void *work(void *context)
{
    struct job *job = context;
    for (size_t i = 0; i < COUNT_OF(job->graphs); i++) {
        hwgate_result *result = hwgate_check_file(job->graphs[i], job->options);
        char *yaml = hwgate_convert_file(job->graphs[i], job->options, NULL);
        char *picture = hwgate_draw(result, HWGATE_PICTURE_DOT, job->options, NULL);
        job->reports[i] = hwgate_render((const hwgate_result *[]){result}, 1, HWGATE_FORMAT_JSON);
        job->rtl_checked += hwgate_result_summary(result)->rtl_checked;
        job->has_failed |= !yaml || !picture || hwgate_result_status(result) != HWGATE_PASSED;
        free(yaml);
        free(picture);
        hwgate_result_free(result);
    }
    return NULL;
}

static void run_together(struct job jobs[2])
{
    pthread_t threads[2];
    for (size_t i = 0; i < 2; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, work, &jobs[i]), 0);
    for (size_t i = 0; i < 2; i++)
        pthread_join(threads[i], NULL);
    for (size_t i = 0; i < 2; i++) {
        assert_false(jobs[i].has_failed);
        assert_true(jobs[i].rtl_checked > 3);
    }
}

static hwgate_options *options_with_cache(const char *cache)
{
    hwgate_options *options = hwgate_options_new();
    if (getenv("VERILATOR"))
        assert_null(hwgate_options_set(options, HWGATE_VERILATOR, getenv("VERILATOR")));
    assert_null(hwgate_options_set(options, HWGATE_CACHE_FOLDER, cache));
    assert_null(hwgate_options_set(options, HWGATE_RTL, "examples/own-flow/rtl"));
    assert_null(hwgate_options_set(options, HWGATE_RTL, "rtl/mase2023"));
    assert_null(hwgate_options_set(options, HWGATE_RTL_INCLUDE_FOLDER, "rtl"));
    hwgate_options_measure(options, false);
    hwgate_options_flow(options, HWGATE_SIZE_FIFOS);
    return options;
}

/* In opposite orders each reads what the other has cached. In the same order both write it. */
static void threads_share_a_cache(void **state)
{
    (void)state;
    const char *const graphs[] = {"examples/clean.yaml", "examples/own-flow/graph.json"};
    for (size_t swap = 0; swap < 2; swap++) {
        const char *cache = test_path(swap ? "crossed" : "level");
        hwgate_options *options = options_with_cache(cache);
        struct job jobs[] = {{options, {graphs[0], graphs[1]}},
                             {options, {graphs[swap], graphs[!swap]}}};
        run_together(jobs);
        for (size_t i = 0; i < 2; i++) {
            assert_string_equal(jobs[0].reports[i], jobs[1].reports[i ^ swap]);
            free(jobs[0].reports[i]);
            free(jobs[1].reports[i ^ swap]);
        }
        /* With the stubs, the version, and the bodies of modules that drive no output. */
        assert_in_range(count_entries(cache), 4, 5);
        assert_int_equal(count_entries(test_path("tmp")), 0);
        hwgate_options_free(options);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(threads_share_a_cache)};
    return cmocka_run_group_tests(tests, test_folder_setup, test_folder_teardown);
}
