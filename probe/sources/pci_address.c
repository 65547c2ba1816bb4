#include "sources/pci_address.h"

#include "base/number.h"

int64_t gp_pci_address(int64_t domain, int64_t bus, int64_t slot, int64_t function) {
    if (domain < 0 || domain > 0xffffffff || bus < 0 || bus > 0xff || slot < 0 || slot > 0xff ||
        function < 0 || function > 0xf)
        return GP_UNKNOWN;
    return domain << 20 | bus << 12 | slot << 4 | function;
}

static int64_t read_pci_address(const char **cursor) {
    int64_t domain = gp_read_digits(cursor, 16, 8);
    int64_t bus = gp_skip(cursor, ":") ? gp_read_digits(cursor, 16, 2) : GP_UNKNOWN;
    int64_t slot = gp_skip(cursor, ":") ? gp_read_digits(cursor, 16, 2) : GP_UNKNOWN;
    int64_t function = gp_skip(cursor, ".") ? gp_read_digits(cursor, 16, 1) : GP_UNKNOWN;
    return gp_pci_address(domain, bus, slot, function);
}

int64_t gp_pci_address_parse(const char *text) {
    return gp_parse_with(read_pci_address, text);
}

const char *gp_pci_address_text(gp_context *context, int64_t address) {
    if (address == GP_UNKNOWN)
        return NULL;
    return gp_format(context, "%04x:%02x:%02x.%x", (unsigned)(address >> 20),
                     (unsigned)(address >> 12 & 0xff), (unsigned)(address >> 4 & 0xff),
                     (unsigned)(address & 0xf));
}

int64_t gp_pci_slot_of(int64_t address) {
    return address == GP_UNKNOWN ? GP_UNKNOWN : address & ~(int64_t)0xf;
}
