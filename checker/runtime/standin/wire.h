/* What the stand-in and its server say to each other. A request and its reply have fixed sizes and
 * cross a socket; bulk data crosses a window of memory that both have mapped. */
#ifndef CUTOR_RUNTIME_STANDIN_WIRE_H
#define CUTOR_RUNTIME_STANDIN_WIRE_H

#include "checker/runtime/standin/wire_blas.h"
#include "checker/runtime/standin/wire_texture.h"

#include <stdint.h>

enum {
    WIRE_SOCKET = 3,
    WIRE_MEMORY = 4, /* a file that holds struct wire_shared, then pinned and managed memory */
    WIRE_FRAMES = 56,
    WIRE_CALL_BYTES = 64,
    WIRE_WINDOW_BYTES = 256 << 10,
    WIRE_TEXT_BYTES = 64 << 10,
    WIRE_GUARDS = 8,
    WIRE_HEAP_START = 1 << 20,
};

/* An unwritten byte holds the poison and has a mark of 16 bits; see marks.c. In the file, the pages
 * of each pinned or managed allocation are followed by their marks. */
enum { WIRE_POISON = 0xCD, WIRE_MARK_COMPUTED = 0x8000 };

/* New memory from malloc holds this word, and so do new local variables; see heap.c and frames.c.
 * As a float it is almost 0, and as text it is empty. As an int it is far from any count or index.
 */
#define WIRE_NEW_WORD 0x804DCD00U

/* Of new pinned or managed memory; see new_memory.c. */
enum { WIRE_WATCHED_BYTES = 4096 };

/* With this variable in its environment, a program marks what it prints:
 *
 *     marked = (WIRE_PRINT_BEGIN file? WIRE_PRINT_TEXT | WIRE_PRINT_KERNEL) text WIRE_PRINT_END
 *
 * Without a file, it is the one that was named last. */
#define WIRE_MARK_PRINTERS "CUTOR_MARK_PRINTERS"
#define WIRE_UNKNOWN_PRINTER "?"
enum { WIRE_PRINT_KERNEL = 0x1C, WIRE_PRINT_END, WIRE_PRINT_BEGIN, WIRE_PRINT_TEXT };

/* Each names the member of the request that it uses, and what the reply's values are. */
enum wire_operation {
    WIRE_NOTICES,         /* nothing: fetches text and guards that did not fit the last reply */
    WIRE_REFUSE,          /* refusal */
    WIRE_ALLOCATE,        /* memory; the address, or for host memory its offset in the file */
    WIRE_FREE,            /* memory; the address and size of a range to unmap, if any */
    WIRE_POINTER,         /* memory; its wire_memory */
    WIRE_EXPECT,          /* memory: fails unless the range is of that kind */
    WIRE_MEMORY_INFO,     /* nothing; the free bytes */
    WIRE_SYMBOL,          /* memory, with the name in the window; address and size */
    WIRE_PLACEHOLDER,     /* placeholder, with the name in the window */
    WIRE_COPY,            /* copy; a wire_route, then the line and the room of a download */
    WIRE_TRANSFER,        /* memory: the next `size` bytes of that copy, in the window */
    WIRE_FILL,            /* copy, with the value in `from` */
    WIRE_KERNEL,          /* a name in the window; index and count of wire_parameters, put there */
    WIRE_KERNEL_INFO,     /* launch; static shared, local, most threads, most dynamic shared */
    WIRE_ALLOW_SHARED,    /* launch */
    WIRE_OCCUPANCY,       /* launch; blocks per multiprocessor */
    WIRE_LAUNCH,          /* launch, with the parameters in the window */
    WIRE_TEXTURE_CREATE,  /* texture; the handle */
    WIRE_TEXTURE_DESTROY, /* memory */
    WIRE_TEXTURE_REFUSE,  /* texture_refusal */
    WIRE_BLAS,            /* blas; a result for the host */
    WIRE_BLAS_REFUSE,     /* blas_refusal; the status */
    WIRE_STREAM_CREATE,   /* order; the handle */
    WIRE_STREAM_DESTROY,  /* order */
    WIRE_STREAM_INFO,     /* order; its flags and priority */
    WIRE_STREAM_WAIT,     /* order */
    WIRE_STREAM_SYNC,     /* order */
    WIRE_EVENT_CREATE,    /* order; the handle */
    WIRE_EVENT_DESTROY,   /* order */
    WIRE_EVENT_RECORD,    /* order */
    WIRE_EVENT_SYNC,      /* order */
    WIRE_EVENT_ELAPSED,   /* order; nanoseconds */
    WIRE_DEVICE_SYNC,     /* nothing */
    WIRE_RESET,           /* nothing */
    WIRE_TOUCH,           /* touch; a wire_passage, then a page and the access to restore */
    WIRE_USE_UNWRITTEN,   /* unwritten */
    WIRE_PRINTER,         /* nothing; the name of the calling source file, in the window */
    WIRE_UNSUPPORTED,     /* nothing: `call` is the function */
    WIRE_EXIT_REPORT,     /* end; has no reply */
    WIRE_HOST_FUNCTION,   /* order: the function may run when this is answered */
    WIRE_SET_LIMIT,       /* limit */
    WIRE_CAPTURE_BEGIN,   /* order, with a wire_capture_mode as its flags */
    WIRE_CAPTURE_END,     /* order; the capture that ended, if one did */
    WIRE_CAPTURE_INFO,    /* order; a cudaStreamCaptureStatus, and the capture */
    WIRE_GRAPH_LAUNCH,    /* order: only asks whether the stream can take a graph */
    WIRE_USE_UNCOPIED,    /* uncopied */
    WIRE_HOST_OVERRUN,    /* memory: the size of the block from malloc */
    WIRE_OPERATION_COUNT,
};

