/* A kernel, decoded: one flat list of operations with its calls inlined. Blocks are laid out so
 * that running the lanes with the lowest position first makes a warp reconverge. */
#ifndef CUTOR_MACHINE_PROGRAM_H
#define CUTOR_MACHINE_PROGRAM_H

#include "checker/alu/alu.h"
#include "checker/source/location.h"

#include <stddef.h>

enum op_kind {
    OP_COMPUTE,   /* `target`: the subscript + 1 that an addition applies, or 0 */
    OP_SPECIAL,   /* `mode`: a special register that changes as the thread runs */
    OP_UNDEFINED, /* stands for the first value of a variable that was given none */
    OP_LOAD,      /* sources: address; `target`: its guard + 1, or 0 */
    OP_STORE,     /* sources: address, values */
    OP_ATOMIC,    /* sources: address, b, c; `target`: its first link + 1, or 0 */
    OP_FENCE,
    OP_COLLECTIVE, /* sources: member mask, a, b, c; results: value, predicate */
    OP_BARRIER,    /* sources: number, thread count or 0, predicate */
    OP_MATRIX,     /* a step of a tensor-core instruction, for all 32 lanes */
    OP_TEXTURE,    /* sources: a handle, three coordinates; `mode`: a union texture_mode */
    OP_SERVICE,
    OP_LEAVE, /* the source says `return` here */
    OP_MARK,  /* does nothing, but the debugger sees it; `target`: a mark */
    OP_PROBE, /* does nothing, but the checks see it */
    OP_CALL,  /* `target`: a routine */
    /* The rest end a basic block. */
    OP_JUMP,
    OP_BRANCH, /* to `target` where the source holds, else to `otherwise` */
    OP_RETURN, /* `target`: the routine that it ends */
    OP_EXIT,
    OP_TRAP,
    OP_UNSUPPORTED,
};

/* What the passes and checks need to know of a computation. */
enum compute_role {
    ROLE_GENERAL,
    ROLE_MOVE,
    ROLE_PACK,
    ROLE_UNPACK,
    ROLE_SELECT,
    ROLE_AND,
    ROLE_OR,
    ROLE_NOT_PREDICATE,
    ROLE_ADD_64,
    ROLE_SHIFT_64,
    ROLE_MULTIPLY_64,
    ROLE_WIDEN_SIGNED,
    ROLE_WIDEN_UNSIGNED,
    /* Floats without a rounding mode, which the GPU's compiler may fuse. */
    ROLE_LOOSE_MULTIPLY,
    ROLE_LOOSE_ADD,
    ROLE_LOOSE_SUBTRACT,
};

/* A computation that the interpreter does itself. "Below" and "above" compare without a sign. */
enum shortcut {
    SHORTCUT_NONE,
    SHORTCUT_LOAD, /* of one word or double word, with no memory order */
    SHORTCUT_MOVE,
    SHORTCUT_MOVE_PREDICATE,
    SHORTCUT_ADD,
    SHORTCUT_SUBTRACT,
    SHORTCUT_MULTIPLY,
    SHORTCUT_AND,
    SHORTCUT_SHIFT_LEFT,
    SHORTCUT_SHIFT_RIGHT,
    SHORTCUT_ADD_FLOATS,
    SHORTCUT_SUBTRACT_FLOATS,
    SHORTCUT_MULTIPLY_FLOATS,
    SHORTCUT_FUSE_FLOATS,
    SHORTCUT_EQUAL,
    SHORTCUT_UNEQUAL,
    SHORTCUT_LESS,
    SHORTCUT_NOT_LESS,
    SHORTCUT_GREATER,
    SHORTCUT_NOT_GREATER,
    SHORTCUT_BELOW,
    SHORTCUT_NOT_BELOW,
    SHORTCUT_ABOVE,
    SHORTCUT_NOT_ABOVE,
};

enum atomic_variant { ATOMIC_UPDATE, ATOMIC_EXCHANGE, ATOMIC_CAS };

