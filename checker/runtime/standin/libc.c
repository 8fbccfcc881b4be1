/* The few C library functions that need our help. Each is weak, so a program's own wins. */
#undef _FORTIFY_SOURCE
#include "checker/runtime/standin/marks.h"
#include "checker/runtime/standin/standin.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

/* Programs written for Windows end with system("pause"). */
__attribute__((weak)) int system(const char *command)
{
    if (command && (strcasecmp(command, "pause") == 0 || strcasecmp(command, "cls") == 0))
        return 0;
    int (*real)(const char *) = (int (*)(const char *))dlsym(RTLD_NEXT, "system");
    return real(command);
}

/* The kernel answers a guarded page or a device address with EFAULT, not with a signal. */
static void announce(uintptr_t address, size_t size, bool write)
{
    if (!standin_shared || size == 0)
        return;
    /* Such an address is never mapped, so this faults and is reported like any other use. */
    if (address >= standin_shared->card.device_start && address < standin_shared->card.device_end)
        *(volatile char *)address = 0;
    if (!write)
        standin_use_records((const void *)address, size);
    if (!standin_guarding)
        return;
    struct wire_request request = standin_request(WIRE_TOUCH, "");
    request.touch.address = address;
    request.touch.size = size;
    request.flags = WIRE_WHOLE | (write ? WIRE_WRITE : 0);
    standin_ask(&request, NULL);
}

/* A call has filled the first `count` bytes, or failed. */
static ssize_t filled(void *buffer, ssize_t count)
{
    marks_clear(buffer, count > 0 ? (size_t)count : 0);
    return count;
}

__attribute__((weak)) ssize_t read(int descriptor, void *buffer, size_t size)
{
    announce((uintptr_t)buffer, size, true);
    return filled(buffer, syscall(SYS_read, descriptor, buffer, size));
}

__attribute__((weak)) ssize_t write(int descriptor, const void *buffer, size_t size)
{
    announce((uintptr_t)buffer, size, false);
    return syscall(SYS_write, descriptor, buffer, size);
}

__attribute__((weak)) ssize_t pread(int descriptor, void *buffer, size_t size, off_t offset)
{
    announce((uintptr_t)buffer, size, true);
    return filled(buffer, syscall(SYS_pread64, descriptor, buffer, size, offset));
}

__attribute__((weak)) ssize_t pwrite(int descriptor, const void *buffer, size_t size, off_t offset)
{
    announce((uintptr_t)buffer, size, false);
    return syscall(SYS_pwrite64, descriptor, buffer, size, offset);
}

static ssize_t move_parts(long call, int descriptor, const struct iovec *parts, int count)
{
    for (int i = 0; i < count; i++)
        announce((uintptr_t)parts[i].iov_base, parts[i].iov_len, call == SYS_readv);
    return syscall(call, descriptor, parts, count);
}

__attribute__((weak)) ssize_t readv(int descriptor, const struct iovec *parts, int count)
{
    return move_parts(SYS_readv, descriptor, parts, count);
}

/* std::ofstream writes large blocks this way. */
__attribute__((weak)) ssize_t writev(int descriptor, const struct iovec *parts, int count)
{
    return move_parts(SYS_writev, descriptor, parts, count);
}

__attribute__((weak)) size_t fread(void *buffer, size_t size, size_t count, FILE *stream)
{
    announce((uintptr_t)buffer, size * count, true);
    flockfile(stream);
    size_t done = fread_unlocked(buffer, size, count, stream);
    funlockfile(stream);
    marks_clear(buffer, size * done);
    return done;
}

__attribute__((weak)) size_t fwrite(const void *buffer, size_t size, size_t count, FILE *stream)
{
    announce((uintptr_t)buffer, size * count, false);
    standin_begin_print(stream);
    flockfile(stream);
    size_t done = fwrite_unlocked(buffer, size, count, stream);
    funlockfile(stream);
    standin_end_print(stream);
    return done;
}
