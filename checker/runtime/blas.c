/* A cuBLAS call reads its matrices out of the simulator, computes natively and writes the result
 * back, all as work in its handle's stream. As in the real library, a matrix that is multiplied by
 * zero is not read, so C need not be written when beta is 0. */
#include "checker/runtime/blas.h"

#include "checker/analysis/unwritten_copy.h"
#include "checker/base/alloc.h"
#include "checker/runtime/blas_memory.h"

#include <ctype.h>
#include <string.h>

enum { CALL_NANOSECONDS = 4000, MULTIPLICATIONS_PER_NANOSECOND = 256 };

struct job {
    struct blas_work work;
    const struct wire_blas *given;
    struct operand a, b, c;
    struct dense alpha, beta;
};

void blas_answer_refusal(struct call *call)
{
    static const struct {
        uint64_t status;
        const char *name, *code;
    } reasons[WIRE_BLAS_REASON_COUNT] = {
        [WIRE_BLAS_HANDLE] = {1, "CUBLAS_STATUS_NOT_INITIALIZED", "runtime.blas.handle"},
        [WIRE_BLAS_NULL] = {7, "CUBLAS_STATUS_INVALID_VALUE", "runtime.blas.null"},
        [WIRE_BLAS_VALUE] = {7, "CUBLAS_STATUS_INVALID_VALUE", "runtime.blas.value"},
        [WIRE_BLAS_LEADING] = {7, "CUBLAS_STATUS_INVALID_VALUE", "runtime.blas.leading"},
        [WIRE_BLAS_TYPES] = {15, "CUBLAS_STATUS_NOT_SUPPORTED", "runtime.blas.types"},
        [WIRE_BLAS_BYTE_ROWS] = {15, "CUBLAS_STATUS_NOT_SUPPORTED", "runtime.blas.byte-rows"},
        [WIRE_BLAS_IN_PLACE] = {7, "CUBLAS_STATUS_INVALID_VALUE", "runtime.blas.in-place"},
    };
    const struct wire_blas_refusal *refusal = &call->request->blas_refusal;
    char argument[sizeof refusal->argument] = "";
    if (refusal->reason >= WIRE_BLAS_REASON_COUNT) {
        call_reject(call);
        return;
    }
    for (size_t i = 0;
         i + 1 < sizeof argument && isascii(refusal->argument[i]) && isalpha(refusal->argument[i]);
         i++)
        argument[i] = refusal->argument[i];
    struct facts *facts = call_report(call, FINDING_API_ERROR, reasons[refusal->reason].code, 0);
    facts_add_text(facts, FACT_ERROR, reasons[refusal->reason].name);
    facts_add_text(facts, FACT_GIVEN, argument);
    facts_add_number(facts, FACT_VALUE, refusal->value);
    facts_add_number(facts, FACT_COUNT, refusal->least);
    call->reply->value[0] = reasons[refusal->reason].status;
}

static struct operand operand_of(struct wire_matrix place, uint32_t rows, uint32_t columns)
{
    static const char *const names[] = {"A", "B", "C", "x", "y"};
    struct operand operand = {place, rows, columns, "result"};
    for (size_t i = 0; i < COUNT(names); i++)
        if (names[i][0] == place.name)
            operand.name = names[i];
    return operand;
}

static void read_scalar(struct job *job, struct dense *to, const struct wire_scalar *scalar,
                        const char *name)
{
    struct operand operand = {{scalar->address, .type = job->given->scalar_type}, 1, 1, name};
    if (scalar->address)
        blas_read(&job->work, &operand, to);
    if (!to->values) {
        dense_init(to, 1, 1);
        to->values[0] = number_read(&scalar->bits, job->given->scalar_type);
    }
}

static bool counts(const struct dense *factor)
{
    return factor->values[0] != 0 || factor->marks;
}

/* The real library writes some elements of C while it still reads others. */
static void check_apart(struct job *job, const struct operand *input)
{
    if (job->work.has_failed || input->place.address != job->c.place.address ||
        (job->c.rows == 1 && job->c.columns == 1))
        return;
    struct facts *facts =
        call_report(job->work.call, FINDING_UNDEFINED_BEHAVIOR, "runtime.blas.overlap", 0);
    facts_add_text(facts, FACT_GIVEN, input->name);
    facts_add_text(facts, FACT_TARGET, job->c.name);
}

static void find_product(struct job *job, struct dense *product)
{
    struct dense a = {0}, b = {0};
    const struct wire_blas *given = job->given;
    blas_read(&job->work, &job->a, &a);
    blas_read(&job->work, &job->b, &b);
    if (given->k > 1) {
        check_apart(job, &job->a);
        check_apart(job, &job->b);
    }
    if (blas_spend(&job->work, (uint64_t)given->m * given->n, given->k) && given->k) {
        dense_init(product, given->m, given->n);
        dense_multiply(product, &a, &b, given->scalar_type <= WIRE_F32);
    }
    dense_done(&a);
    dense_done(&b);
}

