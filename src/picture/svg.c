/* A scene laid out by Graphviz. */
#include <stdlib.h>

#include "base/file.h"
#include "picture/picture.h"

/* The parts of a section's SVG, whose outermost group holds the whole drawing. */
struct section {
    long width, height;
    const char *group, *transform, *end;
};

static const char *after(struct arena *arena, const char *text, const char *mark)
{
    const char *found = strstr(text, mark);
    if (!found)
        guard_fail(arena->guard, "Graphviz wrote a picture with no %s", mark);
    return found + strlen(mark);
}

static struct section section_in(struct arena *arena, const char *text)
{
    struct section section;
    text = after(arena, text, "<svg");
    section.width = strtol(after(arena, text, "width=\""), NULL, 10);
    section.height = strtol(after(arena, text, "height=\""), NULL, 10);
    section.group = after(arena, text, ">");
    section.transform = after(arena, section.group, "transform=\"");
    section.end = after(arena, section.transform, "</svg>") - strlen("</svg>");
    return section;
}

/* Graphviz's own `pack` would stack them too, but version 2.43 then drops the edges' labels. */
static const char *stacked(struct arena *arena, const char **documents, size_t count)
{
    struct section *sections = NEW_ARRAY(arena, struct section, count);
    long width = 0, height = 0, top = 0;
    for (size_t i = 0; i < count; i++) {
        sections[i] = section_in(arena, documents[i]);
        width = larger_of(width, sections[i].width);
        height += sections[i].height;
    }
    struct text out = {.arena = arena};
    text_addf(&out,
              "<svg width=\"%ldpt\" height=\"%ldpt\" viewBox=\"0 0 %ld %ld\""
              " xmlns=\"http://www.w3.org/2000/svg\">",
              width, height, width, height);
    for (const struct section *section = sections; section < sections + count; section++) {
        text_add_bytes(&out, section->group, (size_t)(section->transform - section->group));
        text_addf(&out, "translate(%ld %ld) ", (width - section->width) / 2, top);
        text_add_bytes(&out, section->transform, (size_t)(section->end - section->transform));
        top += section->height;
    }
    text_add(&out, "</svg>\n");
    return text_string(&out);
}

static const char *laid_out(struct arena *arena, const char *dot, struct process limits)
{
    const char *program = process_locate(arena, "dot");
    if (!program)
        guard_fail(arena->guard,
                   "Graphviz's 'dot' is not on PATH; install graphviz, or write a .dot file");

    const char *const argv[] = {program, "-Tsvg", "-ograph.svg", "graph.dot", NULL};
    struct process process = limits;
    process.argv = argv;
    process.folder = folder_begin_temporary(arena);
    file_write(arena, path_join(arena, process.folder, "graph.dot"),
               (struct bytes){dot, strlen(dot)});

    struct process_result ended = process_run(arena, &process);
    if (ended.signal)
        guard_fail(arena->guard, "%s was ended by signal %d", program, ended.signal);
    if (ended.status)
        guard_fail(arena->guard, "%s failed with status %d: %.*s", program, ended.status,
                   (int)strcspn(ended.output.data, "\n"), ended.output.data);
    struct bytes svg;
    if (file_try_read(arena, path_join(arena, process.folder, "graph.svg"), &svg) != 0 ||
        !strstr(svg.data, "<svg") || !strstr(svg.data, "</svg>"))
        guard_fail(arena->guard, "%s wrote no picture", program);
    guard_release(arena->guard);
    return svg.data;
}

const char *scene_svg(const struct scene *scene, enum caption caption, struct process limits)
{
    const char **sections = scene_dot(scene, caption);
    for (size_t i = 0; i <= scene->last_section; i++)
        sections[i] = laid_out(scene->arena, sections[i], limits);
    return scene->last_section ? stacked(scene->arena, sections, scene->last_section + 1)
                               : sections[0];
}
