/* The PCI functions that Windows knows, whether or not they have a driver. */
#ifndef GP_OS_ADAPTERS_H
#define GP_OS_ADAPTERS_H

#include "base/text.h"

#ifdef _WIN32
/* A line "VENDOR DEVICE CLASS [ADDRESS]", in hex, for each display adapter. NULL if Windows lists
 * no function at all. */
GP_INTERNAL const char *gp_display_adapters(gp_context *context);
#endif

#endif
