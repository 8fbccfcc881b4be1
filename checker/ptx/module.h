/* A PTX file as a tree, with every name resolved. It says nothing of what instructions mean.
 *
 * The text may be several files, one after the other, which are then linked as nvlink would link
 * them. Each is a unit, counted from 0, with its own file numbers and debug information. */
#ifndef CUTOR_PTX_MODULE_H
#define CUTOR_PTX_MODULE_H

#include "checker/base/arena.h"

#include <stdbool.h>
#include <stdint.h>

enum ptx_space { PTX_GLOBAL, PTX_CONST, PTX_SHARED, PTX_LOCAL, PTX_PARAM };

enum ptx_operand_kind {
    PTX_SINK, /* "_" */
    PTX_REGISTER,
    PTX_INTEGER,
    PTX_F32,
    PTX_F64,
    PTX_SPECIAL, /* "%tid.x" */
    PTX_VARIABLE,
    PTX_FUNCTION,
    PTX_LABEL,
    PTX_VECTOR, /* {a, b} */
    PTX_LIST,   /* (a, b) */
    PTX_PAIR,   /* a|b */
};

struct ptx_operand {
    enum ptx_operand_kind kind;
    bool negated;    /* !p */
    bool is_address; /* [a + offset] */
    uint32_t index;  /* of a register, function or label */
    uint32_t count;  /* of `items` */
    int64_t value;   /* a literal's bits, or the offset added to a register or variable */
    const char *name;
    const struct ptx_variable *variable;
    struct ptx_operand *items;
};

/* One element of an initial value. */
struct ptx_initializer {
    uint64_t offset;
    struct ptx_operand value;
    uint64_t mask; /* not 0: only the byte of the value that it covers */
};

struct ptx_variable {
    const char *name;
    enum ptx_space space;
    uint32_t index; /* among its function's if local or a parameter, else among the module's */
    uint32_t unit;  /* that defines it */
    uint64_t size;
    uint32_t alignment, element_size;
    bool is_array, is_extern, is_float, address_taken;
    struct ptx_initializer *initializers;
    size_t initializer_count;
};

/* What a `.loc` directive says. The instructions that follow one directive share one of these. */
struct ptx_loc {
    uint32_t file, line;
    const struct ptx_loc *inlined_at; /* only in code without DWARF; may be NULL */
};

/* Our own `.pragma`, which toolchain/vector_copies.c puts before the first load of such a copy. */
#define PTX_VECTOR_COPY "vector_copy"

/* Another of ours, which toolchain/ptxas.c puts at the end of a unit. A kernel's name and the
 * registers that it takes in an optimised build follow it. */
#define PTX_REGISTERS "machine_registers"

struct ptx_instruction {
    const char *spelling;     /* "ld.global.u32" */
    struct ptx_operand guard; /* PTX_SINK when there is none */
    struct ptx_operand *operands;
    size_t operand_count;
    const struct ptx_loc *loc; /* or NULL */
    bool starts_vector_copy;
};

struct ptx_label {
    const char *name;
    size_t instruction;
    bool is_target;             /* an instruction names it; the others serve debug information */
    struct ptx_operand targets; /* a list, for .branchtargets */
};

/* One declaration of registers: "%r<9>" gives %r0 to %r8, and "%SP" has a count of 0. */
struct ptx_registers {
    const char *name;
    uint32_t first, count;
};

struct ptx_function {
    const char *name;
    bool is_kernel, has_body, address_taken;
    uint32_t unit;
    uint32_t max_threads;       /* 0: no bound */
    uint32_t machine_registers; /* 0: not known */
    /* Results first, then parameters, then what the body declares. */
    struct ptx_variable **variables;
    size_t result_count, parameter_count, variable_count;
    uint8_t *register_bits; /* 1 for a predicate */
    size_t register_count;
    struct ptx_registers *declarations; /* of the body's outermost scope */
    size_t declaration_count;
    struct ptx_instruction *instructions;
    size_t instruction_count;
    struct ptx_label *labels;
    size_t label_count;
};

struct ptx_file {
    uint32_t number;
    const char *path;
    uint32_t unit;
};

/* A `.section` of debug information. Its text is left for checker/source, which reads it if asked.
 */
struct ptx_section {
    const char *name; /* ".debug_info" */
    const char *text; /* between the braces */
    uint32_t unit;
};

struct ptx_module {
    struct arena arena;
    struct ptx_variable **variables;
    size_t variable_count;
    struct ptx_function **functions;
    size_t function_count;
    struct ptx_file *files;
    size_t file_count;
    struct ptx_section *sections;
    size_t section_count;
    uint32_t unit_count;
};

struct ptx_error {
    unsigned line; /* of the PTX */
    char near[64];
};

/* NULL, with `error` filled, when the text is not PTX that we can read. The module owns everything
 * that it points to, and keeps no pointer into `text`. */
struct ptx_module *ptx_parse(const char *text, struct ptx_error *error);
void ptx_module_free(struct ptx_module *module);

/* The bits of a number of any kind, as a float or a double. */
uint32_t ptx_literal_as_f32(const struct ptx_operand *literal);
uint64_t ptx_literal_as_f64(const struct ptx_operand *literal);

#endif
