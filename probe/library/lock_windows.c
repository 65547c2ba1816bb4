#include "library/library.h"

#ifdef _WIN32

#include "os/convert_windows.h"

static SRWLOCK library_lock = SRWLOCK_INIT;

void gp_library_lock(void) {
    AcquireSRWLockExclusive(&library_lock);
}

void gp_library_unlock(void) {
    ReleaseSRWLockExclusive(&library_lock);
}

bool gp_library_attempt(gp_context *context, gp_work *work, void *data) {
    return gp_attempt(context, work, data);
}

#endif
