/* A PCI address is one number that sorts as its text does. A domain may have 32 bits. */
#ifndef GP_SOURCES_PCI_ADDRESS_H
#define GP_SOURCES_PCI_ADDRESS_H

#include "base/text.h"

GP_INTERNAL int64_t gp_pci_address(int64_t domain, int64_t bus, int64_t slot, int64_t function);
GP_INTERNAL int64_t gp_pci_address_parse(const char *text);
GP_INTERNAL const char *gp_pci_address_text(gp_context *context, int64_t address);
/* The address of function 0 in the same slot. */
GP_INTERNAL int64_t gp_pci_slot_of(int64_t address);

#endif
