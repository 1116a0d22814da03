/* hwgate check */
#include "cli/cli.h"

static bool write_waivers(const struct command_line *line, const struct checked *checked)
{
    size_t added, narrowed;
    char *trouble;
    if (!hwgate_update_waivers(line->new_waivers, checked->results, checked->count, &added,
                               &narrowed, &trouble))
        return complain_of(trouble);
    complain("%s: added %zu waiver%s", line->new_waivers, added, added == 1 ? "" : "s");
    if (narrowed)
        complain("%s: narrowed %zu waiver%s to one finding of one graph", line->new_waivers,
                 narrowed, narrowed == 1 ? "" : "s");
    return true;
}

static bool write_stamp(const struct command_line *line, const struct checked *checked)
{
    char *trouble;
    if (!hwgate_write_stamp(line->stamp, line->depfile, line->depfile_target, checked->results,
                            checked->count, &trouble))
        return complain_of(trouble);
    if (line->stamp && was_interrupted())
        hwgate_remove_stamp(line->stamp, NULL);
    return true;
}

static enum hwgate_status write_files(const struct command_line *line,
                                      const struct checked *checked)
{
    if (line->new_waivers && !write_waivers(line, checked))
        return HWGATE_UNCHECKED;
    if (checked->status == HWGATE_PASSED && (line->stamp || line->depfile) &&
        !write_stamp(line, checked))
        return HWGATE_UNCHECKED;
    return checked->status;
}

enum hwgate_status run_check(const struct command_line *line)
{
    return check_and_print(line, write_files);
}
