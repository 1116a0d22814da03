/* Every rule's cases and ONNX's own test models keep their verdict through a conversion. */
#include "unit.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <hwgate/hwgate.h>

static hwgate_options *options_with(const char *const *profiles)
{
    hwgate_options *options = hwgate_options_new();
    hwgate_options_cross_check(options, false);
    for (; *profiles; profiles++)
        assert_null(hwgate_options_set(options, HWGATE_PROFILE, *profiles));
    return options;
}

static bool are_alike(const struct hwgate_finding *a, const struct hwgate_finding *b)
{
    return strcmp(a->rule, b->rule) == 0 && a->severity == b->severity &&
           a->node_count == b->node_count &&
           (!a->node_count ||
            memcmp(a->node_ids, b->node_ids, a->node_count * sizeof *a->node_ids) == 0);
}

static size_t count_like(const hwgate_result *result, const struct hwgate_finding *model)
{
    size_t count = 0;
    for (size_t i = 0; hwgate_result_finding(result, i); i++)
        count += are_alike(hwgate_result_finding(result, i), model);
    return count;
}

static void compare(const char *path, const char *yaml, const hwgate_options *options)
{
    hwgate_result *results[] = {hwgate_check_file(path, options),
                                hwgate_check_memory(path, yaml, strlen(yaml), options)};
    const struct hwgate_summary *before = hwgate_result_summary(results[0]);
    const struct hwgate_summary *after = hwgate_result_summary(results[1]);
    if (hwgate_result_trouble(results[1]) || before->nodes != after->nodes ||
        before->edges != after->edges || before->inferred_nodes != after->inferred_nodes)
        fail_msg("%s: its conversion is another graph", path);
    for (size_t side = 0; side < COUNT_OF(results); side++) {
        const struct hwgate_finding *finding;
        for (size_t i = 0; (finding = hwgate_result_finding(results[side], i)); i++)
            if (count_like(results[0], finding) != count_like(results[1], finding))
                fail_msg("%s: converting changes: %s", path, finding->message);
    }
    hwgate_result_free(results[0]);
    hwgate_result_free(results[1]);
}

static void compare_all(const char *pattern)
{
    hwgate_options *plain = options_with((const char *[]){NULL});
    hwgate_options *strict =
        options_with((const char *[]){"mase-2023", "oxfuse", "onert", "luci", "glow", NULL});
    glob_t found;
    if (glob(pattern, 0, NULL, &found) != 0)
        fail_msg("nothing matches %s", pattern);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        char *trouble, *yaml = hwgate_convert_file(found.gl_pathv[i], NULL, &trouble);
        if (yaml) {
            compare(found.gl_pathv[i], yaml, plain);
            compare(found.gl_pathv[i], yaml, strict);
        } else {
            fail_msg("%s", trouble);
        }
        free(yaml);
    }
    globfree(&found);
    hwgate_options_free(plain);
    hwgate_options_free(strict);
}

static void the_cases_keep_their_findings(void **state)
{
    (void)state;
    compare_all("tests/cases/*/*.yaml");
}

static void onnx_test_models_keep_their_findings(void **state)
{
    (void)state;
    compare_all("/usr/share/libonnx-testdata/data/*/*/model.onnx");
}

static void memory_converts_or_gives_its_trouble(void **state)
{
    (void)state;
    static const char json[] = "{\"version\": 1, \"nodes\": []}";
    char *trouble, *yaml = hwgate_convert_memory("g.json", json, strlen(json), NULL, &trouble);
    assert_string_equal(yaml, "version: 1\nnodes: []\n");
    assert_null(trouble);
    free(yaml);

    assert_null(hwgate_convert_memory("g.json", json, strlen(json) - 1, NULL, &trouble));
    assert_non_null(strstr(trouble, "g.json:"));
    free(trouble);
    assert_null(hwgate_convert_memory(NULL, json, 1, NULL, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_cases_keep_their_findings),
        cmocka_unit_test(onnx_test_models_keep_their_findings),
        cmocka_unit_test(memory_converts_or_gives_its_trouble),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