enum collective_variant {
    COLLECTIVE_SYNC,
    COLLECTIVE_SHUFFLE_UP,
    COLLECTIVE_SHUFFLE_DOWN,
    COLLECTIVE_SHUFFLE_XOR,
    COLLECTIVE_SHUFFLE_INDEX,
    COLLECTIVE_ALL,
    COLLECTIVE_ANY,
    COLLECTIVE_UNIFORM,
    COLLECTIVE_BALLOT,
    COLLECTIVE_MATCH_ANY,
    COLLECTIVE_MATCH_ALL,
    COLLECTIVE_REDUCE,
};

/* The `mode` of a COLLECTIVE_SYNC at which all 32 lanes must come to the very same operation. */
enum { SYNC_OF_WHOLE_WARP = 1 };

/* An address must be a multiple of `width`. */
enum matrix_variant {
    MATRIX_MULTIPLY,   /* sources: two each of A, B and C; `mode`: a union matrix_mode */
    MATRIX_TRANSPOSE,  /* source: a block of 16-bit elements */
    MATRIX_CHECK_TILE, /* sources: address, stride; `mode`: an element's bits; result: the pitch */
    MATRIX_FIND_ROWS,  /* each lane's word in the rows that the eight lanes from `mode` point to */
};

/* Each says what the results are. */
enum texture_variant {
    TEXTURE_FORMAT,  /* a union texel_format */
    TEXTURE_NEAREST, /* the address of one texel */
    TEXTURE_CORNERS, /* the addresses of the four that a filter blends in one slice */
    TEXTURE_WEIGHTS, /* their weights */
    TEXTURE_SURFACE, /* the address of `width` bytes, or 0 when they are outside and left alone */
};

/* A line begins; a variable has the value of the source; it lives at the source plus `offset`. */
enum mark_variant { MARK_LINE, MARK_VALUE, MARK_ADDRESS };
enum probe_variant {
    PROBE_LOCALS,        /* a call begins; source: the address of its local variables */
    PROBE_SUBSCRIPT,     /* `target`: a subscript + 1; source: the index, or in 64 bits its bytes */
    PROBE_DIVISION,      /* sources: the divisor, the result; `width` is that of both */
    PROBE_COPIES_COMMIT, /* the thread's asynchronous copies since the last commit form a group */
    PROBE_COPIES_WAIT,   /* it waits until at most `mode` groups are unfinished */
    PROBE_COPIES_ARRIVE, /* it ties all its copies to the arrival at an mbarrier that follows */
};
enum barrier_variant { BARRIER_SYNC, BARRIER_ARRIVE, BARRIER_COUNT, BARRIER_AND, BARRIER_OR };
enum service_variant { SERVICE_PRINTF, SERVICE_ASSERT, SERVICE_MALLOC, SERVICE_FREE };

enum op_flag {
    OP_MERGES = 1 << 0,  /* other lanes may hold live values in the result's register */
    OP_ALIASED = 1 << 1, /* the result is also a source */
    OP_SIGNED = 1 << 2,
    OP_FLOAT = 1 << 3,
    OP_VOLATILE = 1 << 4,
    OP_STRONG = 1 << 5, /* atomic, or a load or store with a memory order */
    OP_ACQUIRES = 1 << 6,
    OP_RELEASES = 1 << 7,
    OP_BLOCK_SCOPE = 1 << 8,
    /* What the program does with a loaded value; see intent.c. */
    OP_MATTERS = 1 << 9,           /* it reaches memory, a branch or a call */
    OP_POLLS = 1 << 10,            /* a loop reads it again until it changes */
    OP_SYSTEM_SCOPE = 1 << 11,     /* atomic for the host too */
    OP_UPDATES = 1 << 12,          /* a new value that is made from it is written back */
    OP_COMPLETES_UPDATE = 1 << 14, /* the store that goes with an OP_UPDATES load */
    OP_FIXED_ADDRESS = 1 << 15,
    OP_ADDS_WORD = 1 << 16,  /* an atomic addition of 32-bit integers */
    OP_COUNTS_ONE = 1 << 17, /* one that adds 1, and whose result is dropped */
    OP_FOR_PRINTING =
        1 << 18, /* a load whose value is only printed, or a store of printf's argument */
    OP_STORES_CONSTANT = 1 << 19,
    OP_WRITES_FLAG = 1 << 20,   /* a store to what the kernel waits on */
    OP_KEEPS_BITS = 1 << 21,    /* a load that only keeps the neighbours of a bit-field */
    OP_PASSES_VECTOR = 1 << 22, /* moves an argument or a result of a vector type */
    OP_ACCUMULATES = 1 << 23,   /* an atomic that gives another value when it is repeated */
    OP_COPIES_VECTOR = 1 << 30, /* the first of the four accesses that copy a float2 or the like */
    OP_DROPS_UPDATE = 1 << 13,  /* a CAS that changes what an atomic read, and is never retried */
    OP_READS_NUMBER = 1 << 27,  /* a load whose bytes are all used, as one number */
    OP_ASYNCHRONOUS = 1 << 28,  /* the store of a `cp.async` */
    OP_CLAIMS = 1 << 29,        /* the test or the store of `if (!seen[v]) seen[v] = 1` */
    OP_RELAXES = 1 << 25,       /* the read or the atomic of `atomicMin(&d[v], d[u] + w)` */
    OP_GLOBAL_ONLY = 1 << 24,   /* an access such as __ldg, which cannot reach other spaces */
};

