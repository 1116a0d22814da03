/* A scene laid out by Graphviz. */
#include "base/file.h"
#include "picture/picture.h"

const char *scene_svg(const struct scene *scene, enum caption caption, struct process limits)
{
    struct arena *arena = scene->arena;
    const char *program = process_locate(arena, "dot");
    if (!program)
        guard_fail(arena->guard,
                   "Graphviz's 'dot' is not on PATH; install graphviz, or write a .dot file");

    const char *dot = scene_dot(scene, caption);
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
