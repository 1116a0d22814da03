/* JSON as libyaml's events. libyaml itself refuses some valid JSON: surrogate pairs, long keys, a
 * line break before a colon, a tab outside the brackets. */
#ifndef HWGATE_SYNTAX_JSON_EVENTS_H
#define HWGATE_SYNTAX_JSON_EVENTS_H

#include <yaml.h>

#include "base/text.h"

/* Whether the text is one valid JSON object. */
bool json_is_object(struct arena *scratch, struct bytes text);

/* Hands over the scalars of such a text, and the starts and ends of its collections, until take
 * returns false. An event borrows its text, and must not be deleted. */
void json_give_events(struct arena *scratch, struct bytes text,
                      bool (*take)(void *context, const yaml_event_t *event), void *context);

#endif