enum { OP_MAX_RESULTS = 4, OP_MAX_INDEXES = 2, OP_MAX_SOURCES = 7, REGISTER_BYTES = 128 };

/* A 32-bit source that is scaled and added to the address. These sources come last. */
struct op_index {
    uint32_t scale;
    bool is_signed;
    uint16_t subscript; /* the one that it is + 1, or 0 */
};

/* The few kinds of PTX instruction whose cost on a card their operations do not show. */
enum source_kind { FROM_OTHER, FROM_TILE_INSTRUCTION, FROM_READ_ONLY_LOAD };

struct op {
    uint8_t kind, variant;
    uint8_t result_count, source_count;
    uint8_t shape;           /* of the results, or of the values stored */
    uint8_t width, elements; /* an access moves `elements` values of `width` bytes */
    uint8_t index_count;
    uint8_t shortcut;
    bool drops_result; /* of an atomic: nothing reads it */
    uint8_t source_kind;
    uint32_t flags, mode;
    /* Values while decoding, then byte offsets into a warp's registers. 0 is the constant 0. */
    uint32_t results[OP_MAX_RESULTS], sources[OP_MAX_SOURCES];
    uint32_t target, otherwise;
    uint32_t site;
    uint32_t number;   /* of an access, among the accesses of its program */
    uint32_t choosers; /* a bit for the slot of each observer that chose this access */
    int64_t offset;    /* added to the address; for OP_UNDEFINED, the register in the PTX */
    struct op_index indexes[OP_MAX_INDEXES];
    union {
        struct {
            alu_handler *handler;
            const char *spelling; /* of the computation, for printing */
        };
        alu_atomic *combine[2]; /* in global memory, in shared memory */
        const char *name;       /* of what is unsupported, or the key of a trap's message */
    };
};

static inline bool op_is_access(const struct op *op)
{
    return op->kind >= OP_LOAD && op->kind <= OP_ATOMIC;
}

/* Where an operation stands in the source. `file` and `line` are the user's line to blame. */
struct site {
    const char *file; /* NULL: the file under test */
    uint32_t line;    /* 0: no code of the user's leads here */
    /* The instruction's own place, or NULL. Its chain ends in the function of `inlining`. */
    const struct location *location;
    uint32_t inlining;
    uint32_t maths_call; /* the inlining of the sinf or powf that it is part of, or 0 */
    /* For the debugger: the array or pointer that an access goes through, or NULL. */
    const struct variable *base;
    const struct ptx_variable *dynamic_name; /* the `extern __shared__` name of an access */
    bool in_library; /* the instruction itself is in a toolkit or system header */
};

enum { KERNEL_INLINING = 0 };

/* One inlined copy of a function. */
struct inlining {
    const struct ptx_function *function;
    uint32_t parent;    /* KERNEL_INLINING for the kernel and for a routine */
    uint32_t call_site; /* 0 for the kernel and for a routine */
    /* Where its local arrays and structs begin. 0 without any, and in a routine, where it varies.
     */
    uint64_t locals;
    bool has_barrier;
};

struct mark {
    const struct location *location; /* of a line */
    const struct scope *scope;       /* of a line; may be NULL */
    const struct variable *variable;
};

