/* Turns the faults of the tensor cores and of the texture units into findings. */
#include "checker/analysis/special_units.h"

#include "checker/analysis/describe.h"
#include "checker/machine/access.h"
#include "checker/machine/texture.h"

/* Gives the new finding's facts, or NULL for a repeat. */
static struct facts *report(const struct fault *fault, enum finding_kind kind,
                            enum severity severity, const char *code)
{
    struct finding *finding = describe_finding(fault->run, kind, severity, code, fault->op, 0, 1);
    if (!finding)
        return NULL;
    describe_lane(finding->facts, FACT_THREAD, fault->warp, fault->lane);
    return finding->facts;
}

static void report_number(const struct fault *fault, enum finding_kind kind, const char *code,
                          int64_t value, int64_t width)
{
    struct facts *facts = report(fault, kind, SEVERITY_ERROR, code);
    if (facts) {
        facts_add_number(facts, FACT_VALUE, value);
        facts_add_number(facts, FACT_WIDTH, width);
    }
}

static void report_partial_warp(const struct fault *fault)
{
    struct facts *facts =
        report(fault, FINDING_WARP_MASK, SEVERITY_ERROR, "sim.matrix.part-of-warp");
    if (facts)
        describe_lanes(facts, FACT_LANES, fault->lanes);
}

static void report_bad_texture(const struct fault *fault)
{
    const struct region *region = memory_near(&fault->run->sim->memory, fault->number);
    bool was_destroyed = region && region->freed && region->address == fault->number &&
                         region->size == sizeof(struct texture);
    struct facts *facts = report(fault, FINDING_OUT_OF_BOUNDS, SEVERITY_ERROR,
                                 was_destroyed ? "sim.texture.destroyed" : "sim.texture.unknown");
    if (facts && was_destroyed)
        facts_add_number(facts, FACT_FREED, region->freed_line);
}

/* A whole word comes through unchanged, so reading it as another type may be meant. */
static void report_texel_type(const struct fault *fault)
{
    union texel_format format = {(uint32_t)fault->number};
    report(fault, FINDING_UNDEFINED_BEHAVIOR, format.width == 4 ? SEVERITY_WARNING : SEVERITY_ERROR,
           (union texture_mode){fault->op->mode}.gives_floats ? "sim.texture.has-integers"
                                                              : "sim.texture.has-floats");
}

void special_units_report(const struct fault *fault)
{
    const struct op *op = fault->op;
    int32_t number = (int32_t)fault->number;
    switch (fault->kind) {
    case FAULT_PART_OF_WARP:
        report_partial_warp(fault);
        break;
    case FAULT_TILES_DIFFER:
        report(fault, FINDING_WARP_MASK, SEVERITY_ERROR, "sim.matrix.tiles-differ");
        break;
    case FAULT_TILE_STRIDE:
        report_number(fault, FINDING_MISALIGNED, "sim.matrix.stride", number,
                      op->width * 8U / op->mode);
        break;
    case FAULT_TILE_MISALIGNED:
        report_number(fault, FINDING_MISALIGNED, "sim.matrix.misaligned", number & (op->width - 1),
                      op->width);
        break;
    case FAULT_ROW_NOT_SHARED:
        report(fault, FINDING_OUT_OF_BOUNDS, SEVERITY_ERROR, "sim.matrix.not-shared");
        break;
    case FAULT_BAD_TEXTURE:
        report_bad_texture(fault);
        break;
    case FAULT_TEXTURE_RESOURCE:
        report(fault, FINDING_UNDEFINED_BEHAVIOR, SEVERITY_ERROR,
               number ? "sim.texture.not-linear" : "sim.texture.linear");
        break;
    case FAULT_TEXEL_TYPE:
        report_texel_type(fault);
        break;
    case FAULT_SURFACE_MISALIGNED:
        report_number(fault, FINDING_MISALIGNED, "sim.surface.misaligned", number, op->width);
        break;
    case FAULT_OUTSIDE_SURFACE:
        report_number(fault, FINDING_OUT_OF_BOUNDS,
                      fault->number >> 32 ? "sim.surface.outside" : "sim.surface.outside-row",
                      number, op->width);
        break;
    default:
        break;
    }
}
