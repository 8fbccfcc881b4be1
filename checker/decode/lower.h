/* What the files that turn PTX instructions into operations share. Each file calls only those that
 * are declared before its own functions here.
 *
 * Related instructions form a family, such as all loads. A family's function takes the modifiers
 * that it knows. If one is left over, or the function refuses, the instruction is unsupported. */
#ifndef CUTOR_DECODE_LOWER_H
#define CUTOR_DECODE_LOWER_H

#include "checker/decode/graph.h"

/* Where a parameter or a local array is kept. */
struct binding {
    uint32_t value; /* 0: nowhere yet */
    bool in_memory; /* `value` is its address */
    const struct ptx_variable
        *dynamic_name; /* of the `extern __shared__` array that it points to */
};

/* What the whole of a function says about one of its registers. */
struct register_use {
    const struct ptx_instruction *definition; /* the last one */
    uint32_t definitions;
    const struct variable *pointer; /* a pointer variable that it holds, or NULL */
    bool has_two_types;             /* it also holds one of another type */
};

/* One copy of a function, being inlined. */
struct frame {
    const struct ptx_function *function;
    const struct frame *caller;
    struct site call_site;
    uint32_t inlining;
    uint32_t *registers, *labels; /* to values and to blocks */
    struct binding *bindings;
    uint32_t return_block;
    struct register_use *register_uses; /* NULL where nothing follows addresses back */
    const struct ptx_variable *locals;  /* the one piece that holds its arrays and structs */
    bool is_users;
};

enum { MAX_MODIFIERS = 12 };

struct spelling {
    const char *words[MAX_MODIFIERS]; /* the opcode first; NULL once taken */
    uint8_t lengths[MAX_MODIFIERS];
    unsigned count;
};

/* The values through which a routine gets its arguments and gives its results. */
struct routine_plan {
    const struct ptx_function *function;
    uint32_t *transfers;
};

struct lowering {
    struct graph *graph;
    const struct decode_input *input;
    struct frame *frame;
    uint32_t block, site, routine;
    uint32_t local_top; /* bytes of the routine's frame that are in use */
    uint32_t carry;     /* one flag for a routine and all that is inlined in it; 0: not used yet */
    size_t op_count;    /* emitted so far, which limits inlining */
    struct routine_plan *plans; /* beside the program's routines */
    size_t plan_count;
    struct table selections; /* spelling to index + 1 */
    struct alu_operation *operations;
    size_t operation_count;

    bool follows_dynamic_names;
    const struct ptx_variable *dynamic_name; /* the latest that an access went through */
    const struct ptx_instruction *instruction;
    struct spelling spelling;
    const char *refusal; /* names what is unsupported */
};

struct memory_type {
    const char *name;
    uint8_t width; /* in bytes */
    enum lane_shape shape;
    enum alu_literal literal; /* LITERAL_INTEGER for all but f32 and f64 */
    bool is_signed;
};

/* lower_spelling.c. The first refusal stands; lowering goes on, and its operations are dropped. */
void lower_refuse(struct lowering *lowering);
void lower_refuse_named(struct lowering *lowering, const char *name);
void lower_split_spelling(struct lowering *lowering);
void lower_refuse_leftovers(struct lowering *lowering);
bool lower_take(struct lowering *lowering, const char *modifier);
/* Takes each modifier that begins with `prefix`. */
void lower_ignore(struct lowering *lowering, const char *prefix);
struct memory_type lower_take_type(struct lowering *lowering);
/* PTX_GLOBAL also when no space is named. */
enum ptx_space lower_take_space(struct lowering *lowering);

/* lower_emit.c */
uint32_t lower_new_block(struct lowering *lowering);
/* Goes on in `block`, which the current one falls into unless it has ended. */
void lower_enter(struct lowering *lowering, uint32_t block);
void lower_emit(struct lowering *lowering, struct op op);
void lower_jump(struct lowering *lowering, uint32_t block);
/* Goes on where the predicate holds; elsewhere control goes to `otherwise`. */
void lower_only_if(struct lowering *lowering, uint32_t predicate, uint32_t otherwise);
/* NULL when the simulator has no such instruction. Lasts until the next call.
 * `spelling` must outlive the program. */
const struct alu_operation *lower_select(struct lowering *lowering, const char *spelling,
                                         unsigned result);
uint32_t lower_apply(struct lowering *lowering, const struct alu_operation *operation,
                     enum compute_role role, const uint32_t *sources);
uint32_t lower_compute(struct lowering *lowering, const char *spelling, uint32_t a, uint32_t b);
uint32_t lower_add_64(struct lowering *lowering, uint32_t a, uint32_t b);
uint32_t lower_reshape(struct lowering *lowering, uint32_t value, enum lane_shape shape,
                       bool is_signed);
void lower_copy(struct lowering *lowering, uint32_t to, uint32_t from);
/* Says that the current line works on the program's own data, although it stands in a toolkit
 * header. So it gets none of the excuses that a library's code has. */
