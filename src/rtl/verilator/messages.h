/* The errors in what Verilator prints. */
#ifndef HWGATE_RTL_VERILATOR_MESSAGES_H
#define HWGATE_RTL_VERILATOR_MESSAGES_H

#include "rtl/netlist/netlist.h"

struct message {
    const char *code; /* PINNOTFOUND, USERERROR; empty if it has none */
    const char *text;
    struct rtl_place place;
    const char *instance; /* its path below the top module, or NULL */
};

struct messages {
    struct message *items;
    size_t count, capacity;
};

/* Those that have a place. An elaboration-time $error counts, though Verilator only warns. */
struct messages messages_parse(struct arena *arena, struct bytes output);

static inline bool message_is_users(const struct message *message)
{
    return str_after(message->code, "USER") != NULL;
}

/* Whether it is about this instance of the top module, or one below that. */
bool message_is_within(const struct message *message, const char *instance);

/* Whether it is about a limit of Verilator's, and no fault of the design. */
bool message_is_beyond_verilator(const struct message *message);

/* The module that it says was not found, or NULL. */
const char *message_missing_module(struct arena *arena, const struct message *message);

/* The first thing that looks like a complaint, to explain a failed run. */
const char *output_complaint(struct arena *arena, struct bytes output);

#endif
