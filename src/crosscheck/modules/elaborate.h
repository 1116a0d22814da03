/* Elaborates every instance of the probe, so that a bad one does not hide the others.
 *
 * One run serves a sound design. An error stops Verilator, though, so it is pinned on a parameter,
 * an instance or a file, which is set aside, and the rest go again.
 */
#ifndef HWGATE_CROSSCHECK_MODULES_ELABORATE_H
#define HWGATE_CROSSCHECK_MODULES_ELABORATE_H

#include "crosscheck/modules/probe.h"

/* Afterwards each instance has its module, or an error, or both. */
void elaborate_probe(struct verilator *verilator, struct rtl_library *library,
                     const struct probe *probe);

#endif
