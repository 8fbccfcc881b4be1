/* With -G, PTX carries DWARF as lines of assembly, such as `.b8 17` and `.b64 $L__func_begin0`.
 * libdw reads only ELF files, so we assemble those lines into bytes and put an ELF header in front.
 *
 * A label or a variable has no address before ptxas has run, so we choose addresses that are easy
 * to turn back. The high half of a label's address is the number of its function, counted from 1,
 * and the low half is the position of its instruction. A variable's address is SYMBOL_BASE plus its
 * place in a list. */
#include "checker/source/debug_info.h"

#include "checker/base/alloc.h"
#include "checker/ptx/lexer.h"

#include <dwarf.h>
#include <elf.h>
#include <stdlib.h>
#include <string.h>

#define SYMBOL_BASE (1ULL << 62)

enum { MAX_SECTIONS = 32, MAX_DEPTH = 200 };

static uint64_t key_of(const char *name, size_t length)
{
    return table_key_of(name, length, 0);
}

static void add_symbol(struct debug_info *info, struct table *addresses,
                       const struct ptx_variable *variable)
{
    if (variable->unit == info->unit)
        *table_slot(addresses, key_of(variable->name, strlen(variable->name))) =
            SYMBOL_BASE + info->symbol_count;
    *APPEND(info->symbols, info->symbol_count) = variable;
}

static void choose_addresses(struct debug_info *info, const struct ptx_module *module,
                             struct table *addresses)
{
    for (size_t i = 0; i < module->variable_count; i++)
        add_symbol(info, addresses, module->variables[i]);
    for (size_t i = 0; i < module->function_count; i++) {
        const struct ptx_function *function = module->functions[i];
        if (function->unit != info->unit)
            continue;
        for (size_t k = 0; k < function->variable_count; k++)
            add_symbol(info, addresses, function->variables[k]);
        for (size_t k = 0; k < function->label_count; k++) {
            const struct ptx_label *label = &function->labels[k];
            *table_slot(addresses, key_of(label->name, strlen(label->name))) =
                (uint64_t)(i + 1) << 32 | label->instruction;
        }
    }
}

/* The width of the values after a directive such as ".b32", or 0 for any other token. */
static size_t width_of(struct token token)
{
    if (token.kind != TOKEN_WORD || token.length > 4 || strncmp(token.text, ".b", 2) != 0)
        return 0;
    return token.text[2] == '8' ? 1 : token.text[2] == '1' ? 2 : token.text[2] == '3' ? 4 : 8;
}

static bool is_mark(struct token token, char mark)
{
    return token.kind == TOKEN_MARK && token.text[0] == mark;
}

/* section = (WIDTH value ("," value)*)*
 * value   = "-"? term (("+" | "-") term)*
 * A section's own name, as in `.debug_loc+40`, stands for 0, as every unknown name does. */
static void assemble(struct text *image, const char *text, const struct table *addresses)
{
    struct lexer lexer = {text, 1};
    size_t width = 0;
    uint64_t value = 0;
    bool has_value = false;
    bool subtracts = false;
    for (;;) {
        struct token token = lexer_next(&lexer);
        size_t new_width = width_of(token);
        if (new_width || token.kind == TOKEN_END || is_mark(token, ',')) {
            if (has_value)
                text_add_bytes(image, (const char *)&value, width);
            if (token.kind == TOKEN_END)
                return;
            width = new_width ? new_width : width;
            value = 0;
            has_value = subtracts = false;
        } else if (token.kind == TOKEN_MARK) {
            subtracts = is_mark(token, '-');
        } else {
            uint64_t term = token.kind == TOKEN_WORD
                                ? table_get(addresses, key_of(token.text, token.length))
                                : token.bits;
            value += subtracts ? -term : term;
            has_value = true;
        }
    }
}

