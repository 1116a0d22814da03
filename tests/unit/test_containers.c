#include "unit.h"

#include "base/map.h"
#include "base/text.h"

enum {
    MANY = 20000
};

static void memory_is_zeroed_even_after_a_reset(void **state)
{
    static const char zeros[100000];
    const size_t sizes[] = {1, 7, 5000, sizeof zeros, 3};
    for (int round = 0; round < 3; round++) {
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            char *memory = NEW_ARRAY(*state, char, sizes[i]);
            assert_int_equal((uintptr_t)memory % sizeof(int64_t), 0);
            assert_memory_equal(memory, zeros, sizes[i]);
            memset(memory, 0xFF, sizes[i]);
        }
        arena_reset(*state);
    }
}

static void allocate_too_much(void *arena)
{
    arena_alloc(arena, SIZE_MAX / 2 + 2, 2);
}

static void a_size_that_overflows_fails_the_check(void **state)
{
    struct arena *arena = *state;
    assert_false(guard_try(arena->guard, allocate_too_much, arena));
    assert_string_equal(arena->guard->message, "out of memory");
}

static void log_first(void *log)
{
    text_add(log, "first ");
}

static void log_second(void *log)
{
    text_add(log, "second ");
}

static void defer_and_fail(void *log)
{
    struct guard *guard = ((struct text *)log)->arena->guard;
    guard_defer(guard, log_second, log);
    guard_fail(guard, "failure %d", 7);
}

static void catch_and_rethrow(void *log)
{
    struct guard *guard = ((struct text *)log)->arena->guard;
    guard_defer(guard, log_first, log);
    guard_try(guard, defer_and_fail, log);
    text_add(log, "caught ");
    guard_rethrow(guard);
}

static void a_failure_releases_only_what_its_own_try_deferred(void **state)
{
    struct text log = {.arena = *state};
    assert_false(guard_try(log.arena->guard, catch_and_rethrow, &log));
    assert_string_equal(text_string(&log), "second caught first ");
    assert_string_equal(log.arena->guard->message, "failure 7");
}

static void a_list_keeps_its_items_as_it_grows(void **state)
{
    LIST(int) list = {0};
    for (int i = 0; i < MANY; i++)
        PUSH(*state, list, i);
    int expected = 0;
    EACH (item, list)
        assert_int_equal(*item, expected++);
    assert_int_equal(expected, MANY);
}

static void a_map_keeps_the_first_value_of_each_key(void **state)
{
    static const char values[MANY];
    struct map map = {.arena = *state};
    assert_null(map_get(&map, "0"));
    for (int i = 0; i < MANY; i++)
        assert_null(map_add(&map, str_format(*state, "%d", i), &values[i]));
    for (int i = 0; i < MANY; i++) {
        const char *key = str_format(*state, "%d", i);
        assert_ptr_equal(map_add(&map, key, &map), &values[i]);
        assert_ptr_equal(map_get(&map, key), &values[i]);
    }
    assert_null(map_get(&map, "-1"));
}

static void a_map_interns_keys_by_their_bytes(void **state)
{
    struct map map = {.arena = *state};
    struct map_entry *entry = map_entry(&map, "fc1.weight", 3);
    assert_string_equal(entry->key, "fc1");
    assert_ptr_equal(map_entry(&map, "fc1", 3), entry);
    assert_ptr_equal(map_entry_of_key(entry->key), entry);
    assert_null(map_find(&map, "fc1\0", 4));
}

static void text_grows_and_stays_terminated(void **state)
{
    struct text text = {.arena = *state};
    assert_string_equal(text_string(&text), "");
    for (size_t i = 1; i <= 500; i++) {
        text_addf(&text, "%03zu", i);
        assert_int_equal(strlen(text_string(&text)), 3 * i);
    }
    assert_true(str_after(text_string(&text), "001002"));
    assert_true(str_ends_with(text_string(&text), "499500"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(memory_is_zeroed_even_after_a_reset),
        ARENA_TEST(a_size_that_overflows_fails_the_check),
        ARENA_TEST(a_failure_releases_only_what_its_own_try_deferred),
        ARENA_TEST(a_list_keeps_its_items_as_it_grows),
        ARENA_TEST(a_map_keeps_the_first_value_of_each_key),
        ARENA_TEST(a_map_interns_keys_by_their_bytes),
        ARENA_TEST(text_grows_and_stays_terminated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
