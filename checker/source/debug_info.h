/* The DWARF of one unit of a PTX module, opened with libdw. Only this room sees it. */
#ifndef CUTOR_SOURCE_DEBUG_INFO_H
#define CUTOR_SOURCE_DEBUG_INFO_H

#include "checker/base/table.h"
#include "checker/base/text.h"
#include "checker/ptx/module.h"

#include <elfutils/libdw.h>

/* A zeroed struct has no entries. */
struct debug_info {
    Dwarf *dwarf; /* NULL when the module has none that libdw accepts */
    Elf *elf;
    uint32_t unit;
    struct text image;
    const struct ptx_variable **symbols; /* what the addresses of variables stand for */
    size_t symbol_count;
    struct table entries; /* a PTX function or variable, to the offset of its entry */
};

void debug_info_open(struct debug_info *info, const struct ptx_module *module, uint32_t unit);
void debug_info_done(struct debug_info *info);

/* Finds the entry of a `struct ptx_function`, or of one of the module's `struct ptx_variable`. */
bool debug_info_entry(const struct debug_info *info, const void *ptx, Dwarf_Die *entry);
/* The position in its function of the instruction that a code address stands for. */
uint32_t debug_info_instruction(Dwarf_Addr address);
/* The variable that a data address stands for, or NULL. */
const struct ptx_variable *debug_info_symbol(const struct debug_info *info, Dwarf_Addr address);

/* These also look at the entry of which this one is an inlined copy. 0 or NULL when absent. */
uint64_t debug_info_number(Dwarf_Die *entry, unsigned attribute);
const char *debug_info_name(Dwarf_Die *entry);

#define EACH_CHILD(child, parent)                                                                  \
    for (Dwarf_Die child##_entry, *(child) = &child##_entry,                                       \
                                  *child##_more = dwarf_child(parent, child) ? NULL : (child);     \
         child##_more; child##_more = dwarf_siblingof(child, child) ? NULL : (child))

#endif
