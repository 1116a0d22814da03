/* The library as a program outside the project sees it. */
#include "unit.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include <hwgate/hwgate.h>

#define GRAPH_READING(precision)                                                                   \
    "version: 1\n"                                                                                 \
    "nodes:\n"                                                                                     \
    "- name: x\n"                                                                                  \
    "  common:\n"                                                                                  \
    "    op: placeholder\n"                                                                        \
    "    results: {data_out_0: {type: fixed, precision: [8, 3], shape: [4]}}\n"                    \
    "- name: out\n"                                                                                \
    "  common:\n"                                                                                  \
    "    op: output\n"                                                                             \
    "    args: {data_in_0: {from: x, type: fixed, shape: [4],\n"                                   \
    "      precision: " precision "}}\n"

static const char clean[] = GRAPH_READING("[8, 3]"), faulty[] = GRAPH_READING("[8, 5]");

static hwgate_result *check_text(const char *text, const hwgate_options *options)
{
    return hwgate_check_memory("g.yaml", text, strlen(text), options);
}

static void a_clean_graph_passes(void **state)
{
    (void)state;
    hwgate_result *result = check_text(clean, NULL);
    assert_int_equal(hwgate_result_status(result), HWGATE_PASSED);
    assert_null(hwgate_result_trouble(result));
    assert_null(hwgate_result_finding(result, 0));
    assert_int_equal(hwgate_result_summary(result)->nodes, 2);
    assert_int_equal(hwgate_result_summary(result)->edges, 1);
    hwgate_result_free(result);
}

static void a_finding_outlives_the_input_and_the_options(void **state)
{
    (void)state;
    char name[] = "g.yaml", text[sizeof faulty];
    memcpy(text, faulty, sizeof text);
    hwgate_options *options = hwgate_options_new();
    hwgate_result *result = hwgate_check_memory(name, text, sizeof text - 1, options);
    hwgate_options_free(options);
    memset(text, 0, sizeof text);
    memset(name, 0, sizeof name);

    const struct hwgate_finding *finding = hwgate_result_finding(result, 0);
    const char line[] = "      precision: [8, 5]}}";
    assert_int_equal(hwgate_result_status(result), HWGATE_FAILED);
    assert_string_equal(finding->rule, "precision-mismatch");
    assert_int_equal(finding->severity, HWGATE_ERROR);
    assert_string_equal(finding->place->file, "g.yaml");
    assert_int_equal(finding->place->line, 11);
    assert_int_equal(finding->place->column, 18);
    assert_int_equal(finding->place->width, strlen("[8, 5]"));
    assert_int_equal(finding->place->text_size, strlen(line));
    assert_memory_equal(finding->place->text, line, strlen(line));
    assert_int_equal(finding->node_count, 2);
    assert_string_equal(finding->nodes[1], "x");
    assert_int_equal(finding->node_ids[0], 1);
    assert_int_equal(finding->note_count, 1);
    assert_int_equal(finding->notes[0]->place->line, 6);
    assert_null(hwgate_result_finding(result, 1));
    hwgate_result_free(result);
}

static void no_truncated_copy_of_a_faulty_graph_upsets_the_library(void **state)
{
    (void)state;
    for (size_t size = 0; size < sizeof faulty; size++) {
        hwgate_result *result = hwgate_check_memory("g.yaml", size ? faulty : NULL, size, NULL);
        const char *trouble = hwgate_result_trouble(result);
        assert_int_equal(trouble != NULL, hwgate_result_status(result) == HWGATE_UNCHECKED);
        assert_true(!trouble || strstr(trouble, "g.yaml:") == trouble);
        hwgate_result_free(result);
    }
}

static void a_missing_file_is_trouble(void **state)
{
    (void)state;
    hwgate_result *result = hwgate_check_file("absent/g.yaml", NULL);
    assert_int_equal(hwgate_result_status(result), HWGATE_UNCHECKED);
    assert_non_null(strstr(hwgate_result_trouble(result), "absent/g.yaml: cannot be read"));
    hwgate_result_free(result);
}

static void a_null_result_means_no_memory(void **state)
{
    (void)state;
    assert_int_equal(hwgate_result_status(NULL), HWGATE_UNCHECKED);
    assert_string_equal(hwgate_result_trouble(NULL), "out of memory");
    assert_null(hwgate_result_finding(NULL, 0));
    assert_int_equal(hwgate_result_summary(NULL)->nodes, 0);
    hwgate_result_free(NULL);
    hwgate_options_free(NULL);
}

