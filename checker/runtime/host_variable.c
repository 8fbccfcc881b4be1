/* A global or static variable has its address and size in the program's symbol table. A local one
 * is in the debug information, as an offset from the end of its function's frame. Each of these
 * tables is read once, when a copy first needs it. */
#include "checker/runtime/host_variable.h"

#include "checker/base/alloc.h"
#include "checker/ptx/names.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <gelf.h>
#include <stdlib.h>

enum { MOST_FRAMES = 1024 };

struct extent {
    const char *name;
    uint64_t start, size;
};

/* The variables that one code address can see, or with address 0 those in static storage. */
struct frame {
    uint32_t code;
    struct extent *extents;
    size_t count;
};

struct host_variables {
    int descriptor;
    bool opened;
    Dwarf *dwarf;
    struct frame *frames;
    size_t frame_count;
    struct arena names;
};

struct host_variables *host_variables_new(int executable)
{
    struct host_variables *variables = xcalloc(1, sizeof *variables);
    variables->descriptor = executable;
    return variables;
}

static void read_symbols(Elf *elf, struct frame *frame)
{
    GElf_Shdr header;
    GElf_Sym symbol;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(elf, section));) {
        if (!gelf_getshdr(section, &header) || header.sh_type != SHT_SYMTAB)
            continue;
        Elf_Data *data = elf_getdata(section, NULL);
        for (int i = 0; gelf_getsym(data, i, &symbol); i++)
            if (GELF_ST_TYPE(symbol.st_info) == STT_OBJECT)
                *APPEND(frame->extents, frame->count) =
                    (struct extent){elf_strptr(elf, header.sh_link, symbol.st_name),
                                    symbol.st_value, symbol.st_size};
    }
}

/* The one operation of a location, or NULL. */
static const Dwarf_Op *only_operation(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Op *operations;
    size_t count;
    return dwarf_getlocation(dwarf_attr(entry, name, &attribute), &operations, &count) == 0 &&
                   count == 1
               ? operations
               : NULL;
}

/* Where offsets count from, relative to the end of the frame. gcc counts from that end. clang
 * counts from the frame pointer, which on x86-64 is two words below it. */
static bool find_base(Dwarf_Die *function, uint64_t *base)
{
    const Dwarf_Op *operation = only_operation(function, DW_AT_frame_base);
    *base = operation && operation->atom == DW_OP_reg6 ? -2 * sizeof(uint64_t) : 0;
    return operation && (operation->atom == DW_OP_call_frame_cfa || *base);
}

static void read_scope(Dwarf_Die *scope, uint64_t base, struct frame *frame)
{
    Dwarf_Die entry, type;
    Dwarf_Attribute attribute;
    Dwarf_Word size;
    for (int end = dwarf_child(scope, &entry); !end; end = dwarf_siblingof(&entry, &entry)) {
        const Dwarf_Op *place = only_operation(&entry, DW_AT_location);
        if (place && place->atom == DW_OP_fbreg &&
            dwarf_formref_die(dwarf_attr_integrate(&entry, DW_AT_type, &attribute), &type) &&
            dwarf_aggregate_size(&type, &size) == 0)
            *APPEND(frame->extents, frame->count) =
                (struct extent){dwarf_diename(&entry), base + place->number, size};
    }
}

static void read_locals(Dwarf *dwarf, struct frame *frame)
{
    Dwarf_Die unit, *scopes = NULL;
    int count = 0;
    for (Dwarf_CU *at = NULL;
         !count && dwarf_get_units(dwarf, at, &at, NULL, NULL, &unit, NULL) == 0;)
        if (dwarf_haspc(&unit, frame->code) == 1)
            count = dwarf_getscopes(&unit, frame->code, &scopes);
    int function = 0;
    while (function < count && dwarf_tag(&scopes[function]) != DW_TAG_subprogram)
        function++;
    uint64_t base;
    for (int i = 0; function < count && i <= function && find_base(&scopes[function], &base); i++)
        read_scope(&scopes[i], base, frame);
    free(scopes);
}

static Dwarf *open_dwarf(struct host_variables *variables)
{
    if (!variables->opened)
        variables->dwarf = dwarf_begin(variables->descriptor, DWARF_C_READ);
    variables->opened = true;
    return variables->dwarf;
}

static const struct frame *frame_at(struct host_variables *variables, uint32_t code)
{
    for (size_t i = 0; i < variables->frame_count; i++)
        if (variables->frames[i].code == code)
            return &variables->frames[i];
    if (!open_dwarf(variables) || variables->frame_count == MOST_FRAMES)
        return NULL;
    struct frame *frame = APPEND(variables->frames, variables->frame_count);
    frame->code = code;
    if (code)
        read_locals(variables->dwarf, frame);
    else
        read_symbols(dwarf_getelf(variables->dwarf), frame);
    return frame;
}

