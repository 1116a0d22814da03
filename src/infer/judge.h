/* What the checks of one node against its operator's rows share. */
#ifndef HWGATE_INFER_JUDGE_H
#define HWGATE_INFER_JUDGE_H

#include "infer/deriver.h"
#include "ir/signature.h"

struct judge {
    struct deriver *d;
    struct arena *scratch;
    struct node *node;
    const struct constraint *constraint;
    bool is_mistyped; /* one wrong type breaks several constraints, so only the first counts */
    bool is_broken;   /* it makes no sense to infer its shapes */
    bool has_bad_signature; /* which its constraints on attributes would only report again */
};

/* ELEMENT_NONE for a type that is unknown, in dispute or a hardware format. */
static inline unsigned element_of(const struct judge *j, const struct port *port)
{
    return port && !format_rival(j->d->doubts, port) ? port->format.element : ELEMENT_NONE;
}

/* Each also gives its type to a result that states none. The finding may be NULL. */
struct finding *require_types(struct judge *j, const struct port *port, element_set types);
void require_same_type(struct judge *j, const struct port *port, const struct port *other);

void report_missing_argument(struct judge *j, const char *name, const char *noun);

/* The opset to hold the node's ports to, once its attributes and the number of its ports have been
 * checked. ANY_OPSET if there is none. */
int check_signature(struct judge *j, struct signatures *signatures);
void check_signature_types(struct judge *j, struct signatures *signatures, int opset, bool results);

#endif
