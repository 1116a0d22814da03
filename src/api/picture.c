/* The part of the API that is in hwgate/picture.h. */
#include "hwgate/picture.h"

#include "api/guarded.h"
#include "api/options.h"
#include "picture/picture.h"

struct drawing {
    const hwgate_result *result;
    enum hwgate_picture_format format;
    const hwgate_options *options;
    char *output;
};

static const char *in_format(const struct drawing *drawing, const struct scene *scene)
{
    static const hwgate_options defaults;
    struct verilator like = options_verilator(drawing->options ? drawing->options : &defaults);
    struct process limits = {.seconds_allowed = like.seconds_allowed, .cancelled = like.cancelled};

    switch (drawing->format) {
    case HWGATE_PICTURE_DOT:
        return scene_dot(scene, WITH_CAPTION)[0];
    case HWGATE_PICTURE_SVG:
        return scene_svg(scene, WITH_CAPTION, limits);
    case HWGATE_PICTURE_HTML:
        return scene_page(scene, scene_svg(scene, WITHOUT_CAPTION, limits));
    }
    guard_fail(scene->arena->guard, "unknown picture format %d", (int)drawing->format);
}

static void draw(struct arena *arena, void *context)
{
    struct drawing *drawing = context;
    if (!drawing->result || !drawing->result->graph)
        guard_fail(arena->guard, "%s: no graph was read, so there is nothing to draw",
                   hwgate_result_summary(drawing->result)->file);
    bool may_part = drawing->format != HWGATE_PICTURE_DOT;
    drawing->output = strdup(in_format(drawing, scene_of(arena, drawing->result, may_part)));
}

char *hwgate_draw(const hwgate_result *result, enum hwgate_picture_format format,
                  const hwgate_options *options, char **trouble)
{
    struct drawing drawing = {result, format, options};
    run_guarded(draw, &drawing, trouble);
    return drawing.output;
}
