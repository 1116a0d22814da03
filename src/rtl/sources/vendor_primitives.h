/* The modules that synthesis tools supply, and that a design therefore does not define. */
#ifndef HWGATE_RTL_SOURCES_VENDOR_PRIMITIVES_H
#define HWGATE_RTL_SOURCES_VENDOR_PRIMITIVES_H

#include <stdbool.h>

bool is_vendor_primitive(const char *module);

#endif
