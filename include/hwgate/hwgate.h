/* libhwgate: checks a dataflow graph before Verilog is emitted from it.
 *
 * The library does not print, exit or keep global state, so threads may run checks at once, sharing
 * options that none of them changes. Structures that it hands out only ever grow at the end: reach
 * them through the pointers that it returns, and do not allocate or copy them.
 */
#ifndef HWGATE_HWGATE_H
#define HWGATE_HWGATE_H

#include <signal.h>
#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#define HWGATE_VERSION "0.1.0"

#ifdef __GNUC__
#define HWGATE_API __attribute__((visibility("default")))
#else
#define HWGATE_API
#endif

HWGATE_API const char *hwgate_version(void);

/* Options */

typedef struct hwgate_options hwgate_options;

/* Each takes a string, which is copied. Those marked "repeatable" add up; the others replace. */
enum hwgate_option {
    HWGATE_PASS,               /* common, software or hardware (with common); repeatable */
    HWGATE_PROFILE,            /* an upstream's literal rules; repeatable */
    HWGATE_VERILATOR,          /* the executable. Default: verilator, on PATH */
    HWGATE_VERILATOR_SECONDS,  /* the longest that one run of it may take. Default: 600 */
    HWGATE_CACHE_FOLDER,       /* where to remember its results. Default: nowhere */
    HWGATE_RTL,                /* a file, or a folder searched recursively; repeatable */
    HWGATE_RTL_LIST,           /* as Verilator's -f; repeatable */
    HWGATE_RTL_LIST_RELATIVE,  /* as Verilator's -F; repeatable */
    HWGATE_RTL_INCLUDE_FOLDER, /* as +incdir+; repeatable */
    HWGATE_RTL_DEFINE,         /* NAME or NAME=VALUE; repeatable */
    HWGATE_TOP,                /* a generated top level to hold against the graph */
    HWGATE_FOLDING,            /* a FINN folding file to apply first */
    HWGATE_WAIVERS,            /* a waiver file, which is read at once; repeatable */
    HWGATE_REQUIRE,            /* CHECK[,CHECK] or all: unchecked is then an error; repeatable */
    HWGATE_GRAPH_PATH,         /* where the graph counts as being, for hwgate.yaml and waivers */
    HWGATE_PART,               /* the FPGA, such as xc7z020clg400-1 */
    HWGATE_RELEASE,            /* of FINN: 0.10, dev or plus */
    HWGATE_GENERATED,          /* the folder that FINN's generated code has moved to */
    HWGATE_TARGET_CYCLES,      /* per frame; a slower design is an error */
    HWGATE_FPS,                /* the same in frames per second, with HWGATE_CLOCK_NS */
    HWGATE_CLOCK_NS,           /* the clock's period */
    HWGATE_BOARD,              /* for hwgate_fold_file: its usable share is the budget */
    HWGATE_BUDGET,             /* the same, as lut=N,bram18=N,dsp=N,uram=N */
    HWGATE_INPUT_RANGE,        /* NAME=LOW,HIGH: the real values of an input; repeatable */
    HWGATE_INPUT_FRAMES,       /* [NODE=]FILE.npy, for a simulation of the top level; repeatable */
    HWGATE_EXPECTED_FRAMES,    /* the same, for what must come out */
    HWGATE_TRACE,              /* [NODE=]FILE.vcd, the waveform of a module or the top level */
    HWGATE_OUTPUT_NAME         /* what findings call the text that fix or fold produces */
};

/* Returns NULL if memory runs out. */
HWGATE_API hwgate_options *hwgate_options_new(void);
HWGATE_API void hwgate_options_free(hwgate_options *options);

/* Returns NULL, or why the value was refused. That text lasts until the next call. */
HWGATE_API const char *hwgate_options_set(hwgate_options *options, enum hwgate_option option,
                                          const char *value);

/* The cross-check with Verilator is on by default. */
HWGATE_API void hwgate_options_cross_check(hwgate_options *options, bool enabled);

/* Whether the cross-check runs with no RTL given, against the stubs. It does by default. */
HWGATE_API void hwgate_options_stubs(hwgate_options *options, bool enabled);

/* Whether the RTL that is given is also run, which needs make and a C++ compiler. It is by default.
 */
HWGATE_API void hwgate_options_measure(hwgate_options *options, bool enabled);

enum hwgate_level {
    HWGATE_LEVEL_DEFAULT,
    HWGATE_LEVEL_OFF,     /* its findings are only counted, as ignored */
    HWGATE_LEVEL_WARNING, /* its findings are never errors */
    HWGATE_LEVEL_ERROR
};

/* Returns NULL, or why the rule was refused, as hwgate_options_set does. */
HWGATE_API const char *hwgate_options_rule(hwgate_options *options, const char *rule,
                                           enum hwgate_level level);

