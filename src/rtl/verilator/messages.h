/* The errors and warnings in what Verilator prints. */
#ifndef HWGATE_RTL_VERILATOR_MESSAGES_H
#define HWGATE_RTL_VERILATOR_MESSAGES_H

#include "rtl/netlist/netlist.h"

/* Verilator gives one text at one place only once, for the first instance that it meets. */
struct message {
    const char *code; /* PINNOTFOUND, USERERROR, WIDTH; empty if it has none */
    const char *text;
    struct rtl_place place;    /* its file is NULL if Verilator named none */
    struct rtl_place includer; /* in the outermost file around the place; else the place again */
    const char *instance;      /* its path below the top module, or NULL */
};

struct messages {
    struct message *items;
    size_t count, capacity;
};

/* An elaboration-time $error counts as an error, though Verilator only warns. */
void messages_parse(struct arena *arena, struct bytes output, struct messages *errors,
                    struct messages *warnings);

static inline bool message_is_users(const struct message *message)
{
    return str_after(message->code, "USER") != NULL;
}

/* Whether it is about this instance of the top module, or one below that. */
bool message_is_within(const struct message *message, const char *instance);

/* Whether it is about a limit of Verilator's, and no fault of the design. */
bool message_is_beyond_verilator(const struct message *message);

/* The module, or else the interface, that it says was not found; or NULL. */
const char *message_missing_module(struct arena *arena, const struct message *message);
const char *message_missing_interface(struct arena *arena, const struct message *message);

/* The name for which it says that no file was found: a module's, an interface's or an include's. */
const char *message_missing_name(struct arena *arena, const struct message *message);

/* The first name in quotes, or NULL. */
const char *message_subject(struct arena *arena, const struct message *message);

/* The first thing that looks like a complaint, to explain a failed run. */
const char *output_complaint(struct arena *arena, struct bytes output);

#endif
