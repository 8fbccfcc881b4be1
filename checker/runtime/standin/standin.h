/* The stand-in for libcudart, linked into the learner's program. It forwards calls and decides
 * nothing about the verdict. Compiled with the user's toolkit, so that struct layouts match. */
#ifndef CUTOR_RUNTIME_STANDIN_STANDIN_H
#define CUTOR_RUNTIME_STANDIN_STANDIN_H

#include "checker/runtime/standin/wire.h"

#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdio.h>

/* link.c */

extern struct wire_shared *standin_shared;
extern volatile bool standin_guarding;

/* The thread's latest volatile or atomic access, and the wire_flag that says which it was. */
extern _Thread_local volatile struct marked_access {
    const volatile void *address;
    unsigned flag;
} standin_marked;

static inline void standin_mark(const volatile void *address, unsigned flag)
{
    standin_marked.address = address;
    standin_marked.flag = flag;
}

/* Held by a thread from its first use of the window or of a table to its last. It nests. */
void standin_lock(void);
void standin_unlock(void);
/* A zeroed request that knows which calls led here. */
struct wire_request standin_request(enum wire_operation operation, const char *call);
/* Waits for the reply, which may be NULL, and records a failure for cudaGetLastError. */
cudaError_t standin_ask(const struct wire_request *request, struct wire_reply *reply);
/* The same, with a name in the window. */
cudaError_t standin_ask_about(const struct wire_request *request, const char *name,
                              struct wire_reply *reply);
void standin_tell(const struct wire_request *request);
cudaError_t standin_refuse(const char *call, enum wire_reason reason, uint64_t value);
/* Both give cudaSuccess when all is well. */
cudaError_t standin_need(const char *call, const void *pointer);
cudaError_t standin_check(const char *call, bool valid, int64_t value);
/* A failure that is an answer, and no mistake. */
cudaError_t standin_fail(cudaError_t error);
/* The address in the program's file, or 0 for one outside the program. */
uint64_t standin_in_program(uintptr_t address);
_Noreturn void standin_unsupported(const char *call);
/* Whether the judge wants to know who prints what; see printers.c. */
bool standin_marks_printers(void);
/* Ends the program, keeping what it has printed. */
_Noreturn void standin_leave(void);
/* Room for one more element in an array that only ever grew this way. */
void *standin_grow(void *items, size_t count, size_t size);

/* signals.c */

/* Set while a copy touches the program's memory. */
extern _Thread_local const char *volatile standin_copy_call;

void standin_watch_signals(void);

/* heap.c */

/* The argument of free, while that runs. */
extern _Thread_local const void *volatile standin_freeing;

/* False unless the pointer is known to be in a live block from malloc. */
bool standin_find_block(const void *pointer, size_t *offset, size_t *size);
/* Host code is about to load `size` bytes from what may be new memory. */
void standin_clear_new(const void *address, size_t size);
/* Host code is about to store the first byte of what may be a new word. */
void standin_break_new(void *address);

/* overruns.c */

void standin_watch_block(void *block, size_t size);
void standin_unwatch_block(void *block);
/* Host code is about to store here. */
void standin_check_overrun(const void *address);

/* frames.c */

/* `code` is the return address of the first call in a function of the program's. */
void standin_begin_frame(const void *code);

/* downloads.c */

extern bool standin_has_downloads;

void standin_note_download(const void *target, struct wire_download download);
/* These bytes are about to belong to something else. */
void standin_forget_downloads(const void *address, size_t size);
/* Host code loads a number that nothing has written. */
void standin_use_new(const void *address);

/* captured.c */

/* A request that was captured, with the parameters of its launch or its host function. */
struct step {
    struct wire_request request;
    void *data;
    size_t size;
};

struct steps {
    struct step *items;
    size_t count;
};

struct host_function {
    cudaHostFn_t function;
    void *data;
};

/* As standin_ask, for work in a stream. If that is being captured, keeps the request and `data`. */
cudaError_t standin_submit(const struct wire_request *request, const void *data, size_t size,
                           struct wire_reply *reply);
/* The caller owns them. */
struct steps standin_take_steps(uint64_t capture);
void standin_add_step(struct steps *steps, const struct wire_request *request, const void *data,
                      size_t size);
void standin_free_steps(struct steps *steps);

/* uses.c: each reports the unwritten bytes that count as used. */

/* One value that is loaded. */
void standin_use_value(const void *address, size_t size);
/* Bytes of which each one counts. */
void standin_use_text(const char *text, size_t size);
/* Bytes that may be structs, whose padding does not count. */
void standin_use_records(const void *address, size_t size);

/* libc_memory.c */

/* memcmp that is no use of the bytes. */
int standin_plain_compare(const void *left, const void *right, size_t size);

/* printers.c: these stand around each call that prints. */

void standin_begin_print(const FILE *stream);
void standin_end_print(const FILE *stream);

/* kernels.c */

void standin_add_kernel(uint32_t module, const void *function, const char *name);
/* `request` comes from standin_request, and gets the rest of the launch here. */
cudaError_t standin_launch(struct wire_request *request, const void *function, dim3 grid,
                           dim3 block, void **arguments, size_t shared_bytes, cudaStream_t stream);

/* Sends a whole request, with parameters that are already laid out. */
cudaError_t standin_send_launch(const struct wire_request *request, const void *parameters,
                                size_t size);

/* symbols.c */

void standin_add_symbol(uint32_t module, const void *placeholder, const char *name);
void *standin_add_managed_symbol(uint32_t module, const char *name, size_t size);
bool standin_is_symbol(const void *placeholder);

/* placeholders.c */

void standin_watch_placeholder(uint32_t module, const void *start, size_t size, const char *name);
/* For any load or store of host code. */
void standin_touch_placeholder(const void *address, size_t size, bool is_store);
/* Before a launch. */
void standin_compare_placeholders(void);

/* memory.c */

cudaError_t standin_allocate_mapped(const char *call, void **pointer, size_t size,
                                    enum wire_memory kind, bool has_first_value);
void *standin_map(void *address, size_t size, uint64_t offset);

/* registered.c */

/* Registered memory is copied to the simulator before a launch, and back after it. */
void standin_mirror_registered(bool back);
void standin_forget_registered(void);

/* copies.c */

cudaError_t standin_copy(const char *call, void *to, const void *from, size_t size,
                         enum cudaMemcpyKind kind, cudaStream_t stream, unsigned flags);
cudaError_t standin_copy_rows(const char *call, void *to, size_t to_pitch, const void *from,
                              size_t from_pitch, size_t width, size_t height,
                              enum cudaMemcpyKind kind, cudaStream_t stream, unsigned flags);
/* Each sends a whole request, and does the host's part of it. */
cudaError_t standin_send_copy(const struct wire_request *request);
cudaError_t standin_send_fill(const struct wire_request *request);

/* blas.c */

cudaError_t standin_send_blas(const struct wire_request *request, struct wire_reply *reply);

/* streams.c */

uint64_t standin_stream(cudaStream_t stream);
cudaError_t standin_send_host_function(const struct wire_request *request,
                                       const struct host_function *call);
void standin_forget_streams(void);

#endif
