/* The release of FINN and the device that a model is built with, where the caller has said. */
#ifndef HWGATE_DIALECTS_FINN_RELEASE_H
#define HWGATE_DIALECTS_FINN_RELEASE_H

#include "dialects/finn/layer.h"

enum release {
    RELEASE_UNKNOWN,
    RELEASE_0_10,
    RELEASE_DEV, /* the development branch of April 2026 */
    RELEASE_PLUS /* finn-plus, of the same month */
};

/* The families that FINN tells apart, numbered as in the VERSION of its matrix unit. */
enum device {
    DEVICE_UNKNOWN,
    DEVICE_7_SERIES,   /* DSP48E1 */
    DEVICE_ULTRASCALE, /* DSP48E2 */
    DEVICE_VERSAL      /* DSP58 */
};

/* Fails the check if the release or the part is none that the next two know. */
void finn_check_target(struct guard *guard, const struct model *model);
enum release finn_release(const struct graph *graph);
enum device finn_device(const struct graph *graph);

/* "FINN v0.10". The release must be known. */
const char *release_title(enum release release);

/* Both are false for an unknown release. */
bool release_lacks_operator(enum release release, const char *op_type);
bool release_lacks_attribute(enum release release, const struct node *node, const char *name);

/* For a fault in every release that hwgate knows, which a later one may lift. */
static inline enum severity error_in_known_release(const struct graph *graph)
{
    return finn_release(graph) ? SEVERITY_ERROR : SEVERITY_WARNING;
}

#endif
