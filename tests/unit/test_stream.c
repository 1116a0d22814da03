#include "unit.h"

#include "ir/stream.h"

enum {
    ELEMENTS = 24,
    RANK = 3
};

/* Sizes and lanes, both from the last axis. */
struct tiling {
    int64_t sizes[RANK], lanes[RANK];
};

static bool order_of(const struct tiling *tiling, struct order *order)
{
    int64_t dims[RANK];
    struct lanes axes[RANK];
    for (size_t axis = 0; axis < RANK; axis++) {
        dims[RANK - 1 - axis] = tiling->sizes[axis];
        axes[axis] = (struct lanes){.count = tiling->lanes[axis]};
    }
    return stream_order(&(struct stream){.axes = axes, .axis_count = RANK},
                        &(struct shape){.dims = dims, .rank = RANK}, order);
}

/* The flat index of the element at this position of the stream, worked out the long way. */
static int64_t element_at(const struct tiling *tiling, int64_t position)
{
    int64_t beat_size = tiling->lanes[0] * tiling->lanes[1] * tiling->lanes[2];
    int64_t beat = position / beat_size, lane = position % beat_size, element = 0, stride = 1;
    for (size_t axis = 0; axis < RANK; axis++) {
        int64_t lanes = tiling->lanes[axis], tiles = tiling->sizes[axis] / lanes;
        element += (beat % tiles * lanes + lane % lanes) * stride;
        beat /= tiles;
        lane /= lanes;
        stride *= tiling->sizes[axis];
    }
    return element;
}

static void orders_are_equal_exactly_when_the_sequences_are(void **state)
{
    static const int64_t shapes[][RANK] = {{24, 1, 1}, {6, 4, 1}, {4, 6, 1}, {2, 12, 1},
                                           {4, 3, 2},  {2, 2, 6}, {1, 4, 6}, {6, 2, 2}};
    LIST(struct tiling) tilings = {0};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        const int64_t *size = shapes[i];
        for (int64_t n = 0; n < ELEMENTS; n++) {
            struct tiling tiling = {
                {size[0], size[1], size[2]},
                {n % size[0] + 1, n / size[0] % size[1] + 1, n / size[0] / size[1] + 1}};
            struct order order;
            bool divides = true;
            for (size_t axis = 0; axis < RANK; axis++)
                divides &= size[axis] % tiling.lanes[axis] == 0;
            assert_int_equal(order_of(&tiling, &order), divides);
            if (divides)
                PUSH(*state, tilings, tiling);
        }
    }
    assert_true(tilings.count > 50);

    EACH (a, tilings) {
        EACH (b, tilings) {
            bool same = true;
            for (int64_t position = 0; position < ELEMENTS; position++)
                same &= element_at(a, position) == element_at(b, position);
            struct order a_order, b_order;
            order_of(a, &a_order);
            order_of(b, &b_order);
            assert_int_equal(orders_equal(&a_order, &b_order), same);
        }
    }
}

static void a_flat_stream_is_in_plain_order(void **state)
{
    (void)state;
    const int64_t dims[] = {4, 6};
    struct stream flat = {.axes = &(struct lanes){.count = 4}, .axis_count = 1, .flat = true};
    struct order order, rows, tiles;
    assert_true(stream_order(&flat, &(struct shape){.dims = dims, .rank = 2}, &order));
    order_of(&(struct tiling){{6, 4, 1}, {6, 2, 1}}, &rows);
    order_of(&(struct tiling){{6, 4, 1}, {2, 2, 1}}, &tiles);
    assert_true(orders_equal(&order, &rows));
    assert_false(orders_equal(&order, &tiles));
    assert_false(stream_order(&flat, &(struct shape){0}, &order));
}

static void a_tile_is_shown_with_rows_first(void **state)
{
    struct stream stream = {.axes = (struct lanes[]){{.count = 4}, {.count = 2}}, .axis_count = 2};
    assert_string_equal(stream_text(*state, &stream), "8 lanes (2x4)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(orders_are_equal_exactly_when_the_sequences_are),
        ARENA_TEST(a_flat_stream_is_in_plain_order),
        ARENA_TEST(a_tile_is_shown_with_rows_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
