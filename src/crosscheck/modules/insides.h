/* Faults inside a node's module that touch one of its streams: an output that nothing drives, and
 * data that is cut short.
 *
 * Verilator's lint sees both, but says each thing once for all instances, and does not know what a
 * stream is. So a warning only makes an instance a suspect. Its body is then read, and the stream's
 * wires are followed through it to the place of the warning.
 */
#ifndef HWGATE_CROSSCHECK_MODULES_INSIDES_H
#define HWGATE_CROSSCHECK_MODULES_INSIDES_H

#include "crosscheck/modules/comparison.h"

/* The probe has been elaborated, and the nodes' ports have been compared. */
void check_insides(struct comparison *c, const struct probe *probe);

#endif
