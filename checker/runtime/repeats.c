/* We cannot see the host's variables, so we cannot prove that its loop is endless. But a loop whose
 * counter never moves launches one kernel with the same arguments each time. Correct programs do
 * that too, to time a kernel or to take steps in a simulation. So such launches have a budget,
 * which the judge makes many times what the lesson's solution needs. */
#include "checker/runtime/repeats.h"

void repeats_count(struct repeats *repeats, struct call *call, const struct sim_launch *launch,
                   uint64_t instructions)
{
    uint64_t budget = call->context->setup->repeat_budget;
    const struct sim_kernel_info *info = sim_kernel_info(launch->kernel);
    if (!budget || call->context->stopped)
        return;
    uint64_t key = table_key_of(launch->grid, sizeof launch->grid, (uintptr_t)launch->kernel);
    key = table_key_of(launch->block, sizeof launch->block, key);
    for (size_t i = 0; i < info->parameter_count; i++)
        key = table_key_of((const char *)launch->parameters + info->parameters[i].offset,
                           info->parameters[i].size, key);
    if (!(*table_slot(&repeats->seen, key))++)
        return;
    repeats->count++;
    repeats->cost += REPEATS_LAUNCH_COST + instructions;
    if (repeats->cost <= budget)
        return;
    struct facts *facts = call_report(call, FINDING_HANG, "runtime.hang.launches", 0);
    facts_add_text(facts, FACT_KERNEL, info->name);
    facts_add_number(facts, FACT_COUNT, (int64_t)repeats->count);
    call->context->stopped = true;
}
