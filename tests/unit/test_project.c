/* What the API promises of waivers, stamps and help, beyond what the program shows. */
#include "unit.h"

#include <stdlib.h>
#include <unistd.h>

#include <hwgate/hwgate.h>

#include "base/file.h"

static const char faulty[] = "examples/faulty.yaml";

static hwgate_options *options_without_rtl(void)
{
    hwgate_options *options = hwgate_options_new();
    hwgate_options_cross_check(options, false);
    return options;
}

static const char *set_waivers(struct arena *arena, hwgate_options *options, const char *text)
{
    const char *path = path_join(arena, folder_begin_temporary(arena), "w.yaml");
    assert_true(hwgate_write_file(path, text, strlen(text), NULL));
    const char *refusal = hwgate_options_set(options, HWGATE_WAIVERS, path);
    guard_release(arena->guard);
    return refusal;
}

static void a_stale_waiver_outlives_the_options_and_its_file(void **state)
{
    hwgate_options *options = options_without_rtl();
    assert_null(set_waivers(*state, options, "version: 1\nwaivers: [{rule: cycle, reason: r}]"));
    hwgate_result *result = hwgate_check_file("examples/clean.yaml", options);
    hwgate_options_free(options);

    const struct hwgate_finding *finding = hwgate_result_finding(result, 0);
    assert_string_equal(finding->rule, "stale-waiver");
    assert_string_equal(path_name(finding->place->file), "w.yaml");
    assert_memory_equal(finding->place->text + finding->place->column - 1, "cycle", 5);
    hwgate_result_free(result);
}

static void a_refused_file_waives_nothing(void **state)
{
    hwgate_options *options = options_without_rtl();
    assert_non_null(set_waivers(*state, options,
                                "version: 1\nwaivers:\n"
                                "- {rule: bias-mismatch, node: fc1, reason: r}\n- {rule: cycle}"));
    hwgate_result *result = hwgate_check_file(faulty, options);
    assert_int_equal(hwgate_result_summary(result)->waived, 0);
    hwgate_result_free(result);
    hwgate_options_free(options);
}

static void only_a_pass_gets_a_stamp(void **state)
{
    struct arena *arena = *state;
    const char *stamp = path_join(arena, folder_begin_temporary(arena), "ok");
    hwgate_options *options = options_without_rtl();
    hwgate_result *failed = hwgate_check_file(faulty, options);
    const hwgate_result *const results[] = {failed, NULL};
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        char *trouble;
        assert_false(hwgate_write_stamp(stamp, NULL, NULL, &results[i], 1, &trouble));
        assert_non_null(strstr(trouble, "unless the check passes"));
        assert_int_not_equal(access(stamp, F_OK), 0);
        free(trouble);
    }
    hwgate_result_free(failed);
    hwgate_options_free(options);
    guard_release(arena->guard);
}

static void a_rule_may_be_unknown_or_null(void **state)
{
    (void)state;
    hwgate_options *options = hwgate_options_new();
    assert_non_null(strstr(hwgate_options_rule(options, "cylce", HWGATE_LEVEL_OFF), "'cycle'"));
    assert_non_null(hwgate_options_rule(options, NULL, HWGATE_LEVEL_OFF));
    assert_null(hwgate_explain(NULL, false, NULL));
    hwgate_options_free(options);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(a_stale_waiver_outlives_the_options_and_its_file),
        ARENA_TEST(a_refused_file_waives_nothing),
        ARENA_TEST(only_a_pass_gets_a_stamp),
        cmocka_unit_test(a_rule_may_be_unknown_or_null),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