enum special {
    SPECIAL_TID,
    SPECIAL_NTID = SPECIAL_TID + 3,
    SPECIAL_NCTAID = SPECIAL_NTID + 3,
    SPECIAL_LANE = SPECIAL_NCTAID + 3,
    SPECIAL_WARP,
    SPECIAL_LANEMASK_EQ,
    SPECIAL_LANEMASK_LT,
    SPECIAL_LANEMASK_LE,
    SPECIAL_LANEMASK_GT,
    SPECIAL_LANEMASK_GE,
    SPECIAL_DYNAMIC_SHARED,
    SPECIAL_TOTAL_SHARED,
    SPECIAL_GRID_SCRATCH_HIGH,
    SPECIAL_GRID_SCRATCH_LOW,
    /* These differ from block to block. */
    SPECIAL_CTAID,
    SPECIAL_MULTIPROCESSOR = SPECIAL_CTAID + 3,
    /* These change as the thread runs. */
    SPECIAL_CLOCK,
    SPECIAL_CLOCK_HIGH,
    SPECIAL_ACTIVE_MASK,
    SPECIAL_FRAME, /* added to a local address, moves it into the routine's frame */
};

enum preset_kind { PRESET_NONE, PRESET_CONSTANT, PRESET_PARAMETER, PRESET_SPECIAL };

/* A register that is filled before a block starts and never written. */
struct preset {
    enum preset_kind kind;
    enum lane_shape shape;
    uint64_t bits; /* the constant, the parameter's offset, or an enum special */
    uint8_t width; /* of a parameter */
    bool is_signed;
    uint32_t offset;
};

struct saved_register {
    uint32_t offset;
    enum lane_shape shape;
};

/* A function that is really called: it is recursive, or reached through a pointer. */
struct routine {
    uint32_t entry, frame_bytes;
    struct saved_register *saved;
    size_t saved_count;
};

/* What a plain load's value has to do with an atomic, which may or may not be at its address. */
enum link_kind {
    LINK_COMPARED,    /* a CAS expects it, and so finds out whether it is old */
    LINK_NOT_RETRIED, /* the same, but nothing looks at what the CAS found */
    LINK_OPERAND,     /* it goes into an atomic that can safely be repeated, such as a maximum */
    LINK_DECIDES,     /* a test of it decides whether the atomic runs */
    LINK_PRECEDES,    /* a test of it comes before the atomic; the code alone shows no more */
    LINK_COUNTS,      /* a test of it decides whether the atomic adds, and nothing tests again */
    LINK_TRUSTED,     /* it is compared with the very value that an exchange then writes */
};

struct guard_link {
    enum link_kind kind;
    uint32_t guard;
    uint32_t next; /* the next link of the same atomic + 1, or 0 */
};

enum { GUARD_MAX_LINKS = 16 };

/* A plain load that may only guard an atomic. Its real addresses decide; see analysis/guards.c. */
struct guard {
    uint32_t first_link, link_count;
    bool escapes; /* its value is also used in a way that no link describes */
};

/* An index into an array that is part of something larger: a row, or a member of a struct. */
struct subscript {
    char name[64];         /* of the array, as in "bodies[...].position" */
    uint32_t count, scale; /* its elements, and the bytes of each */
    uint32_t first;        /* a constant that is added to the index */
    uint32_t flat_from;    /* an index this high shows that a cast made all one array; or 0 */
    bool is_row;
    bool may_be_deliberate; /* a cast of the larger object compiles to the same code */
};

struct program {
    struct op *ops;
    size_t op_count, access_count;
    struct site *sites;
    size_t site_count;
    struct inlining *inlinings;
    size_t inlining_count;
    struct mark *marks;
    size_t mark_count;
    struct preset *presets;
    size_t preset_count;
    struct routine *routines; /* the first is the kernel */
    size_t routine_count;
    struct guard *guards;
    size_t guard_count;
    struct guard_link *links;
    size_t link_count;
    struct subscript *subscripts;
    size_t subscript_count;
    uint32_t register_bytes;
    bool copies_asynchronously;
    bool has_two_dynamic_names;
    bool waits_on_memory; /* it polls a flag, or branches on what an atomic returns */
};

#endif