/* Mistakes that the stand-in sees by itself. The server picks the error and the words. */
enum wire_reason {
    WIRE_NULL_ARGUMENT,
    WIRE_BAD_VALUE,
    WIRE_BAD_DEVICE,
    WIRE_BAD_SYMBOL,
    WIRE_BAD_KERNEL,
    WIRE_SYMBOL_DIRECTION,
    WIRE_SYMBOL_OFFSET,
    WIRE_BAD_GRAPH,
    WIRE_REASON_COUNT,
};

enum wire_memory { WIRE_PAGEABLE, WIRE_DEVICE, WIRE_PINNED, WIRE_MANAGED, WIRE_REGISTERED };
/* cudaMemcpyKind. */
enum wire_direction {
    WIRE_HOST_HOST,
    WIRE_HOST_DEVICE,
    WIRE_DEVICE_HOST,
    WIRE_DEVICE_DEVICE,
    WIRE_ANY
};
/* What is left for the stand-in to do about a copy. */
enum wire_route { WIRE_COPIED, WIRE_UPLOAD, WIRE_DOWNLOAD, WIRE_WITHIN_HOST };
enum wire_passage { WIRE_NOT_GUARDED, WIRE_OPENED, WIRE_ONE_STEP };
enum wire_limit { WIRE_STACK_LIMIT = 0, WIRE_HEAP_LIMIT = 2 }; /* cudaLimit */
enum wire_end { WIRE_EXIT, WIRE_SIGNAL, WIRE_OUT_OF_TIME, WIRE_ASLEEP };
enum wire_capture_mode { WIRE_GLOBAL, WIRE_THREAD_LOCAL, WIRE_RELAXED }; /* as CUDA numbers them */

enum wire_flag {
    WIRE_ASYNC = 1 << 0,        /* the form of a call that does not wait; of a wait, its query */
    WIRE_NAMES_SYMBOL = 1 << 1, /* a pointer is the host's placeholder for a __device__ variable */
    WIRE_WRITE = 1 << 2,        /* a touch */
    WIRE_WHOLE = 1 << 3,        /* a touch by a system call, which cannot be single-stepped */
    WIRE_COOPERATIVE = 1 << 4,
    WIRE_IN_COPY = 1 << 5,   /* a signal came while a copy read or wrote the program's memory */
    WIRE_NO_MEMORY = 1 << 6, /* a signal came after an allocation had failed */
    WIRE_STACK = 1 << 7,     /* a signal came at the end of the stack */
    WIRE_IN_FREE = 1 << 8,   /* a signal came inside free, and the address is its argument */
    WIRE_EXTERNAL = 1 << 9,  /* a graph records or waits for the event itself, at each launch */
    WIRE_CALLBACK = 1 << 10, /* a host function of the older kind, which a graph cannot hold */
    WIRE_SIGNAL_ACCESS = 1 << 14, /* a touch by a volatile or atomic load or store */
    WIRE_ATOMIC_ACCESS = 1 << 15, /* a touch that is an atomic update, or may be one */
    WIRE_PATIENT = 1 << 16, /* another thread may still release a kernel that this call waits for */
};

