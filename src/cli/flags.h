/* What each flag does. */
#ifndef HWGATE_CLI_FLAGS_H
#define HWGATE_CLI_FLAGS_H

#include "cli/cli.h"

struct parser {
    struct command_line *line;
    const struct flag *flag; /* the one being taken */
    bool skips_rtl, skips_configuration, has_graph_path;
    const char *configuration;  /* NULL to look for one */
    const char *verilator_flag; /* one that needs the cross-check */
};

enum flag_form {
    FLAG_ALONE,
    FLAG_WITH_VALUE, /* --name VALUE or --name=VALUE */
    FLAG_PREFIX      /* -IVALUE */
};

struct flag {
    const char *name;
    enum flag_form form;
    unsigned group; /* 0 for a flag of every command */
    bool (*take)(struct parser *parser, char *value);
    enum hwgate_option option; /* for those that only pass their value on */
    enum hwgate_level level;   /* for the -W flags */
    const char *heading;       /* of this flag and those after it, in the help */
    struct {
        const char *usage, *meaning;
    } help; /* empty for another spelling of the flag before */
};

/* Ends with a NULL name. The first that matches is the one. */
extern const struct flag flags[];

static inline bool is_flag_of(const struct command *command, const struct flag *flag)
{
    return !(flag->group & ~command->flags);
}

/* `source` names the flag or variable in the complaint, if the value is refused. */
bool set_option(struct command_line *line, const char *source, enum hwgate_option option,
                const char *value);

#endif
