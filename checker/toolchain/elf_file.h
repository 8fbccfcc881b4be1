/* An object or a program in memory, read with libelf. */
#ifndef CUTOR_TOOLCHAIN_ELF_FILE_H
#define CUTOR_TOOLCHAIN_ELF_FILE_H

#include "checker/base/words.h"

#include <libelf.h>
#include <stdbool.h>

struct elf_file {
    char *bytes;
    size_t length;
    Elf *elf;
};

/* False when it cannot be read or is no ELF file. elf_file_done follows either way. */
bool elf_file_read(struct elf_file *file, const char *path);
void elf_file_done(struct elf_file *file);

/* Points into `bytes`. NULL, with a size of 0, when there is no such section. */
const char *elf_file_section(const struct elf_file *file, const char *name, size_t *size);
/* The global symbols that it defines, or those that it needs. The caller ends with words_done. */
struct words elf_file_symbols(const struct elf_file *file, bool defined);
/* Makes each global definition in `bytes` weak, so that a link may meet it more than once. */
void elf_file_weaken(struct elf_file *file);

#endif
