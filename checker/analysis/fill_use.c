/* cudaMemset(data, 1, bytes) is right for bytes and for bools. In an int it gives 16,843,009, and
 * in a float almost 0. The call cannot tell which it is, but a kernel's parameter has the type. */
#include "checker/analysis/fill_use.h"

#include "checker/analysis/shadow.h"
#include "checker/source/model.h"

#include <string.h>

static const struct type *element_of_parameter(const struct sim_kernel *kernel,
                                               const struct region *region)
{
    for (size_t i = 0; i < kernel->info.parameter_count; i++) {
        const struct sim_parameter *parameter = &kernel->info.parameters[i];
        uint64_t pointer = 0;
        if (parameter->size == sizeof pointer)
            memcpy(&pointer, kernel->parameters->bytes + parameter->offset, sizeof pointer);
        const struct variable *variable =
            pointer - region->address < region->size
                ? source_parameter(kernel->module->source, kernel->function, i)
                : NULL;
        if (variable && variable->type->kind == TYPE_POINTER)
            return variable->type->target;
    }
    return NULL;
}

enum fill_use fill_use_by_latest_launch(const struct sim *sim, uint64_t address)
{
    const struct region *region = memory_holding(&sim->memory, address, 1);
    if (!region || !sim->timeline.work_count)
        return FILL_HARMLESS;
    const struct work *work = timeline_latest(&sim->timeline);
    const struct type *element = work->kernel ? element_of_parameter(work->kernel, region) : NULL;
    if (!element)
        return FILL_NOT_PASSED;
    const struct shadow *shadow = shadow_if_any(region);
    bool is_read = shadow && (shadow->latest[CLASS_READ] >= work->start ||
                              shadow->latest[CLASS_ATOMIC] >= work->start);
    if (!is_read || element->size < sizeof(uint32_t))
        return FILL_HARMLESS;
    if (element->kind == TYPE_FLOAT)
        return FILL_READ_AS_FLOATS;
    return element->kind == TYPE_SIGNED ? FILL_READ_AS_INTEGERS : FILL_HARMLESS;
}
