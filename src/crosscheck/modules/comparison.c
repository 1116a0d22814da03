#include "crosscheck/modules/comparison.h"

#include <limits.h>

void note_rtl(struct comparison *c, struct finding *finding, struct rtl_place place,
              const char *message)
{
    const struct rtl_file *file = rtl_build_file(c->build, place);
    if (file)
        finding_note(finding,
                     rtl_file_loc(c->build, &c->findings->sources, file, place.line, place.column),
                     "%s", message);
}

const char *stray_character_help(const struct comparison *c, struct rtl_place place)
{
    const struct rtl_file *file = rtl_build_file(c->build, place);
    if (!file)
        return NULL;
    struct sources *sources = &c->findings->sources;
    struct bytes line =
        sources_line(sources, rtl_file_loc(c->build, sources, file, place.line, place.column));
    /* Past a quote or a slash, it may be in a string or a comment. */
    for (size_t i = 0; i < line.size && !strchr("\"/", line.data[i]); i++)
        if ((unsigned char)line.data[i] > SCHAR_MAX)
            return "the line has a character that is not ASCII, such as a no-break space; retype "
                   "it";
    return NULL;
}
