/* cmocka, and an arena for each test. */
#ifndef HWGATE_TESTS_UNIT_H
#define HWGATE_TESTS_UNIT_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "base/arena.h"

int arena_setup(void **state);
int arena_teardown(void **state);

/* A test whose *state is a fresh arena. */
#define ARENA_TEST(test) cmocka_unit_test_setup_teardown(test, arena_setup, arena_teardown)

#endif
