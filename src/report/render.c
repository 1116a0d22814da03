/* Hands rendered output to the caller. */
#include <stdlib.h>

#include "report/characters.h"
#include "report/formats.h"

struct rendering {
    struct text out;
    struct results results;
    enum hwgate_format format;
    const char *plain; /* if set, this is rendered and not the results */
};

const char *severity_name(enum hwgate_severity severity)
{
    return severity == HWGATE_ERROR ? "error" : severity == HWGATE_WARNING ? "warning" : "note";
}

bool results_have_news(struct results results)
{
    EACH (result, results)
        if (!hwgate_result_trouble(*result) || hwgate_result_finding(*result, 0))
            return true;
    return false;
}

static void (*const renderers[])(struct text *, struct results) = {
    [HWGATE_FORMAT_TEXT] = render_text,     [HWGATE_FORMAT_JSON] = render_json,
    [HWGATE_FORMAT_SARIF] = render_sarif,   [HWGATE_FORMAT_JUNIT] = render_junit,
    [HWGATE_FORMAT_GITHUB] = render_github, [HWGATE_FORMAT_COLOR_TEXT] = render_color_text};

static void render(void *context)
{
    struct rendering *rendering = context;
    if (rendering->plain)
        text_add_escaped(&rendering->out, rendering->plain);
    else
        renderers[rendering->format](&rendering->out, rendering->results);
}

static char *render_for_caller(struct rendering rendering)
{
    struct guard guard = {0};
    struct arena arena = {.guard = &guard};
    rendering.out.arena = &arena;
    char *string =
        guard_try(&guard, render, &rendering) ? strdup(text_string(&rendering.out)) : NULL;
    arena_free(&arena);
    return string;
}

char *hwgate_render(const hwgate_result *const *results, size_t count, enum hwgate_format format)
{
    if ((size_t)format >= COUNT_OF(renderers))
        format = HWGATE_FORMAT_TEXT;
    return render_for_caller((struct rendering){.results = {results, count}, .format = format});
}

char *hwgate_printable(const char *text)
{
    return render_for_caller((struct rendering){.plain = text});
}
