#include "rtl/sources/memory_file.h"

#include "base/file.h"
#include "rtl/sources/sv_tokens.h"
#include "rtl/verilator/cache.h"

/* A word is a number, which is one token; after an "@" it is an address. */
static int64_t count_words(struct bytes text)
{
    int64_t words = 0;
    struct lexer lexer = lexer_over(text);
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;)
        words += token_is(token, "@") ? -1 : 1;
    return words > 0 ? words : 0;
}

static const char *seek(struct rtl_sources *sources, const char *name, const char *reader,
                        struct inputs *inputs)
{
    struct arena *arena = sources->arena;
    const char *const places[] = {name,
                                  path_join(arena, path_folder(arena, reader ? reader : ""), name)};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        if (file_is_regular(places[i]))
            return places[i];
        inputs_note_absent(inputs, places[i]);
    }
    return rtl_sources_find_path(sources, name, inputs);
}

const struct memory_file *memory_file_find(struct rtl_sources *sources, const char *name,
                                           const char *reader, struct inputs *inputs)
{
    const char *path = seek(sources, name, reader, inputs);
    if (!path)
        return NULL;
    inputs_note(inputs, path);
    struct memory_file *file = map_get(&sources->memory_files, path);
    if (file)
        return file;
    struct arena scratch;
    arena_begin_scratch(&scratch, sources->arena->guard);
    struct bytes text = file_read(&scratch, str_equal(path, "-") ? "./-" : path);
    file = NEW(sources->arena, struct memory_file);
    *file = (struct memory_file){str_format(sources->arena, "%s", path), count_words(text),
                                 cache_digest(sources->arena, text)};
    guard_release(sources->arena->guard);
    map_add(&sources->memory_files, path, file);
    return file;
}
