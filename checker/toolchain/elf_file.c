/* libelf finds the sections, and we take their contents from our own copy of the file. */
#include "checker/toolchain/elf_file.h"

#include "checker/toolchain/scratch.h"

#include <stdlib.h>
#include <string.h>

bool elf_file_read(struct elf_file *file, const char *path)
{
    *file = (struct elf_file){0};
    file->bytes = scratch_read("", path, &file->length);
    elf_version(EV_CURRENT);
    file->elf = file->bytes ? elf_memory(file->bytes, file->length) : NULL;
    return elf_kind(file->elf) == ELF_K_ELF;
}

void elf_file_done(struct elf_file *file)
{
    elf_end(file->elf);
    free(file->bytes);
}

static const Elf64_Shdr *find_section(const struct elf_file *file, const char *wanted)
{
    size_t names = 0;
    if (elf_getshdrstrndx(file->elf, &names) != 0)
        return NULL;
    for (Elf_Scn *section = NULL; (section = elf_nextscn(file->elf, section));) {
        const Elf64_Shdr *header = elf64_getshdr(section);
        const char *name = header ? elf_strptr(file->elf, names, header->sh_name) : NULL;
        if (name && strcmp(name, wanted) == 0 && header->sh_offset <= file->length &&
            header->sh_size <= file->length - header->sh_offset)
            return header;
    }
    return NULL;
}

const char *elf_file_section(const struct elf_file *file, const char *name, size_t *size)
{
    const Elf64_Shdr *header = find_section(file, name);
    *size = header ? header->sh_size : 0;
    return header ? file->bytes + header->sh_offset : NULL;
}

struct words elf_file_symbols(const struct elf_file *file, bool defined)
{
    struct words names = {0};
    const Elf64_Shdr *table = find_section(file, ".symtab");
    for (size_t i = 0; table && i < table->sh_size / sizeof(Elf64_Sym); i++) {
        Elf64_Sym symbol;
        memcpy(&symbol, file->bytes + table->sh_offset + i * sizeof symbol, sizeof symbol);
        const char *name = elf_strptr(file->elf, table->sh_link, symbol.st_name);
        if (name && ELF64_ST_BIND(symbol.st_info) != STB_LOCAL &&
            (symbol.st_shndx != SHN_UNDEF) == defined)
            words_add(&names, name);
    }
    return names;
}

void elf_file_weaken(struct elf_file *file)
{
    const Elf64_Shdr *table = find_section(file, ".symtab");
    for (size_t i = 0; table && i < table->sh_size / sizeof(Elf64_Sym); i++) {
        Elf64_Sym symbol;
        char *place = file->bytes + table->sh_offset + i * sizeof symbol;
        memcpy(&symbol, place, sizeof symbol);
        if (ELF64_ST_BIND(symbol.st_info) == STB_GLOBAL && symbol.st_shndx != SHN_UNDEF)
            symbol.st_info = ELF64_ST_INFO(STB_WEAK, ELF64_ST_TYPE(symbol.st_info));
        memcpy(place, &symbol, sizeof symbol);
    }
}