/* For the rules that are at their default level. */
HWGATE_API void hwgate_options_warnings_as_errors(hwgate_options *options, bool enabled);

/* Normally an error holds off the checks that rest on the faulty value. This runs them all the
 * same, as they will run once the error is waived. Enable it for results that go to
 * hwgate_write_waivers. */
HWGATE_API void hwgate_options_keep_going(hwgate_options *options, bool enabled);

/* Takes from a configuration file whatever has not been set yet, so call it last. Returns NULL, or
 * what is wrong with the file; some of it may then have been taken.
 *
 * With a NULL path, each check looks for hwgate.yaml from its graph's folder, as the program does,
 * and need not find one. A fault in that file is the trouble of the check's result. */
HWGATE_API const char *hwgate_options_configure(hwgate_options *options, const char *path);

/* A check that is waiting for Verilator calls `tell`, unless it is NULL, many times a second. */
HWGATE_API void hwgate_options_on_progress(hwgate_options *options,
                                           void (*tell)(void *context, const char *activity),
                                           void *context);

/* A check that is waiting for Verilator stops, and cleans up, once *flag is not 0. */
HWGATE_API void hwgate_options_cancel_on(hwgate_options *options,
                                         const volatile sig_atomic_t *flag);

/* Checking */

typedef struct hwgate_result hwgate_result;

/* The values are the program's exit codes. */
enum hwgate_status {
    HWGATE_PASSED = 0,
    HWGATE_FAILED = 1,   /* the graph has errors */
    HWGATE_UNCHECKED = 2 /* it could not be checked, or not to the end */
};

/* Each loads a graph and checks it. options may be NULL. The path "-" is standard input. A NULL
 * result means that memory ran out, and the functions below take it as that. */
HWGATE_API hwgate_result *hwgate_check_file(const char *path, const hwgate_options *options);
HWGATE_API hwgate_result *hwgate_check_memory(const char *name, const void *data, size_t size,
                                              const hwgate_options *options);

/* Checks the options' HWGATE_TOP with no graph: it drafts one, as hwgate_draft does. */
HWGATE_API hwgate_result *hwgate_check_top(const hwgate_options *options);

/* Puts a result for each path in `results`. A waiver is stale only if none of the graphs needs it,
 * and is reported with the last. */
HWGATE_API void hwgate_check_files(const char *const *paths, size_t count,
                                   const hwgate_options *options, hwgate_result **results);

/* A result for a graph that could not be checked, so that hwgate_render can report the cause. */
HWGATE_API hwgate_result *hwgate_result_of_trouble(const char *graph, const char *cause);

HWGATE_API void hwgate_result_free(hwgate_result *result);

HWGATE_API enum hwgate_status hwgate_result_status(const hwgate_result *result);

/* Why the status is HWGATE_UNCHECKED; else NULL. Findings made before the trouble are kept. */
HWGATE_API const char *hwgate_result_trouble(const hwgate_result *result);

/* Whether the check read this file, under any name. */
HWGATE_API bool hwgate_result_has_read(const hwgate_result *result, const char *path);

/* Findings. All that these return lasts until the result is freed. */

enum hwgate_severity {
    HWGATE_NOTE,
    HWGATE_WARNING, /* this may be wrong */
    HWGATE_ERROR    /* this hardware is wrong */
};

struct hwgate_place {
    const char *file;
    unsigned line, column; /* from 1, in characters; 0 where the file has no lines */
    unsigned width;        /* characters that the value takes */
    const char *text;      /* the line, not NUL-terminated; NULL if there is none */
    size_t text_size;
};

struct hwgate_note {
    const struct hwgate_place *place;
    const char *message;
};

/* A change to what a file states. */
struct hwgate_edit {
    /* parameter, attribute, interface, arg or result; or text, for the key or value at the place */
    const char *kind;
    const char *node; /* NULL for text */
    size_t node_id;
    const char *port, *key;           /* NULL where the kind has none */
    const char *value;                /* in YAML */
    const struct hwgate_place *place; /* of the value as it stands; line 0 if it has none */
};

struct hwgate_finding {
    const char *rule;
    enum hwgate_severity severity;
    const char *message;
    const char *help; /* may be NULL */
    const struct hwgate_place *place;
    size_t node_count;
    const char *const *nodes; /* names, which can be empty or repeated */
    const size_t *node_ids;   /* the same nodes by position in the file, from 0 */
    size_t note_count;
    const struct hwgate_note *const *notes;
    size_t edit_count; /* together they would settle it, though they may bring other findings */
    const struct hwgate_edit *const *edits;
};

struct hwgate_summary {
    const char *file;
    size_t errors, warnings, nodes, edges;
    size_t rtl_checked; /* hardware nodes that were held against RTL */
    bool has_hardware;
    size_t inferred_nodes;     /* the shapes of whose results followed from their operands */
    size_t waived, ignored;    /* findings left out, by a waiver and by HWGATE_LEVEL_OFF */
    const char *configuration; /* the file that was used; NULL if none was */
};