void lower_blame_caller(struct lowering *lowering);
uint32_t lower_constant(struct lowering *lowering, enum lane_shape shape, uint64_t bits);

/* lower_special.c */
uint32_t lower_special(struct lowering *lowering, const char *name, enum lane_shape shape);
uint32_t lower_running_special(struct lowering *lowering, enum special special,
                               enum lane_shape shape);

/* lower_variable.c */
/* Whether a parameter is too big for one value. */
bool lower_needs_memory(const struct ptx_variable *variable);
struct binding lower_binding(struct lowering *lowering, const struct ptx_variable *variable);
uint32_t lower_variable_address(struct lowering *lowering, const struct ptx_variable *variable);
/* At the start of a frame. */
void lower_place_variables(struct lowering *lowering);
/* Whether the operand is the register that points to the frame's `locals`. */
bool lower_is_frame_pointer(const struct lowering *lowering, const struct ptx_operand *operand);
/* The user's variable that alone holds those bytes of the frame's `locals`, or NULL. */
const struct variable *lower_local_at(const struct lowering *lowering, int64_t offset,
                                      uint64_t width);
/* What to add to the frame pointer in place of `offset`, for an address with that variable's
 * bounds. */
int64_t lower_local_offset(const struct lowering *lowering, int64_t offset, uint64_t width);

/* lower_operand.c */
/* A sink, after refusing the instruction, when there is no such operand. */
const struct ptx_operand *lower_operand(struct lowering *lowering, size_t index);
/* The register that an instruction writes, or NULL. */
const struct ptx_operand *lower_result_of(const struct ptx_instruction *instruction);
const struct ptx_operand *lower_pair_part(const struct ptx_operand *operand, unsigned part);
uint32_t lower_read(struct lowering *lowering, const struct ptx_operand *operand,
                    enum lane_shape shape, enum alu_literal literal);
/* Operand `index`, where a literal is an integer. */
uint32_t lower_read_at(struct lowering *lowering, size_t index, enum lane_shape shape);
void lower_write(struct lowering *lowering, const struct ptx_operand *operand, uint32_t value,
                 bool is_signed);

/* lower_pointers.c */
void lower_pointers_begin(struct lowering *lowering); /* at the start of a frame */
/* The variable behind a symbol that is not local, or NULL. */
const struct variable *lower_variable_at(const struct lowering *lowering,
                                         const struct ptx_variable *symbol);
/* The `extern __shared__` array that an address comes from. NULL unless the module has several. */
const struct ptx_variable *lower_dynamic_name(const struct lowering *lowering,
                                              const struct ptx_operand *address);
/* If the instruction adds an index to a row or a member, a new subscript + 1. Else 0. */
uint32_t lower_subscript(struct lowering *lowering);

/* lower_memory.c. Makes the address `op`'s first and only source. */
void lower_address(struct lowering *lowering, struct op *op, const struct ptx_operand *operand,
                   enum ptx_space space);

/* lower_marks.c */
/* Both come before the instruction at `position`: the first with the site of the one before it. */
void lower_marks_end_line(struct lowering *lowering, size_t position);
void lower_marks_begin_line(struct lowering *lowering, size_t position, bool is_jumped_to);

/* The families. */
void lower_computation(struct lowering *lowering);
void lower_move(struct lowering *lowering);
void lower_load(struct lowering *lowering);
void lower_store(struct lowering *lowering);
void lower_atomic(struct lowering *lowering);
void lower_async_copy(struct lowering *lowering);
void lower_convert_address(struct lowering *lowering);
void lower_test_space(struct lowering *lowering);
void lower_fence(struct lowering *lowering);
void lower_barrier(struct lowering *lowering);
void lower_mbarrier(struct lowering *lowering);
void lower_copies_arrive(struct lowering *lowering);
void lower_shuffle(struct lowering *lowering);
void lower_vote(struct lowering *lowering);
void lower_match(struct lowering *lowering);
void lower_reduce(struct lowering *lowering);
void lower_active_mask(struct lowering *lowering);
void lower_matrix_product(struct lowering *lowering);
void lower_wmma(struct lowering *lowering);
void lower_load_blocks(struct lowering *lowering);
void lower_transpose_block(struct lowering *lowering);
void lower_texture(struct lowering *lowering);
void lower_surface(struct lowering *lowering);
void lower_branch(struct lowering *lowering);
void lower_jump_table(struct lowering *lowering);
void lower_return(struct lowering *lowering);
void lower_exit(struct lowering *lowering);
void lower_trap(struct lowering *lowering);

/* lower_call.c */
/* The number of a function's routine. A new one is only planned here, and lowered later. */
uint32_t lower_routine_of(struct lowering *lowering, const struct ptx_function *function);
/* True when the call is to be inlined. Then nothing is emitted, and `inlined`, which comes zeroed,
 * is the frame to lower in its place. The caller frees its bindings. */
bool lower_call(struct lowering *lowering, struct frame *inlined);

/* lower_function.c. `frame` has its function, and the bindings of its results and parameters. */
void lower_function(struct lowering *lowering, struct frame *frame);

#endif