enum wire_storage { WIRE_UNKNOWN_STORAGE, WIRE_ON_HEAP, WIRE_ON_STACK, WIRE_STATIC };

/* What the stand-in knows of the host's own memory at one end of a copy. */
struct wire_room {
    uint32_t storage;
    uint32_t code;   /* on the stack: a code address in the function that owns the frame */
    uint64_t bytes;  /* up to the end of the block from malloc, or of the frame */
    uint64_t offset; /* into that block; or the address in the program's file, if static */
};

struct wire_request {
    uint32_t operation, flags;
    union {
        struct {
            uint64_t reason, value;
        } refusal;
        struct {
            uint64_t offset, size, bits, is_store;
        } placeholder;
        struct {
            uint64_t address, size, kind, stream;
            uint64_t row_bytes, pitch; /* of a pitched allocation; else 0 */
        } memory;
        struct {
            uint64_t to, to_pitch, from, from_pitch, width, height, direction, stream;
            struct wire_room to_room, from_room;
        } copy;
        struct {
            uint64_t kernel, shared_bytes, stream;
            uint32_t grid[3], block[3];
        } launch;
        struct wire_blas blas;
        struct wire_blas_refusal blas_refusal;
        struct wire_texture texture;
        struct wire_texture_refusal texture_refusal;
        struct {
            uint64_t stream, event, later_event;
            uint32_t flags;
            int32_t priority;
        } order;
        struct {
            uint64_t address, size;
        } touch;
        struct {
            uint16_t mark;
        } unwritten;
        struct wire_download {
            uint64_t line, size, room; /* it filled `size` of the `room` bytes at its target */
        } uncopied;
        struct {
            uint64_t which, value;
        } limit;
        struct {
            uint64_t how, code, address;
        } end;
    };
    uint32_t module;       /* of the kernel or the symbol: modules count from 0 as they register */
    uint16_t thread;       /* a number for the host thread that calls */
    uint16_t capture_mode; /* of that thread */
    char call[WIRE_CALL_BYTES];
    uint32_t
        frames[WIRE_FRAMES]; /* code addresses in the program's file, innermost first; 0 ends */
};

/* New protection for pinned or managed pages. */
struct wire_guard {
    uint64_t address, size, access; /* as mprotect's */
};

struct wire_reply {
    uint32_t error;      /* a cudaError_t */
    uint32_t text_bytes; /* of kernel printf, in wire_shared */
    uint32_t capture;    /* not 0: nothing was done, and the request belongs in this graph */
    uint16_t guard_count;
    uint16_t guarding; /* some page may be protected */
    uint16_t more;     /* ask for WIRE_NOTICES */
    uint16_t again;    /* nothing was done: let other threads run, and repeat the request */
    uint16_t stop;     /* the run is over */
    uint64_t value[4];
    struct wire_guard guards[WIRE_GUARDS];
};

struct wire_parameter {
    uint32_t offset, size;
};

struct wire_card {
    uint64_t memory_bytes, device_start, device_end;
    int32_t multiprocessors, blocks_per_multiprocessor, threads_per_multiprocessor;
    int32_t threads_per_block, shared_per_block, shared_per_block_opt_in, constant_bytes;
    int32_t shared_per_multiprocessor;
};

/* A local variable of the host function whose code is from `start` to `end`; see frames.c. */
struct wire_local {
    uint32_t start, end;
    uint32_t depth, size; /* it begins `depth` bytes below the end of the frame */
};

enum { WIRE_LOCALS = 4096 };

struct wire_shared {
    struct wire_card card;
    uint64_t cpu_seconds, asleep_seconds; /* 0: no limit */
    uint16_t is_sized_by_card; /* the program has asked how many blocks fit on the card */
    uint16_t marks_in_use;     /* an unwritten byte has reached the host */
    _Alignas(4096) unsigned char window[WIRE_WINDOW_BYTES];
    uint16_t window_marks[WIRE_WINDOW_BYTES]; /* of a transfer, once marks are in use */
    char text[WIRE_TEXT_BYTES];
    uint32_t local_count;
    struct wire_local locals[WIRE_LOCALS]; /* those of one function follow each other */
};

_Static_assert(sizeof(struct wire_shared) <= WIRE_HEAP_START, "the heap follows the shared part");

#endif
