/* The files of page/ as one, with the picture and its data. */
#include "base/embedded_file.h"
#include "picture/page_data.h"
#include "picture/picture.h"

extern const struct embedded_file embedded_page[];

static const char *page_file(const char *name)
{
    return embedded_find(embedded_page, name)->text.data;
}

/* In JSON, "<" occurs only in strings, where its escape means the same and can end no script. */
static void add_data(struct text *out, const struct scene *scene)
{
    for (const char *rest = page_data(scene); *rest;) {
        size_t size = strcspn(rest, "<");
        text_add_bytes(out, rest, size);
        text_add(out, rest[size] ? "\\u003c" : "");
        rest += size + (rest[size] != '\0');
    }
}

const char *scene_page(const struct scene *scene, const char *svg)
{
    struct text out = {.arena = scene->arena};
    const char *rest = page_file("page.html");
    for (const char *open; (open = strstr(rest, "{{"));) {
        const char *name = str_copy(scene->arena, open + 2, strcspn(open + 2, "}"));
        text_add_bytes(&out, rest, (size_t)(open - rest));
        if (str_equal(name, "picture"))
            text_add(&out, strstr(svg, "<svg"));
        else if (str_equal(name, "data"))
            add_data(&out, scene);
        else
            text_add(&out, page_file(name));
        rest = open + strlen(name) + strlen("{{}}");
    }
    text_add(&out, rest);
    return text_string(&out);
}
