#include "syntax/yaml_text.h"

#include <iconv.h>
#include <stdio.h>

#include <yaml.h>

enum {
    DIRECTIVE_LIMIT = 100,
    TAG_PREFIX_LIMIT = 1024 /* it is copied for each use */
};

struct loc source_loc_of_offset(const struct source *source, size_t offset)
{
    struct loc loc = {1, 1, 1};
    for (size_t at = 0; at < offset && at < source->text.size; at++) {
        bool is_break = source->text.data[at] == '\n';
        loc.line += is_break;
        bool continues_character = (source->text.data[at] & 0xC0) == 0x80;
        loc.column = is_break ? 1 : loc.column + !continues_character;
    }
    return loc;
}

void source_decode(struct arena *arena, struct source *source)
{
    char *from = (char *)source->text.data;
    if (!str_after(from, "\xFF\xFE") && !str_after(from, "\xFE\xFF"))
        return;
    size_t left = source->text.size, room = left / 2 * 3;
    char *start = NEW_ARRAY(arena, char, room + 1), *to = start;
    iconv_t converter = iconv_open("UTF-8", "UTF-16");
    if ((intptr_t)converter == -1)
        guard_fail(arena->guard, "%s: is UTF-16, which iconv cannot decode here", source->name);
    iconv(converter, &from, &left, &to, &room);
    iconv_close(converter);
    source->text = (struct bytes){start, (size_t)(to - start)};
    if (left)
        source_refuse(arena->guard, source, source_loc_of_offset(source, source->text.size),
                      NOT_UNICODE ": a broken UTF-16 character");
}

struct scanner {
    yaml_parser_t yaml;
    yaml_token_t token;
};

static void release_scanner(void *resource)
{
    struct scanner *scanner = resource;
    yaml_token_delete(&scanner->token);
    yaml_parser_delete(&scanner->yaml);
}

static int nesting_of(yaml_token_type_t type)
{
    return (type == YAML_FLOW_SEQUENCE_START_TOKEN || type == YAML_FLOW_MAPPING_START_TOKEN) -
           (type == YAML_FLOW_SEQUENCE_END_TOKEN || type == YAML_FLOW_MAPPING_END_TOKEN);
}

/* The parser takes all directives before it gives an event, so they are counted as tokens. The
 * scan ends where the parser will refuse the file anyway. */
void source_limit_directives(struct guard *guard, const struct source *source)
{
    const char *percent = memchr(source->text.data, '%', source->text.size);
    if (!percent || !strstr(percent, "%TAG"))
        return;
    struct scanner s = {0};
    if (!yaml_parser_initialize(&s.yaml))
        guard_out_of_memory(guard);
    guard_defer(guard, release_scanner, &s);
    yaml_parser_set_input_string(&s.yaml, (const unsigned char *)source->text.data,
                                 source->text.size);
    for (int count = 0, depth = 0; depth >= 0 && depth <= YAML_DEPTH_LIMIT;) {
        yaml_token_delete(&s.token);
        if (!yaml_parser_scan(&s.yaml, &s.token) || s.token.type == YAML_STREAM_END_TOKEN)
            break;
        depth += nesting_of(s.token.type);
        if (s.token.type != YAML_TAG_DIRECTIVE_TOKEN)
            continue;
        struct loc loc = {(uint32_t)s.token.start_mark.line + 1, 1};
        if (++count > DIRECTIVE_LIMIT)
            source_refuse(guard, source, loc, "more than the limit of %d %%TAG directives",
                          DIRECTIVE_LIMIT);
        if (strlen((const char *)s.token.data.tag_directive.prefix) > TAG_PREFIX_LIMIT)
            source_refuse(guard, source, loc, "a %%TAG prefix is over the limit of %d bytes",
                          TAG_PREFIX_LIMIT);
    }
    if (s.yaml.error == YAML_MEMORY_ERROR)
        guard_out_of_memory(guard);
    guard_release(guard);
}
