/* Source text that is given back during parsing, and read again for findings. */
#include "unit.h"

#include "base/file.h"
#include "diag/source.h"

enum {
    LINE_SIZE = 1024,
    LINES = 8192
};

struct shed_file {
    struct sources sources;
    const char *path;
};

static struct bytes lines_of(struct arena *arena, char letter)
{
    size_t size = (size_t)LINES * LINE_SIZE;
    char *text = memset(NEW_ARRAY(arena, char, size + 1), letter, size);
    for (size_t end = LINE_SIZE - 1; end < size; end += LINE_SIZE)
        text[end] = '\n';
    return (struct bytes){text, size};
}

/* guard_release removes the file. */
static struct shed_file shed_a_file(struct arena *arena)
{
    struct shed_file file = {{.arena = arena, .first_is_on_disk = true},
                             path_join(arena, folder_begin_temporary(arena), "graph")};
    file_write(arena, file.path, lines_of(arena, 'a'));
    sources_add(&file.sources, file.path, file_read(arena, file.path));
    struct source *source = sources_file(&file.sources, 0);
    for (size_t parsed = 0; parsed <= source->text.size; parsed += LINE_SIZE)
        source_shed(source, parsed);
    assert_int_equal(source->text.data[source->text.size / 2], 0);
    return file;
}

static void every_line_comes_back(void **state)
{
    struct arena *arena = *state;
    struct shed_file file = shed_a_file(arena);
    for (uint32_t line = 1; line <= LINES; line++) {
        struct bytes text = sources_line(&file.sources, (struct loc){.line = line});
        assert_int_equal(text.size, LINE_SIZE - 1);
        assert_int_equal(text.data[0], 'a');
    }
    guard_release(arena->guard);
}

static void no_line_comes_from_a_file_that_has_changed(void **state)
{
    struct arena *arena = *state;
    const struct bytes replacements[] = {lines_of(arena, 'b'), {"", 0}};
    for (size_t i = 0; i < COUNT_OF(replacements); i++) {
        struct shed_file file = shed_a_file(arena);
        file_write(arena, file.path, replacements[i]);
        assert_null(sources_line(&file.sources, (struct loc){.line = 1}).data);
        assert_null(sources_line(&file.sources, (struct loc){.line = LINES}).data);
        guard_release(arena->guard);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        ARENA_TEST(every_line_comes_back),
        ARENA_TEST(no_line_comes_from_a_file_that_has_changed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
