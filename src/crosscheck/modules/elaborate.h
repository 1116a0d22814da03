/* Elaborates every instance of the probe, so that a bad one does not hide the others.
 *
 * One run serves a sound design. An error stops Verilator, though, so it is pinned on a parameter
 * or an instance, which is set aside, and the rest go again.
 */
#ifndef HWGATE_CROSSCHECK_MODULES_ELABORATE_H
#define HWGATE_CROSSCHECK_MODULES_ELABORATE_H

#include "crosscheck/modules/probe.h"
#include "rtl/verilator/build.h"

/* Afterwards each instance has its module, or an error, or both. */
void elaborate_probe(struct rtl_build *build, const struct probe *probe, bool is_simulation);

#endif