/* Something that the verdict does not cover. */
struct hwgate_unchecked {
    /* shapes, lanes, ranges, schedule, rtl, wiring, depth, clocks, handshake or generated */
    const char *check;
    const char *reason;
    const struct hwgate_place *place;
    size_t node_count; /* 0 if it is about the graph as a whole */
    const char *const *nodes;
    const size_t *node_ids;
};

/* In file order. Returns NULL past the last. */
HWGATE_API const struct hwgate_finding *hwgate_result_finding(const hwgate_result *result,
                                                              size_t index);

/* A pass covers all that is not on this list. Returns NULL past the last. */
HWGATE_API const struct hwgate_unchecked *hwgate_result_unchecked(const hwgate_result *result,
                                                                  size_t index);

HWGATE_API const struct hwgate_summary *hwgate_result_summary(const hwgate_result *result);

/* Output */

enum hwgate_format {
    HWGATE_FORMAT_TEXT,
    HWGATE_FORMAT_JSON,
    HWGATE_FORMAT_SARIF,
    HWGATE_FORMAT_JUNIT,
    HWGATE_FORMAT_GITHUB,       /* the workflow commands of GitHub Actions */
    HWGATE_FORMAT_COLOR_TEXT,   /* text, for a terminal */
    HWGATE_FORMAT_VERBOSE_TEXT, /* text, with the whole unchecked list */
    HWGATE_FORMAT_VERBOSE_COLOR_TEXT
};

/* The results as the program prints them. Returns a string to free(), or NULL if memory runs out.
 */
HWGATE_API char *hwgate_render(const hwgate_result *const *results, size_t count,
                               enum hwgate_format format);

/* The text with control characters and broken UTF-8 escaped, to print on a terminal. Returns a
 * string to free(), or NULL if memory runs out. */
HWGATE_API char *hwgate_printable(const char *text);

/* Functions that write a file put it there whole, or leave what was there and return false. Then
 * *trouble, unless that is NULL, says why: a string to free(), or NULL if memory ran out. */
HWGATE_API bool hwgate_write_file(const char *path, const void *data, size_t size, char **trouble);

/* Adds to a waiver file, or starts one, so that it covers the errors and warnings of the results.
 * What the file holds already is kept. Refuses results that are HWGATE_UNCHECKED. */
HWGATE_API bool hwgate_write_waivers(const char *path, const hwgate_result *const *results,
                                     size_t count, size_t *added, char **trouble);

/* As hwgate_write_waivers, and each entry that names no message or no graph is narrowed to a
 * finding of the results that it matches. Its other findings get entries of their own. */
HWGATE_API bool hwgate_update_waivers(const char *path, const hwgate_result *const *results,
                                      size_t count, size_t *added, size_t *narrowed,
                                      char **trouble);

/* For make. Call it before the check. A stamp is an empty file, and no other is removed. */
HWGATE_API bool hwgate_remove_stamp(const char *stamp, char **trouble);

/* Writes the stamp, and a rule that makes `target` depend on all that the checks read. Either path
 * may be NULL; a NULL target is the stamp. Refuses results that are not HWGATE_PASSED. */
HWGATE_API bool hwgate_write_stamp(const char *stamp, const char *depfile, const char *target,
                                   const hwgate_result *const *results, size_t count,
                                   char **trouble);

/* Converting */

/* Each gives a graph of any format as native YAML, which gets the same verdict, faults and all. Of
 * the options, which may be NULL, only HWGATE_FOLDING counts. Returns a string to free(), or NULL
 * with *trouble set as above. */
HWGATE_API char *hwgate_convert_file(const char *path, const hwgate_options *options,
                                     char **trouble);
HWGATE_API char *hwgate_convert_memory(const char *name, const void *data, size_t size,
                                       const hwgate_options *options, char **trouble);

/* Gives a graph of the options' HWGATE_TOP as native YAML, with what the RTL does not say left
 * unknown. Returns a string to free(), or NULL with *trouble set as above. */
HWGATE_API char *hwgate_draft(const hwgate_options *options, char **trouble);

/* Rules */

HWGATE_API size_t hwgate_rule_count(void);
HWGATE_API const char *hwgate_rule_name(size_t index);
HWGATE_API const char *hwgate_rule_summary(size_t index);
HWGATE_API enum hwgate_severity hwgate_rule_severity(size_t index);

/* What a rule means, why it matters, and a faulty and a corrected example. Returns a string to
 * free(); or NULL, with *trouble set as by hwgate_write_file. */
HWGATE_API char *hwgate_explain(const char *rule, bool has_color, char **trouble);

/* The manual of all rules, in Markdown. Returns a string to free(), or NULL if memory runs out. */
HWGATE_API char *hwgate_rule_manual(void);

#ifdef __cplusplus
}
#endif

#endif
