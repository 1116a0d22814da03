/* A graph's values as Verilog text. Whatever a value holds, it stays one value. */
#ifndef HWGATE_CROSSCHECK_MODULES_LITERALS_H
#define HWGATE_CROSSCHECK_MODULES_LITERALS_H

#include "crosscheck/modules/header.h"
#include "syntax/value.h"

/* The declaration may be NULL. */
const char *literal_of(struct arena *arena, const struct setting *setting,
                       const struct declared_parameter *declared);

/* A list's items side by side, the first of them highest, each of so many bits. */
const char *concatenation_of(struct arena *arena, const struct value *list, int64_t item_bits);

/* A type that holds each of a list's items, and its ranges: "[0:1][0:2]" for two lists of three. */
const char *item_type_of(struct arena *arena, const struct value *list,
                         const struct declared_parameter *declared);
const char *list_ranges_of(struct arena *arena, const struct value *list);

/* How many entries the first list at this depth has, within a list that is not empty. */
uint32_t list_length_at(const struct value *list, int depth);

/* Whether the value is text such as 8'd200, -4'sh1 or '0. */
bool is_verilog_number(const struct value *value);

/* The integer that such text stands for. VALUE_NULL if it has none, as '1 and 4'bxx01 do not. */
struct value verilog_number_value(struct arena *arena, const char *text);

#endif
