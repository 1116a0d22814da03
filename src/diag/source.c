#include "diag/source.h"

#include <stdio.h>

uint16_t sources_add(struct sources *sources, const char *name, struct bytes text)
{
    if (sources->files.count > UINT16_MAX)
        guard_fail(sources->arena->guard, "%s: over the limit of %d files", name, UINT16_MAX);
    struct source *source = NEW(sources->arena, struct source);
    source->name = name;
    source->text = text;
    PUSH(sources->arena, sources->files, source);
    return (uint16_t)(sources->files.count - 1);
}

struct source *sources_file(const struct sources *sources, uint16_t file)
{
    return sources->files.items[file];
}

const struct source *sources_named(const struct sources *sources, const char *name)
{
    for (size_t i = sources->files.count; i-- > 0;)
        if (str_equal(sources->files.items[i]->name, name))
            return sources->files.items[i];
    return NULL;
}

static bool holds(struct bytes text, size_t at, const char *sequence)
{
    size_t size = strlen(sequence);
    return text.size - at >= size && memcmp(text.data + at, sequence, size) == 0;
}

/* The size of the line break at this offset, or 0. */
static size_t break_size(const struct source *source, size_t at)
{
    static const char *const breaks[] = {"\n", "\r\n", "\r", "\xC2\x85", "\u2028", "\u2029"};
    unsigned char first = (unsigned char)source->text.data[at];
    if (first >= ' ' && first < 0x80)
        return 0;
    for (size_t i = 0; i < (source->unicode_breaks ? COUNT_OF(breaks) : 2); i++)
        if (holds(source->text, at, breaks[i]))
            return strlen(breaks[i]);
    return 0;
}

static void index_lines(struct arena *arena, struct source *source)
{
    size_t at = holds(source->text, 0, "\uFEFF") ? 3 : 0;
    PUSH(arena, source->line_starts, (uint32_t)at);
    while (at < source->text.size) {
        size_t size = break_size(source, at);
        at += size ? size : 1;
        if (size)
            PUSH(arena, source->line_starts, (uint32_t)at);
    }
}

struct bytes sources_line(struct sources *sources, struct loc loc)
{
    struct source *source = sources_file(sources, loc.file);
    if (loc.line == 0 || source->text.size == 0)
        return (struct bytes){0};
    if (source->line_starts.count == 0)
        index_lines(sources->arena, source);
    if (loc.line > source->line_starts.count)
        return (struct bytes){0};

    size_t start = source->line_starts.items[loc.line - 1], end = source->text.size;
    if (loc.line < source->line_starts.count) {
        size_t next = source->line_starts.items[loc.line];
        end = next - start > 3 ? next - 3 : start;
        while (end < next && !break_size(source, end))
            end++;
    }
    return (struct bytes){source->text.data + start, end - start};
}

void source_refuse(struct guard *guard, const struct source *source, struct loc loc,
                   const char *format, ...)
{
    char cause[GUARD_MESSAGE_SIZE];
    va_list args;
    va_start(args, format);
    vsnprintf(cause, sizeof cause, format, args);
    va_end(args);
    guard_fail(guard, "%s:%u:%u: %s", source->name, loc.line, loc.column, cause);
}
