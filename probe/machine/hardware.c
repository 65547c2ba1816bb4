#include "machine/hardware.h"

#include "machine/detector.h"

/* Their adapters show a console for a BMC or a hypervisor, and compute nothing. */
static const int display_vendors[] = {
    0x1013, /* Cirrus */
    0x102b, /* Matrox */
    0x1234, /* QEMU */
    0x1414, /* Microsoft */
    0x15ad, /* VMware */
    0x19e5, /* Huawei */
    0x1a03, /* ASPEED */
    0x1ab8, /* Parallels */
    0x1af4, /* virtio */
    0x1b36, /* QXL */
    0x1d0f, /* Amazon */
    0x80ee, /* VirtualBox */
};

bool gp_sighting_is_gpu(const gp_sighting *sighting) {
    if (sighting->pci_class == GP_UNKNOWN) /* The sources that give no class list only GPUs. */
        return true;
    int64_t pci_class = sighting->pci_class >> 8;
    if (pci_class != GP_PCI_ACCELERATOR)
        return pci_class == GP_PCI_VGA || pci_class == GP_PCI_3D || pci_class == GP_PCI_DISPLAY;
    const gp_backend *backend = gp_backend_of_vendor(sighting->vendor_id);
    return backend && backend->detector()->accelerator_is_gpu &&
           backend->detector()->accelerator_is_gpu(sighting);
}

void gp_recognise(gp_sighting *sighting) {
    const gp_backend *backend = gp_backend_of_vendor(sighting->vendor_id);
    if (backend)
        backend->detector()->recognise(sighting);
    for (size_t i = 0; i < GP_COUNT(display_vendors); i++)
        if (sighting->vendor_id == display_vendors[i])
            sighting->kind = "display";
}
