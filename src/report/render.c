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

static void render(void *context)
{
    struct rendering *rendering = context;
    if (rendering->plain)
        text_add_printable(&rendering->out, rendering->plain, strlen(rendering->plain));
    else if (rendering->format == HWGATE_FORMAT_JSON)
        render_json(&rendering->out, rendering->results);
    else
        render_text(&rendering->out, rendering->results);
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
    return render_for_caller((struct rendering){.results = {results, count}, .format = format});
}

char *hwgate_printable(const char *text)
{
    return render_for_caller((struct rendering){.plain = text});
}
