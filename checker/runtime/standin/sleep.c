/* The judge stops a program that has slept too long. When one call asks for more than that, there
 * is no need to wait and see. Each function is weak, so a program's own wins. */
#include "checker/runtime/standin/standin.h"

#include <errno.h>
#include <signal.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

__attribute__((weak)) int nanosleep(const struct timespec *duration, struct timespec *left)
{
    uint64_t most = standin_shared ? standin_shared->asleep_seconds : 0;
    /* Other threads, such as a watchdog, may sleep for longer than the program runs. */
    if (most && duration->tv_sec > (time_t)most && syscall(SYS_gettid) == getpid())
        raise(SIGPROF);
    int error = clock_nanosleep(CLOCK_MONOTONIC, 0, duration, left);
    if (error)
        errno = error;
    return error ? -1 : 0;
}

__attribute__((weak)) unsigned sleep(unsigned seconds)
{
    struct timespec left = {.tv_sec = seconds};
    return nanosleep(&left, &left) == 0 ? 0 : (unsigned)left.tv_sec;
}

__attribute__((weak)) int usleep(useconds_t microseconds)
{
    return nanosleep(&(struct timespec){microseconds / 1000000, microseconds % 1000000 * 1000L},
                     NULL);
}
