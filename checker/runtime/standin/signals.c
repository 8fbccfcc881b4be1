/* Tells the server where the program died, ran out of time, or touched a guarded page. A harmless
 * touch of a page that must stay guarded is let through for one instruction. */
#include "checker/runtime/standin/standin.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/time.h>
#include <ucontext.h>
#include <unistd.h>

enum { HANDLER_STACK_BYTES = 128 << 10, PAGES_PER_INSTRUCTION = 4, NEAR_STACK = 1 << 20 };

_Thread_local const char *volatile standin_copy_call;

static _Thread_local struct wire_guard lifted[PAGES_PER_INSTRUCTION];
static _Thread_local size_t lifted_count;

#ifdef __x86_64__

enum { TRAP_FLAG = 0x100, FAULT_WAS_WRITE = 2 };

static bool was_write(const ucontext_t *context, uintptr_t address)
{
    (void)address;
    return context->uc_mcontext.gregs[REG_ERR] & FAULT_WAS_WRITE;
}

static bool set_stepping(ucontext_t *context, bool on)
{
    greg_t *flags = &context->uc_mcontext.gregs[REG_EFL];
    *flags = on ? *flags | TRAP_FLAG : *flags & ~TRAP_FLAG;
    return true;
}

static uintptr_t stack_pointer(const ucontext_t *context)
{
    return (uintptr_t)context->uc_mcontext.gregs[REG_RSP];
}

#else

/* A first fault counts as a read, and opens the page for reading; a second one there is a write. */
static bool was_write(const ucontext_t *context, uintptr_t address)
{
    static _Thread_local uintptr_t previous;
    (void)context;
    bool again = address == previous;
    previous = again ? 0 : address;
    return again;
}

/* A program cannot single-step itself here, so the page stays open until more work is queued. */
static bool set_stepping(ucontext_t *context, bool on)
{
    (void)context;
    (void)on;
    return false;
}

static uintptr_t stack_pointer(const ucontext_t *context)
{
    return context->uc_mcontext.sp;
}

#endif

/* Only gcc 11 and later announce which accesses are volatile. */
static unsigned kind_of_access(uintptr_t address)
{
#if defined(__clang__) || __GNUC__ < 11
    (void)address;
    return WIRE_ATOMIC_ACCESS;
#else
    return (uintptr_t)standin_marked.address == address ? standin_marked.flag : 0;
#endif
}

static bool pass_guard(uintptr_t address, ucontext_t *context)
{
    struct wire_request request = standin_request(WIRE_TOUCH, "");
    struct wire_reply reply;
    request.touch.address = address;
    request.touch.size = 1;
    request.flags = (was_write(context, address) ? WIRE_WRITE : 0) | kind_of_access(address);
    standin_ask(&request, &reply);
    if (reply.value[0] == WIRE_ONE_STEP && lifted_count < PAGES_PER_INSTRUCTION &&
        set_stepping(context, true))
        lifted[lifted_count++] =
            (struct wire_guard){reply.value[1], (uint64_t)getpagesize(), reply.value[2]};
    return reply.value[0] != WIRE_NOT_GUARDED;
}

static void restore_guards(ucontext_t *context)
{
    while (lifted_count) {
        const struct wire_guard *guard = &lifted[--lifted_count];
        mprotect((void *)guard->address, guard->size, (int)guard->access);
    }
    set_stepping(context, false);
}

/* SIGPROF comes from our timer when the processor time is up, or is sent when the program sleeps.
 */
static enum wire_end end_by(const siginfo_t *details)
{
    if (details->si_signo != SIGPROF)
        return WIRE_SIGNAL;
    return details->si_code == SI_USER || details->si_code == SI_TKILL ? WIRE_ASLEEP
                                                                       : WIRE_OUT_OF_TIME;
}

static _Noreturn void die(const siginfo_t *details, const ucontext_t *context)
{
    uintptr_t address = (uintptr_t)details->si_addr;
    unsigned flags = errno == ENOMEM ? WIRE_NO_MEMORY : 0;
    const char *copy = standin_copy_call;
    struct wire_request request = standin_request(WIRE_EXIT_REPORT, copy ? copy : "");
    request.end.how = end_by(details);
    request.end.code = (uint64_t)details->si_signo;
    request.end.address = address;
    request.flags = flags | (copy ? WIRE_IN_COPY : 0);
    if (standin_freeing) {
        request.end.address = (uintptr_t)standin_freeing;
        request.flags |= WIRE_IN_FREE;
    }
    /* A frame with a large array moves the stack pointer far down before its first access. */
    uintptr_t top = stack_pointer(context);
    unsigned char resident;
    uintptr_t page = (top - 1) & ~((uintptr_t)getpagesize() - 1);
    if (mincore((void *)page, 1, &resident) != 0 || (address < top && top - address < NEAR_STACK))
        request.flags |= WIRE_STACK;
    standin_tell(&request);
    standin_leave();
}

static void on_signal(int number, siginfo_t *details, void *context)
{
    uintptr_t address = (uintptr_t)details->si_addr;
    if (number == SIGTRAP && lifted_count)
        restore_guards(context);
    else if (number != SIGSEGV || details->si_code != SEGV_ACCERR || !pass_guard(address, context))
        die(details, context);
}

static void on_leaving(int status, void *unused)
{
    (void)unused;
    if (status == 0)
        return;
    struct wire_request request = standin_request(WIRE_EXIT_REPORT, "");
    request.end.how = WIRE_EXIT;
    standin_tell(&request);
}

void standin_watch_signals(void)
{
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGTRAP, SIGPROF};
    static char handler_stack[HANDLER_STACK_BYTES];
    sigaltstack(&(stack_t){.ss_sp = handler_stack, .ss_size = sizeof handler_stack}, NULL);
    struct sigaction action = {.sa_sigaction = on_signal, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (size_t i = 0; i < sizeof fatal / sizeof *fatal; i++)
        sigaction(fatal[i], &action, NULL);
    struct itimerval allowance = {.it_value.tv_sec = (time_t)standin_shared->cpu_seconds};
    setitimer(ITIMER_PROF, &allowance, NULL);
    on_exit(on_leaving, NULL);
}