/* The image is a header, the sections, their names, and then a header for each section. */
static void write_image(struct text *image, const struct ptx_module *module, uint32_t unit,
                        const struct table *addresses)
{
    Elf64_Shdr headers[MAX_SECTIONS + 2] = {0};
    Elf64_Ehdr header = {
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
        .e_type = ET_EXEC,
        .e_version = EV_CURRENT,
        .e_ehsize = sizeof header,
        .e_shentsize = sizeof *headers,
        .e_shnum = 1};
    struct text names = {0};
    text_add_bytes(image, (const char *)&header, sizeof header);
    text_add_bytes(&names, "", 1);
    for (size_t i = 0; i < module->section_count && header.e_shnum <= MAX_SECTIONS; i++) {
        const struct ptx_section *section = &module->sections[i];
        if (section->unit != unit)
            continue;
        size_t start = image->length;
        assemble(image, section->text, addresses);
        headers[header.e_shnum++] = (Elf64_Shdr){.sh_name = (uint32_t)names.length,
                                                 .sh_type = SHT_PROGBITS,
                                                 .sh_offset = start,
                                                 .sh_size = image->length - start};
        text_add_bytes(&names, section->name, strlen(section->name) + 1);
    }
    header.e_shstrndx = header.e_shnum;
    headers[header.e_shnum++] =
        (Elf64_Shdr){.sh_type = SHT_STRTAB, .sh_offset = image->length, .sh_size = names.length};
    text_add_bytes(image, names.data, names.length);
    while (image->length % _Alignof(Elf64_Shdr))
        text_add_bytes(image, "", 1);
    header.e_shoff = image->length;
    text_add_bytes(image, (const char *)headers, header.e_shnum * sizeof *headers);
    memcpy(image->data, &header, sizeof header);
    text_done(&names);
}

/* The function or module variable that an entry describes, or NULL. */
static const void *described_by(const struct debug_info *info, const struct ptx_module *module,
                                Dwarf_Die *entry, int tag)
{
    Dwarf_Addr start;
    if (tag == DW_TAG_subprogram && dwarf_lowpc(entry, &start) == 0)
        return (start >> 32) - 1 < module->function_count ? module->functions[(start >> 32) - 1]
                                                          : NULL;
    Dwarf_Attribute attribute;
    Dwarf_Op *steps;
    size_t count;
    if (tag != DW_TAG_variable || !dwarf_attr(entry, DW_AT_location, &attribute) ||
        dwarf_getlocation(&attribute, &steps, &count) != 0 || !count || steps->atom != DW_OP_addr ||
        steps->number - SYMBOL_BASE >= module->variable_count)
        return NULL;
    return debug_info_symbol(info, steps->number);
}

/* A `__shared__` or `static` variable belongs to the module, but its entry lies in a function. */
static void index_entries(struct debug_info *info, const struct ptx_module *module,
                          Dwarf_Die *parent, unsigned depth)
{
    EACH_CHILD (entry, parent) {
        int tag = dwarf_tag(entry);
        const void *ptx = described_by(info, module, entry, tag);
        if (ptx)
            *table_slot(&info->entries, (uintptr_t)ptx) = dwarf_dieoffset(entry);
        if (depth < MAX_DEPTH &&
            (tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block || tag == DW_TAG_namespace))
            index_entries(info, module, entry, depth + 1);
    }
}

void debug_info_open(struct debug_info *info, const struct ptx_module *module, uint32_t unit)
{
    struct table addresses = {0};
    info->unit = unit;
    if (!module->section_count)
        return;
    choose_addresses(info, module, &addresses);
    write_image(&info->image, module, unit, &addresses);
    table_done(&addresses);
    elf_version(EV_CURRENT);
    info->elf = elf_memory(info->image.data, info->image.length);
    info->dwarf = info->elf ? dwarf_begin_elf(info->elf, DWARF_C_READ, NULL) : NULL;
    Dwarf_Die root;
    for (Dwarf_CU *unit = NULL;
         info->dwarf && dwarf_get_units(info->dwarf, unit, &unit, NULL, NULL, &root, NULL) == 0;)
        index_entries(info, module, &root, 0);
}

void debug_info_done(struct debug_info *info)
{
    dwarf_end(info->dwarf);
    elf_end(info->elf);
    text_done(&info->image);
    free(info->symbols);
    table_done(&info->entries);
}

bool debug_info_entry(const struct debug_info *info, const void *ptx, Dwarf_Die *entry)
{
    Dwarf_Off offset = table_get(&info->entries, (uintptr_t)ptx);
    return offset && dwarf_offdie(info->dwarf, offset, entry);
}

uint32_t debug_info_instruction(Dwarf_Addr address)
{
    return (uint32_t)address;
}

const struct ptx_variable *debug_info_symbol(const struct debug_info *info, Dwarf_Addr address)
{
    return address - SYMBOL_BASE < info->symbol_count ? info->symbols[address - SYMBOL_BASE] : NULL;
}

uint64_t debug_info_number(Dwarf_Die *entry, unsigned attribute)
{
    Dwarf_Attribute found;
    Dwarf_Word value = 0;
    return dwarf_formudata(dwarf_attr_integrate(entry, attribute, &found), &value) == 0 ? value : 0;
}

const char *debug_info_name(Dwarf_Die *entry)
{
    Dwarf_Attribute found;
    return dwarf_formstring(dwarf_attr_integrate(entry, DW_AT_name, &found));
}