static enum hwgate_status status_of(const char *text, const hwgate_options *options)
{
    hwgate_result *result = check_text(text, options);
    enum hwgate_status status = hwgate_result_status(result);
    hwgate_result_free(result);
    return status;
}

static void passes_add_up_and_a_refused_value_changes_nothing(void **state)
{
    (void)state;
    hwgate_options *options = hwgate_options_new();
    assert_null(hwgate_options_set(options, HWGATE_PASS, "software"));
    assert_non_null(strstr(hwgate_options_set(options, HWGATE_PASS, "all"), "unknown pass 'all'"));
    assert_non_null(hwgate_options_set(options, HWGATE_PASS, NULL));
    assert_non_null(hwgate_options_set(options, HWGATE_VERILATOR_SECONDS, "1s"));
    assert_non_null(hwgate_options_set(options, (enum hwgate_option)999, "x"));
    assert_int_equal(status_of(faulty, options), HWGATE_PASSED);
    assert_null(hwgate_options_set(options, HWGATE_PASS, "common"));
    assert_int_equal(status_of(faulty, options), HWGATE_FAILED);
    hwgate_options_free(options);
}

static void a_lost_exit_status_is_trouble(void **state)
{
    (void)state;
    signal(SIGCHLD, SIG_IGN);
    hwgate_result *result = hwgate_check_file("examples/clean.yaml", NULL);
    signal(SIGCHLD, SIG_DFL);
    assert_int_equal(hwgate_result_status(result), HWGATE_UNCHECKED);
    assert_non_null(strstr(hwgate_result_trouble(result), "SIGCHLD"));
    hwgate_result_free(result);
}

static void results_render_as_the_program_prints_them(void **state)
{
    (void)state;
    hwgate_result *result = check_text(faulty, NULL);
    const hwgate_result *results[] = {result};
    char *text = hwgate_render(results, 1, HWGATE_FORMAT_TEXT);
    char *json = hwgate_render(results, 1, HWGATE_FORMAT_JSON);
    char *printable = hwgate_printable("a\x1B\xFF\xC3\xA9");
    hwgate_result_free(result);
    assert_ptr_equal(strstr(text, "g.yaml:11:18: error: "), text);
    assert_non_null(strstr(json, "\"node_ids\":[1,0]"));
    assert_string_equal(printable, "a\\x1b\\xff\xC3\xA9");
    free(text);
    free(json);
    free(printable);
}

static void the_rules_can_be_listed(void **state)
{
    (void)state;
    size_t count = hwgate_rule_count(), seen = 0;
    for (size_t i = 0; i < count; i++) {
        assert_true(*hwgate_rule_summary(i));
        if (strcmp(hwgate_rule_name(i), "misspelt-key") == 0)
            seen += hwgate_rule_severity(i) == HWGATE_WARNING;
    }
    assert_int_equal(seen, 1);
    assert_null(hwgate_rule_name(count));
}

/* Returns the options, or NULL after a wrong verdict. */
static void *check_over_and_over(void *options)
{
    for (int round = 0; round < 50; round++)
        if (status_of(clean, options) != HWGATE_PASSED ||
            status_of(faulty, options) != HWGATE_FAILED ||
            status_of("[", options) != HWGATE_UNCHECKED)
            return NULL;
    return options;
}

static void threads_may_share_options(void **state)
{
    (void)state;
    pthread_t threads[4];
    hwgate_options *options = hwgate_options_new();
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        assert_int_equal(pthread_create(&threads[i], NULL, check_over_and_over, options), 0);
    for (size_t i = 0; i < COUNT_OF(threads); i++) {
        void *outcome = NULL;
        pthread_join(threads[i], &outcome);
        assert_non_null(outcome);
    }
    hwgate_options_free(options);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clean_graph_passes),
        cmocka_unit_test(a_finding_outlives_the_input_and_the_options),
        cmocka_unit_test(no_truncated_copy_of_a_faulty_graph_upsets_the_library),
        cmocka_unit_test(a_missing_file_is_trouble),
        cmocka_unit_test(a_null_result_means_no_memory),
        cmocka_unit_test(passes_add_up_and_a_refused_value_changes_nothing),
        cmocka_unit_test(a_lost_exit_status_is_trouble),
        cmocka_unit_test(results_render_as_the_program_prints_them),
        cmocka_unit_test(the_rules_can_be_listed),
        cmocka_unit_test(threads_may_share_options),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
