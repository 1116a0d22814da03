#include "crosscheck/modules/comparison.h"

void note_rtl(struct comparison *c, struct finding *finding, struct rtl_place place,
              const char *message)
{
    const struct rtl_file *file = rtl_build_file(c->build, place);
    if (file)
        finding_note(finding,
                     rtl_file_loc(c->build, &c->findings->sources, file, place.line, place.column),
                     "%s", message);
}
