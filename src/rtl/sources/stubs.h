/* The files of rtl/, which the build embeds so that hwgate needs no data folder. */
#ifndef HWGATE_RTL_SOURCES_STUBS_H
#define HWGATE_RTL_SOURCES_STUBS_H

#include "base/embedded_file.h"

/* Ends with a NULL path. */
extern const struct embedded_file embedded_stubs[];

#endif
