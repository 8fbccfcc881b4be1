/* The loads and stores of host code. The learner's file is compiled as if for a sanitizer, so the
 * compiler puts a call to one of these functions before each access. The sanitizer's own library is
 * not linked. Until an unwritten byte reaches the host, each function returns at once.
 *
 * gcc makes ThreadSanitizer's calls (__tsan_), and clang makes AddressSanitizer's (__asan_). With
 * the other sanitizer, each compiler leaves out the calls for local variables, such as the `int` or
 * the array that a result is copied back to. */
#include "checker/runtime/standin/marks.h"
#include "checker/runtime/standin/standin.h"

/* For `*to = *from` of a struct, gcc announces the store and then the load, with no more code
 * between the two calls than this. clang calls memcpy. */
enum { STRUCT_COPY_CODE_BYTES = 48 };
enum { LARGEST_FRAME = 1 << 30 };

static _Thread_local struct {
    const void *address;
    size_t size;
    uintptr_t caller;
} latest_store;

__attribute__((noinline)) static void load(const void *address, size_t size, const void *caller)
{
    standin_touch_placeholder(address, size, false);
    standin_use_value(address, size);
    if (size == latest_store.size &&
        (uintptr_t)caller - latest_store.caller < STRUCT_COPY_CODE_BYTES)
        marks_copy(latest_store.address, address, size);
    latest_store.size = 0;
}

__attribute__((noinline)) static void store(const void *address, size_t size, const void *caller)
{
    standin_check_overrun(address);
    standin_touch_placeholder(address, size, true);
    marks_clear(address, size);
    latest_store.address = address;
    latest_store.size = size;
    latest_store.caller = (uintptr_t)caller;
}

/* The caller's caller is about to return, so its variables end, and their marks must not pass to
 * later ones. Unoptimised code keeps a frame pointer, and the frame below it starts with that. */
__attribute__((noinline)) static void forget_frame(void *const *below)
{
    uintptr_t size = (uintptr_t)*below - (uintptr_t)below;
    if (size < LARGEST_FRAME)
        standin_forget_downloads(below, size);
    for (uintptr_t at = 0; marks_in_use && size < LARGEST_FRAME && at < size + MARKS_LINE_BYTES;
         at += MARKS_LINE_BYTES) {
        if (*marks_may_be_near((uintptr_t)below + at)) {
            marks_clear(below, size);
            return;
        }
    }
}

static inline bool looks_new(const void *address, size_t size)
{
    typedef uint32_t any_word __attribute__((aligned(1), may_alias));
    if (size >= sizeof(uint32_t))
        return *(const any_word *)address == WIRE_NEW_WORD;
    return !standin_guarding &&
           *(const uint8_t *)address == (uint8_t)(WIRE_NEW_WORD >> (uintptr_t)address % 4 * 8);
}

static inline bool begins_new_word(const void *address)
{
    return (uintptr_t)address % sizeof(uint32_t) == 0 && !standin_guarding &&
           looks_new(address, sizeof(uint32_t));
}

/* A larger access is a struct's, which may bring marks to a place that has none yet. */
static inline bool may_matter(const void *address, size_t size)
{
    return *marks_may_be_near((uintptr_t)address) || (size > sizeof(uint64_t) && marks_in_use);
}

#define CALL(name, parameters, matters, action)                                                    \
    void name parameters                                                                           \
    {                                                                                              \
        if (matters)                                                                               \
            (action);                                                                              \
    }
#define ACCESS(name, action, size)                                                                 \
    CALL(name, (const void *address), may_matter(address, size),                                   \
         action(address, size, __builtin_return_address(0)))
/* See heap.c. This reads no byte that the load itself does not, since its page may be guarded. */
#define LOAD(name, size)                                                                           \
    void name(const void *address)                                                                 \
    {                                                                                              \
        if (looks_new(address, size))                                                              \
            standin_clear_new(address, size);                                                      \
        if (may_matter(address, size))                                                             \
            load(address, size, __builtin_return_address(0));                                      \
    }
#define STORE(name, size)                                                                          \
    void name(void *address)                                                                       \
    {                                                                                              \
        if ((size) == 1 && begins_new_word(address))                                               \
            standin_break_new(address);                                                            \
        if (may_matter(address, size))                                                             \
            store(address, size, __builtin_return_address(0));                                     \
    }
#define VOLATILE(name, action, size)                                                               \
    void name(const void *address)                                                                 \
    {                                                                                              \
        if (may_matter(address, size))                                                             \
            action(address, size, __builtin_return_address(0));                                    \
        standin_mark(address, WIRE_SIGNAL_ACCESS);                                                 \
    }
#define RANGE(name, action)                                                                        \
    CALL(name, (const void *address, size_t size),                                                 \
         marks_in_use || *marks_may_be_near((uintptr_t)address),                                   \
         action(address, size, __builtin_return_address(0)))
#define ACCESSES(size)                                                                             \
    LOAD(__tsan_read##size, size)                                                                  \
    STORE(__tsan_write##size, size)                                                                \
    VOLATILE(__tsan_volatile_read##size, load, size)                                               \
    VOLATILE(__tsan_volatile_write##size, store, size)                                             \
    LOAD(__asan_load##size##_noabort, size)                                                        \
    STORE(__asan_store##size##_noabort, size)

ACCESSES(1)
ACCESSES(2)
ACCESSES(4)
ACCESSES(8)
ACCESSES(16)
ACCESS(__tsan_vptr_update, store, sizeof(void *))
RANGE(__tsan_read_range, load)
RANGE(__tsan_write_range, store)
RANGE(__asan_loadN_noabort, load)
RANGE(__asan_storeN_noabort, store)
CALL(__tsan_func_exit, (void), marks_in_use || standin_has_downloads,
     forget_frame(__builtin_frame_address(0)))

void __tsan_func_entry(void)
{
    standin_begin_frame(__builtin_return_address(0));
}

void __cyg_profile_func_enter(void *function, void *caller)
{
    (void)function, (void)caller;
    standin_begin_frame(__builtin_return_address(0));
}

void __cyg_profile_func_exit(void *function, void *caller)
{
    (void)function, (void)caller;
    if (marks_in_use || standin_has_downloads)
        forget_frame(__builtin_frame_address(0));
}

/* The compilers also announce these events, which say nothing about unwritten bytes. */
#define IGNORED(name)                                                                              \
    void name(void)                                                                                \
    {                                                                                              \
    }

IGNORED(__tsan_init)
IGNORED(__asan_handle_no_return)
