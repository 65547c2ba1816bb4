/* A mutex would stay locked for ever in a worker that is forked while another thread holds it. This
 * lock knows which process holds it, so the worker can take it over. */
#include "library/library.h"

#ifndef _WIN32

#include <pthread.h>
#include <time.h>
#include <unistd.h>

static pid_t lock_holder; /* 0 if it is free. */
static int holders_cancel_state;

static bool try_library_lock(void) {
    pid_t self = getpid(), holder = __atomic_load_n(&lock_holder, __ATOMIC_RELAXED);
    return holder != self && __atomic_compare_exchange_n(&lock_holder, &holder, self, false,
                                                         __ATOMIC_ACQUIRE, __ATOMIC_RELAXED);
}

void gp_library_lock(void) {
    int cancel_state = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    for (struct timespec nap = {0, 1000}; !try_library_lock();) {
        nanosleep(&nap, NULL);
        if (nap.tv_nsec < 1000000)
            nap.tv_nsec *= 2;
    }
    holders_cancel_state = cancel_state;
}

void gp_library_unlock(void) {
    int cancel_state = holders_cancel_state;
    __atomic_store_n(&lock_holder, 0, __ATOMIC_RELEASE);
    pthread_setcancelstate(cancel_state, &cancel_state);
}

bool gp_library_attempt(gp_context *context, gp_work *work, void *data) {
    int cancel_state = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    bool done = gp_attempt(context, work, data);
    pthread_setcancelstate(cancel_state, &cancel_state);
    return done;
}

#endif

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
