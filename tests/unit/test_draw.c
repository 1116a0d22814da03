/* What only the API can draw: the program's report runs no simulation. */
#include "unit.h"

#include <stdlib.h>

#include <hwgate/flow.h>
#include <hwgate/picture.h>

#include "base/file.h"

static void a_simulated_hang_marks_the_stuck_edge(void **state)
{
    struct bytes graph = file_read(*state, "tests/examples/bypass.yaml");
    char *text = str_copy(*state, graph.data, graph.size);
    char *depth = strstr(text, "fifo_depth: 12");
    assert_non_null(depth);
    depth[strlen("fifo_depth: ")] = ' ';

    hwgate_options *options = hwgate_options_new();
    hwgate_options_cross_check(options, false);
    hwgate_options_flow(options, HWGATE_SIMULATE);
    hwgate_result *result = hwgate_check_memory("bypass.yaml", text, graph.size, options);
    assert_int_equal(hwgate_result_status(result), HWGATE_FAILED);
    char *dot = hwgate_draw(result, HWGATE_PICTURE_DOT, options, NULL);
    char *bypass = strstr(dot, "n1 -> n3");
    assert_non_null(bypass);
    bypass[strcspn(bypass, "\n")] = '\0';
    assert_non_null(strstr(bypass, "error: simulation-hang"));
    free(dot);
    hwgate_result_free(result);
    hwgate_options_free(options);
}

int main(void)
{
    const struct CMUnitTest tests[] = {ARENA_TEST(a_simulated_hang_marks_the_stuck_edge)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
