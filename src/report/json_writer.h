/* Shorthands for writing JSON with yajl. */
#ifndef HWGATE_REPORT_JSON_WRITER_H
#define HWGATE_REPORT_JSON_WRITER_H

#include <yajl/yajl_gen.h>

#include "report/formats.h"

/* What it writes goes to `out`, with nothing in it that a terminal would obey. */
yajl_gen json_writer_new(struct text *out);

/* NULL is written as null. */
static inline void put_string(yajl_gen json, const char *string)
{
    if (string)
        yajl_gen_string(json, (const unsigned char *)string, strlen(string));
    else
        yajl_gen_null(json);
}

static inline void put_text(yajl_gen json, const char *key, const char *string)
{
    put_string(json, key);
    put_string(json, string);
}

static inline void put_count(yajl_gen json, const char *key, size_t count)
{
    put_string(json, key);
    yajl_gen_integer(json, (long long)count);
}

static inline void put_truth(yajl_gen json, const char *key, bool truth)
{
    put_string(json, key);
    yajl_gen_bool(json, truth);
}

static inline void open_list(yajl_gen json, const char *key)
{
    put_string(json, key);
    yajl_gen_array_open(json);
}

static inline void open_mapping(yajl_gen json, const char *key)
{
    put_string(json, key);
    yajl_gen_map_open(json);
}

/* Adds the keys of an edit to the open mapping. */
void put_edit(yajl_gen json, const struct hwgate_edit *edit);

/* Adds the keys "unchecked", "graphs" and "summary", each over all the results. */
void put_summary(yajl_gen json, struct results results);

/* Adds the keys of the result's sizing and simulation, if it has them, to the open mapping. */
void put_flow(yajl_gen json, const hwgate_result *result);

/* The same for its repair or its folding. */
void put_repairs(yajl_gen json, const hwgate_result *result);

#endif
