/* The two ends of each hop run on one clock. */
#ifndef HWGATE_CROSSCHECK_TOP_DOMAINS_H
#define HWGATE_CROSSCHECK_TOP_DOMAINS_H

#include "crosscheck/top/context.h"

void check_clock_domains(struct top_context *top);

#endif
