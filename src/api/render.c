/* Hands rendered output to the caller. */
#include "api/guarded.h"
#include "base/characters.h"
#include "report/formats.h"

struct rendering {
    struct results results;
    enum hwgate_format format;
    const char *plain; /* if set, this is rendered and not the results */
    char *output;
};

static void (*const renderers[])(struct text *, struct results) = {
    [HWGATE_FORMAT_TEXT] = render_text,
    [HWGATE_FORMAT_JSON] = render_json,
    [HWGATE_FORMAT_SARIF] = render_sarif,
    [HWGATE_FORMAT_JUNIT] = render_junit,
    [HWGATE_FORMAT_GITHUB] = render_github,
    [HWGATE_FORMAT_COLOR_TEXT] = render_color_text,
    [HWGATE_FORMAT_VERBOSE_TEXT] = render_verbose_text,
    [HWGATE_FORMAT_VERBOSE_COLOR_TEXT] = render_verbose_color_text};

static void render(struct arena *arena, void *context)
{
    struct rendering *rendering = context;
    struct text out = {.arena = arena};
    if (rendering->plain)
        text_add_escaped(&out, rendering->plain);
    else
        renderers[rendering->format](&out, rendering->results);
    rendering->output = strdup(text_string(&out));
}

char *hwgate_render(const hwgate_result *const *results, size_t count, enum hwgate_format format)
{
    if ((size_t)format >= COUNT_OF(renderers))
        format = HWGATE_FORMAT_TEXT;
    struct rendering rendering = {{results, count}, format};
    run_guarded(render, &rendering, NULL);
    return rendering.output;
}

char *hwgate_printable(const char *text)
{
    struct rendering rendering = {.plain = text};
    run_guarded(render, &rendering, NULL);
    return rendering.output;
}
