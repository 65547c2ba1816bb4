#include "os/adapters.h"

#ifdef _WIN32

#include "os/convert_windows.h"
#include "os/system.h"

#include <stdlib.h>
#include <wchar.h>

/* From setupapi.h. The library is loaded by hand, so that no build needs to link it. */
enum {
    PRESENT_OF_ANY_CLASS = 0x6,
    HARDWARE_IDS = 0x1,
    BUS_NUMBER = 0x15,
    SLOT_AND_FUNCTION = 0x1c
};
typedef struct {
    DWORD size;
    GUID class_id;
    DWORD instance;
    ULONG_PTR reserved;
} setup_device;
typedef HANDLE WINAPI setup_open(const GUID *, const wchar_t *, HWND, DWORD);
typedef BOOL WINAPI setup_enumerate(HANDLE, DWORD, setup_device *);
typedef BOOL WINAPI setup_read(HANDLE, setup_device *, DWORD, DWORD *, void *, DWORD, DWORD *);
typedef BOOL WINAPI setup_close(HANDLE);

typedef struct {
    HANDLE set;
    setup_enumerate *enumerate;
    setup_read *read;
    gp_text lines;
    DWORD count;
} adapter_search;

/* The ids are strings such as PCI\VEN_10DE&DEV_1EB8&CC_030200. The first with the label counts. */
static unsigned long number_in_ids(const wchar_t *ids, const wchar_t *label) {
    for (; *ids; ids += wcslen(ids) + 1)
        if (wcsstr(ids, label))
            return wcstoul(wcsstr(ids, label) + wcslen(label), NULL, 16);
    return 0;
}

static void list_adapters(gp_context *context, void *data) {
    adapter_search *search = data;
    setup_device device = {.size = sizeof device};
    (void)context;
    for (; search->enumerate(search->set, search->count, &device); search->count++) {
        wchar_t ids[2048] = {0};
        DWORD bus = 0, place = 0;
        search->read(search->set, &device, HARDWARE_IDS, NULL, ids, sizeof ids - 2 * sizeof *ids,
                     NULL);
        unsigned long pci_class = number_in_ids(ids, L"CC_");
        if (pci_class >> 16 != 3)
            continue;
        gp_text_join(&search->lines, "\n", "");
        gp_text_format(&search->lines, "0x%04lx 0x%04lx 0x%06lx", number_in_ids(ids, L"VEN_"),
                       number_in_ids(ids, L"DEV_"), pci_class);
        if (search->read(search->set, &device, BUS_NUMBER, NULL, &bus, sizeof bus, NULL) &&
            search->read(search->set, &device, SLOT_AND_FUNCTION, NULL, &place, sizeof place, NULL))
            gp_text_format(&search->lines, " %04lx:%02lx:%02lx.%lx", bus >> 8, bus & 0xff,
                           place >> 16, place & 0xffff);
    }
}

const char *gp_display_adapters(gp_context *context) {
    adapter_search search = {.lines = gp_text_new(context)};
    HMODULE library = LoadLibraryExW(L"setupapi.dll", NULL, LOAD_LIBRARY_SEARCH_SYSTEM32);
    if (!library)
        return NULL;
    setup_open *open_set = (setup_open *)gp_shared_object_function(library, "SetupDiGetClassDevsW");
    setup_close *close_set =
        (setup_close *)gp_shared_object_function(library, "SetupDiDestroyDeviceInfoList");
    search.enumerate =
        (setup_enumerate *)gp_shared_object_function(library, "SetupDiEnumDeviceInfo");
    search.read =
        (setup_read *)gp_shared_object_function(library, "SetupDiGetDeviceRegistryPropertyW");
    /* Of any class, since a GPU without its driver has none. */
    search.set = open_set(NULL, L"PCI", NULL, PRESENT_OF_ANY_CLASS);
    bool listed = gp_attempt(context, list_adapters, &search);
    close_set(search.set);
    if (!listed)
        gp_fail_again(context);
    return search.count ? search.lines.data : NULL;
}

#endif
