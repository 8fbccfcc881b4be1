/* record = FORMAT VERSION LANGUAGE LINKING source_path compiled_path text ptx log folder* ""
 * Each part is a string that ends with a NUL. */
#include "checker/runtime/linked_program.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/hash.h"
#include "checker/base/message.h"
#include "checker/base/places.h"
#include "checker/toolchain/elf_file.h"

#include <stdlib.h>
#include <string.h>

#define FORMAT "cutor-unit-1"

/* nvcc puts a wrapper of this size into one section for each CUDA file. */
#define FAT_BINARY_SECTION ".nvFatBinSegment"
enum { FAT_BINARY_WRAPPER_BYTES = 24 };

static const char *const languages[] = {[UNIT_CUDA] = "cu", [UNIT_CPP] = "c++", [UNIT_C] = "c"};

/* An object holds the stand-in, which can talk only to a cutor with the same protocol. */
static struct hash_name protocol_version(void)
{
    struct hash_name version = {0};
    char *path = place_of_data("checker/runtime/standin/wire.h");
    hash_of_file(path, &version);
    free(path);
    return version;
}

static void add_part(struct text *section, const char *part)
{
    text_add(section, part ? part : "");
    text_add_bytes(section, "", 1);
}

static void add_path(struct text *section, const char *path)
{
    char *absolute = path_absolute(path);
    add_part(section, absolute);
    free(absolute);
}

void linked_program_add_record(struct text *section, const struct unit *unit)
{
    add_part(section, FORMAT);
    add_part(section, protocol_version().hex);
    add_part(section, languages[unit->language]);
    add_part(section, unit->is_relocatable ? "relocatable" : "whole");
    add_path(section, unit->source_path);
    add_part(section, unit->compiled_path);
    add_part(section, unit->text);
    add_part(section, unit->ptx);
    add_part(section, unit->log);
    for (size_t i = 0; i < unit->folders.count; i++)
        add_path(section, unit->folders.items[i]);
    add_part(section, "");
}

struct section {
    const char *at;
    size_t left;
};

/* Empty at the end of the section. */
static const char *take_part(struct section *section)
{
    const char *part = section->at;
    size_t length = section->left ? strnlen(part, section->left) : 0;
    if (length == section->left) {
        section->left = 0;
        return "";
    }
    section->at += length + 1;
    section->left -= length + 1;
    return part;
}

static bool read_record(struct section *section, struct unit *unit)
{
    *unit = (struct unit){0};
    if (strcmp(take_part(section), FORMAT) != 0 ||
        strcmp(take_part(section), protocol_version().hex) != 0)
        return false;
    const char *language = take_part(section);
    for (size_t i = 0; i < COUNT(languages); i++) {
        if (strcmp(language, languages[i]) == 0)
            unit->language = (enum unit_language)i;
    }
    unit->is_relocatable = strcmp(take_part(section), "relocatable") == 0;
    unit->source_path = xstrdup(take_part(section));
    unit->compiled_path = xstrdup(take_part(section));
    unit->text = xstrdup(take_part(section));
    const char *ptx = take_part(section);
    unit->ptx = *ptx ? xstrdup(ptx) : NULL;
    unit->log = xstrdup(take_part(section));
    for (const char *folder; *(folder = take_part(section));)
        words_add(&unit->folders, folder);
    return true;
}

bool linked_program_is_binary(const char *path)
{
    struct elf_file file = {0};
    bool is_binary = !unit_is_source_name(path) && elf_file_read(&file, path);
    elf_file_done(&file);
    return is_binary;
}

/* Gives the key of what is wrong with the file, or NULL. */
static const char *read_units(const struct elf_file *file, struct build *program)
{
    struct section section;
    size_t cuda_units = 0;
    section.at = elf_file_section(file, LINKED_SECTION, &section.left);
    if (!section.left || elf64_getehdr(file->elf)->e_type == ET_REL)
        return "as-nvcc.not-linked";
    while (section.left) {
        struct unit *unit = APPEND(program->units, program->unit_count);
        if (!read_record(&section, unit))
            return "as-nvcc.other-version";
        cuda_units += unit->language == UNIT_CUDA;
    }
    size_t wrapper_bytes = 0;
    elf_file_section(file, FAT_BINARY_SECTION, &wrapper_bytes);
    return wrapper_bytes / FAT_BINARY_WRAPPER_BYTES > cuda_units ? "as-nvcc.foreign-object" : NULL;
}

void linked_program_read(const char *path, struct build *program)
{
    struct elf_file file;
    *program = (struct build){.path = path_absolute(path)};
    const char *problem =
        elf_file_read(&file, path) ? read_units(&file, program) : "as-nvcc.not-linked";
    elf_file_done(&file);
    if (problem) {
        program->status = BUILD_FAILED;
        program->error = message(problem, "path", path, NULL);
        return;
    }
    for (int is_cuda = 1; is_cuda >= 0; is_cuda--) {
        for (struct unit *unit = program->units; unit < program->units + program->unit_count;
             unit++) {
            if ((unit->language == UNIT_CUDA) == is_cuda)
                program_files_add(&program->files, unit->source_path, unit->text);
        }
    }
    program_files_locate(&program->files, program->units, program->unit_count);
}
