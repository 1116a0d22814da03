/* Findings as the workflow commands that GitHub Actions turns into annotations. */
#include "base/characters.h"
#include "base/file.h"
#include "report/formats.h"

static const char special_in_message[] = "%\n";
static const char special_in_property[] = "%:,";

/* Empties `plain`, which is printable text. */
static void flush_encoded(struct text *out, struct text *plain, const char *special)
{
    for (const char *at = text_string(plain); *at; at++) {
        if (strchr(special, *at))
            text_addf(out, "%%%02X", (unsigned)*at);
        else
            text_add_bytes(out, at, 1);
    }
    plain->size = 0;
}

static void add_annotation(struct text *out, struct text *plain,
                           const struct hwgate_finding *finding)
{
    const struct hwgate_place *place = finding->place;
    text_addf(out, "::%s file=",
              finding->severity == HWGATE_NOTE ? "notice" : severity_name(finding->severity));
    text_add_escaped(plain, path_without_dot(place->file));
    flush_encoded(out, plain, special_in_property);
    if (place->line)
        text_addf(out, ",line=%u,col=%u,endColumn=%zu", place->line, place->column,
                  (size_t)place->column + place->width);
    text_addf(out, ",title=%s::", finding->rule);

    /* The job's log shows the message alone, so it repeats the place. */
    text_add_headline(plain, finding);
    text_add_remarks(plain, finding);
    flush_encoded(out, plain, special_in_message);
    text_add(out, "\n");
}

/* The runner obeys "::" at the start of a line, and "##[" anywhere in one that is no command. */
static void flush_log_line(struct text *out, struct text *plain)
{
    text_add(out, "hwgate: ");
    const char *rest = text_string(plain);
    for (const char *command; (command = strstr(rest, "##[")); rest = command + strlen("##[")) {
        text_add_bytes(out, rest, (size_t)(command - rest));
        text_add(out, "##\\x5b");
    }
    text_addf(out, "%s\n", rest);
    plain->size = 0;
}

/* A sound design has unchecked entries too, so they are folded into the log and not annotated. */
static void add_summary(struct text *out, struct text *plain, const hwgate_result *result)
{
    if (hwgate_result_unchecked(result, 0)) {
        text_add(out, "::group::What hwgate did not check\n");
        EACH_UNCHECKED(entry, result)
        {
            text_add_unchecked(plain, entry);
            flush_log_line(out, plain);
        }
        text_add(out, "::endgroup::\n");
    }
    text_add_summary(plain, result);
    flush_log_line(out, plain);
}

void render_github(struct text *out, struct results results)
{
    struct text plain = {.arena = out->arena};
    EACH (result, results) {
        EACH_FINDING (finding, *result)
            add_annotation(out, &plain, finding);
        if (hwgate_result_trouble(*result)) {
            text_add(out, "::error title=hwgate::");
            text_add_escaped(&plain, hwgate_result_trouble(*result));
            flush_encoded(out, &plain, special_in_message);
            text_add(out, "\n");
        } else {
            add_summary(out, &plain, *result);
        }
    }
}
