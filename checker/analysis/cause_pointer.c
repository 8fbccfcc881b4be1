/* A kernel cannot make up a host address: the host must have handed it over, in an argument or in
 * memory that it filled. So we look there for the value that is nearest below the address, and name
 * its place by the types of the source. */
#include "checker/analysis/causes.h"
#include "checker/analysis/describe.h"
#include "checker/analysis/place.h"
#include "checker/source/model.h"

#include <string.h>

/* How far an index may have moved the pointer, and how much memory is searched. */
enum { FARTHEST_INDEX = 1 << 28, MOST_SEARCHED_BYTES = 64 << 20 };

struct holder {
    const struct region *region; /* NULL: none was found */
    uint64_t offset, distance;
    uint64_t searched;
};

static void search(struct holder *holder, const struct region *region, uint64_t address)
{
    uint64_t value;
    for (uint64_t at = 0; !region->freed && at + sizeof value <= region->size &&
                          holder->searched < MOST_SEARCHED_BYTES;
         at += sizeof value, holder->searched += sizeof value) {
        memcpy(&value, region->bytes + at, sizeof value);
        if (address - value < holder->distance && !memory_holding(&region->sim->memory, value, 1))
            *holder = (struct holder){region, at, address - value, holder->searched};
    }
}

static struct holder find_holder(const struct run *run, uint64_t address)
{
    const struct memory *memory = &run->sim->memory;
    struct holder holder = {.distance = FARTHEST_INDEX};
    search(&holder, run->launch->kernel->parameters, address);
    for (size_t i = memory->mapped_count; i-- > 0;)
        search(&holder, memory->mapped[i], address);
    for (size_t i = memory->slot_count; i-- > 0;)
        if (memory->slots[i]->space != SPACE_PARAMETERS &&
            (!i || memory->slots[i] != memory->slots[i - 1]))
            search(&holder, memory->slots[i], address);
    return holder;
}

/* The parameter at this position in the source, whatever its type; NULL when unknown. */
static const struct variable *parameter_at(const struct sim_kernel *kernel, size_t position)
{
    const struct source_variables *all = source_variables(kernel->module->source, kernel->function);
    for (size_t i = 0; i < all->count; i++) {
        const struct variable *variable = &all->items[i];
        if (variable->is_parameter && variable->scope && !variable->scope->parent &&
            position-- == 0)
            return variable;
    }
    return NULL;
}

static bool ends_in_virtual_table(const char *path)
{
    const char *member = strrchr(path, '.');
    return member && strstr(member, "__vptr");
}

/* A lambda is a struct of what it captures. Its mangled name has "Ul", and starts with "_ZZN" if it
 * is written in a member function. `this` is then its pointer to a class. */
static const char *key_for_capture(const struct type *type, int64_t offset)
{
    const struct type *outer = NULL;
    for (unsigned depth = 0; depth < TYPE_MAX_DEPTH; depth++) {
        const struct type *part = type_part_at(type, &offset, sizeof(uint64_t), NULL);
        if (!part)
            break;
        outer = type;
        type = part;
    }
    if (!outer || !outer->name || strncmp(outer->name, "_Z", 2) != 0 || !strstr(outer->name, "Ul"))
        return "sim.cause.member";
    const struct type *target = type->kind == TYPE_POINTER ? type->target : NULL;
    bool is_of_class = target && target->kind == TYPE_STRUCT && target->name &&
                       strncmp(outer->name, "_ZZN", 4) == 0;
    return is_of_class ? "sim.cause.this" : "sim.cause.captured";
}

static void describe_argument(struct facts *facts, const struct sim_kernel *kernel, uint64_t offset)
{
    size_t position = kernel->info.parameter_count - 1;
    while (position && kernel->info.parameters[position].offset > offset)
        position--;
    const struct variable *parameter = parameter_at(kernel, position);
    if (!parameter || !parameter->name)
        return;
    struct text path = {0};
    text_add(&path, parameter->name);
    int64_t within = (int64_t)(offset - kernel->info.parameters[position].offset);
    type_add_path(parameter->type, within, sizeof(uint64_t), &path);
    const char *key = ends_in_virtual_table(path.data) ? "sim.cause.virtual"
                                                       : key_for_capture(parameter->type, within);
    if (parameter->type->kind == TYPE_POINTER)
        key = "sim.cause.argument";
    else if (parameter->type->kind == TYPE_REFERENCE)
        key = "sim.cause.reference";
    facts_add_text(cause_add(facts, "sim.bounds.from-host", key), FACT_NAME, path.data);
    text_done(&path);
}

static void describe_memory(struct facts *facts, const struct sim_kernel *kernel,
                            const struct holder *holder)
{
    const struct op load = {OP_LOAD, .width = sizeof(uint64_t), .elements = 1};
    const struct place place = {kernel, &load, holder->region, .offset = (int64_t)holder->offset};
    struct facts *cause = facts_new();
    place_describe(cause, FACT_PLACE, &place);
    const char *path = facts_text(facts_phrase(cause, FACT_PLACE), FACT_SUBSCRIPT, "");
    facts_add_text(facts, FACT_WORDING, "sim.bounds.from-host");
    facts_take_phrase(facts, FACT_ORIGIN,
                      ends_in_virtual_table(path) ? "sim.cause.virtual" : "sim.cause.table", cause);
}

void cause_of_host_pointer(struct facts *facts, const struct run *run, uint64_t address)
{
    struct holder holder = find_holder(run, address);
    if (holder.region == run->launch->kernel->parameters)
        describe_argument(facts, run->launch->kernel, holder.offset);
    else if (holder.region)
        describe_memory(facts, run->launch->kernel, &holder);
}

void cause_of_null_pointer(struct facts *facts, const struct run *run)
{
    if (!run->sim->refused_line)
        return;
    struct facts *cause = cause_add(facts, "sim.bounds.from-heap", "sim.cause.full-heap");
    facts_add_number(cause, FACT_AT, run->sim->refused_line);
    facts_add_number(cause, FACT_LIMIT, (int64_t)launch_heap_bytes(run->launch));
}
