/* Findings as data. Nothing here knows how they are printed. */
#ifndef HWGATE_DIAG_FINDING_H
#define HWGATE_DIAG_FINDING_H

#include <inttypes.h>

#include "base/map.h"
#include "diag/rule.h"
#include "diag/source.h"

struct port;
struct setting;

/* A node, as a finding names it. */
struct subject {
    uint32_t id;
    const char *name;
};

struct note {
    struct loc loc;
    const char *message;
};

enum edit_kind {
    EDIT_TEXT, /* of the key or value at a place, whatever it means */
    EDIT_PARAMETER,
    EDIT_ATTRIBUTE,
    EDIT_INTERFACE,
    EDIT_ARG,
    EDIT_RESULT
};

/* A change to what a file states; see ir/edits.h. */
struct edit {
    enum edit_kind kind;
    struct subject node;
    struct loc node_loc;    /* of its name */
    const char *port, *key; /* NULL where the kind has none */
    const char *value;      /* in YAML */
    struct loc loc;         /* of the value as it stands, if it has a place */
    const char *module;     /* an entry of 'modules' that only this node uses. May be NULL */
};

struct edits {
    struct edit *items;
    size_t count, capacity;
};

/* Two settings that must be equal or, with no second, a value that would suit the first. */
struct tie {
    const struct setting *setting, *other;
    int64_t value;
};

struct ties {
    struct tie *items;
    size_t count, capacity;
};

/* The kinds of thing that can be left unchecked. */
enum check_kind {
    CHECK_SHAPES, /* and element types */
    CHECK_LANES,
    CHECK_RANGES,
    CHECK_SCHEDULE,
    CHECK_RTL,
    CHECK_WIRING,
    CHECK_DEPTH,
    CHECK_CLOCKS,
    CHECK_HANDSHAKE,
    CHECK_GENERATED,
    CHECK_COUNT
};

#define CHECK_BIT(check) (1U << (check))

struct finding {
    struct arena *arena;
    enum rule rule;
    enum check_kind check; /* of RULE_NOT_CHECKED */
    enum severity severity;
    struct loc loc;
    size_t serial;
    unsigned passes; /* it is kept if any of them was asked for */
    const char *message, *help;
    LIST(struct subject) subjects;
    LIST(struct note) notes;
    LIST(const struct port *) edges; /* those at fault, each by the input that it ends at */
    struct edits edits;              /* which together would settle it */
};

struct findings {
    struct arena *arena;
    struct sources sources;
    unsigned passes;  /* those that the user asked for */
    unsigned section; /* the passes that the metadata now being looked at belongs to */
    LIST(struct finding *) list, unchecked;
    struct map unchecked_by_reason[CHECK_COUNT];
    struct ties ties;
    unsigned checks_run; /* a set of CHECK_BIT, which each step of a check adds to */
    /* Whether the user's policy lets a finding pass. Zeroed, it lets none. */
    struct {
        bool (*accepts)(const void *context, const struct finding *finding);
        const void *context;
    } policy;
};

void findings_init(struct findings *findings, struct arena *arena, unsigned passes);

/* Always returns a finding to add to, but keeps it only if its pass was asked for. */
struct finding *findings_add(struct findings *findings, enum rule rule, struct loc loc,
                             const char *format, ...) PRINTF_LIKE(4, 5);
struct finding *findings_vadd(struct findings *findings, enum rule rule, struct loc loc,
                              const char *format, va_list args) PRINTF_LIKE(4, 0);

/* Takes copies of the files, findings and unchecked entries of a reading that had every pass. Call
 * it first. The copies borrow the originals' text. */
void findings_import(struct findings *findings, const struct findings *read);

/* Whether it is an error that will fail the run. No other finding may hold off a check. */
bool finding_stands(const struct findings *findings, const struct finding *finding);

/* Puts them in file order. */
void findings_sort(struct findings *findings);

void finding_involve(struct finding *finding, struct subject subject);
void finding_mark_edge(struct finding *finding, const struct port *input);
void finding_note(struct finding *finding, struct loc loc, const char *format, ...)
    PRINTF_LIKE(3, 4);
void finding_help(struct finding *finding, const char *format, ...) PRINTF_LIKE(2, 3);

/* Adds the edit that puts this text in place of a key or a value. Returns the finding. */
struct finding *edit_text(struct finding *finding, struct loc loc, const char *text);

/* Helps with the key that the finding's place is a typo of, and adds that edit. */
void finding_offer_key(struct finding *finding, const char *meant);

/* Helps with the name that word is a typo of, or else with all of them. */
void finding_offer_names(struct finding *finding, const char *word, const char *const *names);

#endif