struct host_variable host_variables_find(struct host_variables *variables,
                                         const struct wire_room *room)
{
    if (room->storage == WIRE_ON_HEAP)
        return (struct host_variable){NULL, room->offset + room->bytes, room->offset};
    bool is_static = room->storage == WIRE_STATIC;
    uint64_t place = is_static ? room->offset : -room->bytes;
    const struct frame *frame =
        is_static || room->code ? frame_at(variables, is_static ? 0 : room->code) : NULL;
    for (size_t i = 0; frame && i < frame->count; i++) {
        struct extent *extent = &frame->extents[i];
        if (!extent->name || place - extent->start >= extent->size)
            continue;
        if (extent->name[0] == '_' && extent->name[1] == 'Z')
            extent->name = names_plain(&variables->names, extent->name);
        return (struct host_variable){extent->name, extent->size, place - extent->start};
    }
    return (struct host_variable){.size = is_static ? UINT64_MAX : room->bytes};
}

/* Numbers and arrays only. The place of an object may be its caller's, if it is returned. */
static bool is_plain_local(Dwarf_Die *entry, Dwarf_Word *size)
{
    Dwarf_Die type;
    Dwarf_Attribute attribute;
    return dwarf_tag(entry) == DW_TAG_variable && !dwarf_hasattr(entry, DW_AT_artificial) &&
           dwarf_formref_die(dwarf_attr(entry, DW_AT_type, &attribute), &type) &&
           dwarf_peel_type(&type, &type) == 0 &&
           (dwarf_tag(&type) == DW_TAG_base_type || dwarf_tag(&type) == DW_TAG_array_type) &&
           dwarf_aggregate_size(&type, size) == 0;
}

static void list_scope(Dwarf_Die *scope, uint64_t base, struct wire_local function,
                       struct wire_shared *shared, uint32_t *count)
{
    enum { DEEPEST_SCOPE = 32 };
    Dwarf_Die path[DEEPEST_SCOPE];
    Dwarf_Word size;
    for (size_t depth = dwarf_child(scope, path) == 0; depth && *count < WIRE_LOCALS;) {
        Dwarf_Die *entry = &path[depth - 1];
        const Dwarf_Op *place = only_operation(entry, DW_AT_location);
        uint64_t below = place ? -(base + place->number) : 0;
        if (place && place->atom == DW_OP_fbreg && is_plain_local(entry, &size) && size <= below &&
            below <= UINT32_MAX)
            shared->locals[(*count)++] =
                (struct wire_local){function.start, function.end, (uint32_t)below, (uint32_t)size};
        if (dwarf_tag(entry) == DW_TAG_lexical_block && depth < DEEPEST_SCOPE &&
            dwarf_child(entry, &path[depth]) == 0)
            depth++;
        else
            while (depth && dwarf_siblingof(&path[depth - 1], &path[depth - 1]) != 0)
                depth--;
    }
}

/* A function in a class or a namespace is declared apart from its code, or not at the top. Leaving
 * those out skips the many functions of C++ libraries. */
void host_variables_list_locals(struct host_variables *variables, struct wire_shared *shared)
{
    Dwarf *dwarf = open_dwarf(variables);
    Dwarf_Die unit, entry;
    Dwarf_Addr start, end;
    uint64_t base;
    uint32_t count = 0;
    for (Dwarf_CU *at = NULL;
         dwarf && dwarf_get_units(dwarf, at, &at, NULL, NULL, &unit, NULL) == 0;)
        for (int done = dwarf_child(&unit, &entry); !done; done = dwarf_siblingof(&entry, &entry))
            if (dwarf_tag(&entry) == DW_TAG_subprogram && dwarf_hasattr(&entry, DW_AT_name) &&
                dwarf_lowpc(&entry, &start) == 0 && dwarf_highpc(&entry, &end) == 0 && start &&
                end <= UINT32_MAX && find_base(&entry, &base))
                list_scope(&entry, base,
                           (struct wire_local){.start = (uint32_t)start, .end = (uint32_t)end},
                           shared, &count);
    shared->local_count = count;
}

void host_variables_free(struct host_variables *variables)
{
    for (size_t i = 0; i < variables->frame_count; i++)
        free(variables->frames[i].extents);
    free(variables->frames);
    arena_done(&variables->names);
    if (variables->dwarf)
        dwarf_end(variables->dwarf);
    free(variables);
}
