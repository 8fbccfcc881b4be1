/* What an operation of the optimised PTX becomes in machine code. */
#ifndef CUTOR_PROFILE_INSTRUCTION_H
#define CUTOR_PROFILE_INSTRUCTION_H

#include "checker/machine/program.h"
#include "checker/profile/card_data.h"

/* Every instruction is issued. Some then also keep a slower unit busy. */
enum pipe { PIPE_ISSUE, PIPE_LOGIC, PIPE_DOUBLE, PIPE_SPECIAL, PIPE_TENSOR, PIPE_COUNT };

struct instruction {
    double cycles[PIPE_COUNT]; /* of a multiprocessor, for one warp */
    double own_cycles;         /* for which it holds its warp up */
    double latency;            /* until its result can be used */
    double flops;              /* of each lane */
    enum pipe flops_pipe;
};

struct instruction instruction_of(const struct card_data *card, const struct op *op);

#endif
