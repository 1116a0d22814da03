#include "unit.h"

#include "base/arith.h"

static void overflow_gives_unknown(void **state)
{
    (void)state;
    assert_int_equal(count_mul(INT64_C(1) << 31, INT64_C(1) << 31), INT64_C(1) << 62);
    assert_int_equal(count_mul(INT64_C(1) << 32, INT64_C(1) << 31), UNKNOWN);
    assert_int_equal(count_add(INT64_MAX - 1, 1), INT64_MAX);
    assert_int_equal(count_add(INT64_MAX, 1), UNKNOWN);
}

static void unknown_spreads_and_differs_from_nothing(void **state)
{
    (void)state;
    assert_int_equal(count_mul(UNKNOWN, UNKNOWN), UNKNOWN);
    assert_int_equal(count_mul(0, UNKNOWN), UNKNOWN);
    assert_int_equal(count_add(5, UNKNOWN), UNKNOWN);
    assert_true(counts_differ(0, 1));
    assert_false(counts_differ(1, 1));
    assert_false(counts_differ(UNKNOWN, 1));
    assert_false(counts_differ(1, UNKNOWN));
}

static void ceil_log2_steps_just_after_each_power(void **state)
{
    (void)state;
    assert_int_equal(ceil_log2(0), 0);
    for (int power = 0; power < 63; power++) {
        assert_int_equal(ceil_log2(INT64_C(1) << power), power);
        assert_int_equal(ceil_log2((INT64_C(1) << power) + 1), power + 1);
    }
}

static void nearest_divisors_match_a_full_search(void **state)
{
    (void)state;
    for (int64_t size = 1; size <= 100; size++) {
        for (int64_t wanted = 1; wanted <= size + 1; wanted++) {
            int64_t below = wanted - 1, above = wanted + 1;
            while (below > 0 && size % below)
                below--;
            while (above <= size && size % above)
                above++;
            struct divisors found = nearest_divisors(size, wanted);
            assert_int_equal(found.below, below);
            assert_int_equal(found.above, above <= size ? above : 0);
        }
    }
    assert_int_equal(nearest_divisors(INT64_MAX, 8).below, 7);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(overflow_gives_unknown),
        cmocka_unit_test(unknown_spreads_and_differs_from_nothing),
        cmocka_unit_test(ceil_log2_steps_just_after_each_power),
        cmocka_unit_test(nearest_divisors_match_a_full_search),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
