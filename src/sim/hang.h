/* Why a simulation stopped, from the handshakes that it stopped with. */
#ifndef HWGATE_SIM_HANG_H
#define HWGATE_SIM_HANG_H

#include "sim/circuit.h"

bool stub_has_finished(const struct stub *stub, uint32_t frames);

/* Reports each ring of actors that wait for one another. Returns, by channel, which are full in
 * one.
 */
const bool *report_hangs(struct findings *findings, struct arena *scratch,
                         const struct network *network, const struct circuit *circuit,
                         uint32_t frames);

#endif