static void combine(struct job *job)
{
    bool multiplies = job->given->routine == WIRE_MULTIPLY;
    struct dense first = {0}, second = {0}, sum = {0};
    if (!blas_check(&job->work, &job->c))
        return;
    if (counts(&job->alpha) && multiplies)
        find_product(job, &first);
    else if (counts(&job->alpha))
        blas_read(&job->work, &job->a, &first);
    if (counts(&job->beta))
        blas_read(&job->work, multiplies ? &job->c : &job->b, &second);
    dense_init(&sum, job->c.rows, job->c.columns);
    /* Adding to -0 changes nothing, not even the sign of a zero. */
    for (size_t i = 0; (first.values || second.values) && i < sum.rows * sum.columns; i++)
        sum.values[i] = -0.0;
    dense_add(&sum, &job->alpha, &first);
    dense_add(&sum, &job->beta, &second);
    blas_write(&job->work, &job->c, &sum);
    dense_done(&first);
    dense_done(&second);
    dense_done(&sum);
}

static void swap(struct job *job)
{
    struct dense x = {0}, y = {0};
    blas_read(&job->work, &job->a, &x);
    blas_read(&job->work, &job->c, &y);
    blas_write(&job->work, &job->a, &y);
    blas_write(&job->work, &job->c, &x);
    dense_done(&x);
    dense_done(&y);
}

/* A result for the host is used at once, and the call waits for it. */
static void reduce(struct job *job)
{
    struct call *call = job->work.call;
    struct dense x = {0}, y = {0}, result;
    dense_init(&result, 1, 1);
    blas_read(&job->work, &job->a, &x);
    if (job->given->routine == WIRE_DOT)
        blas_read(&job->work, &job->b, &y);
    if (!job->work.has_failed)
        dense_reduce(&result, job->given->routine, &x, &y);
    job->c.rows = job->c.columns = 1;
    if (job->given->flags & WIRE_RESULT_TO_HOST) {
        number_write(call->reply->value, job->c.place.type, result.values[0]);
        if (result.marks)
            unwritten_copy_use(call->context->sim, result.marks[0], call->site.line);
    } else {
        blas_write(&job->work, &job->c, &result);
    }
    dense_done(&x);
    dense_done(&y);
    dense_done(&result);
}

static void move_to_batch(struct job *job, struct operand *operand, const struct wire_matrix *first,
                          uint32_t batch)
{
    operand->place = *first;
    if (job->given->flags & WIRE_POINTER_TABLES)
        operand->place.address = blas_read_pointer(&job->work, operand, batch);
    else
        operand->place.address += batch * (uint64_t)first->batch_step * number_size(first->type);
}

static void combine_batches(struct job *job)
{
    const struct wire_blas *given = job->given;
    if (!given->m || !given->n || !given->batches)
        return;
    read_scalar(job, &job->alpha, &given->alpha, "alpha");
    read_scalar(job, &job->beta, &given->beta, "beta");
    for (uint32_t batch = 0; batch < given->batches && !job->work.has_failed; batch++) {
        move_to_batch(job, &job->a, &given->a, batch);
        move_to_batch(job, &job->b, &given->b, batch);
        move_to_batch(job, &job->c, &given->c, batch);
        combine(job);
    }
    dense_done(&job->alpha);
    dense_done(&job->beta);
}

static bool is_well_formed(const struct wire_blas *given)
{
    return given->routine < WIRE_BLAS_ROUTINE_COUNT && given->scalar_type < WIRE_NUMBER_COUNT &&
           given->a.type < WIRE_NUMBER_COUNT && given->b.type < WIRE_NUMBER_COUNT &&
           given->c.type < WIRE_NUMBER_COUNT && (given->routine < WIRE_DOT || given->n == 1);
}

/* The "Ex" calls take alpha as a `void *`. A float 1 that is read as a half is 0, and so is a
 * double 1 that is read as a float. */
static void check_scalars(struct call *call, const struct wire_blas *given)
{
    if (given->routine == WIRE_MULTIPLY && strstr(call->name, "Ex") && !given->alpha.address &&
        !given->alpha.bits && !given->beta.bits)
        call_warn(call, FINDING_API_ERROR, "runtime.blas.zero-scalars");
}

void blas_answer(struct blas *blas, struct call *call)
{
    const struct wire_blas *given = &call->request->blas;
    bool multiplies = given->routine == WIRE_MULTIPLY;
    uint64_t spent_before = blas->spent;
    struct job job = {.work = {call, blas->memory, .spent = &blas->spent,
                               .has_failed = call->context->fault != CUDA_SUCCESS},
                      .given = given,
                      .a = operand_of(given->a, given->m, multiplies ? given->k : given->n),
                      .b = operand_of(given->b, multiplies ? given->k : given->m, given->n),
                      .c = operand_of(given->c, given->m, given->n)};
    if (!is_well_formed(given)) {
        call_reject(call);
        return;
    }
    if (!stream_enqueue(blas->memory->streams, call, given->stream, &job.work.queued) ||
        call_is_captured(call))
        return;
    job.work.queued.is_library_call = true;
    check_scalars(call, given);
    if (given->routine >= WIRE_DOT)
        reduce(&job);
    else if (given->routine == WIRE_SWAP)
        swap(&job);
    else
        combine_batches(&job);
    call_add_work(call,
                  CALL_NANOSECONDS + (blas->spent - spent_before) / MULTIPLICATIONS_PER_NANOSECOND);
    if (given->flags & WIRE_RESULT_TO_HOST) {
        sim_sync_stream(call->context->sim, job.work.queued.stream);
        call_finish_wait(call);
    }
}
