/* A program that the user's own build has linked from the objects of `cutor nvcc`. Each object
 * carries a record of its unit in one section, and the linker puts these one after the other. So
 * the program holds all that is needed to simulate it, whoever linked it and wherever it is. */
#ifndef CUTOR_RUNTIME_LINKED_PROGRAM_H
#define CUTOR_RUNTIME_LINKED_PROGRAM_H

#include "checker/base/text.h"
#include "checker/toolchain/build.h"

#define LINKED_SECTION ".cutor.units"

void linked_program_add_record(struct text *section, const struct unit *unit);
/* Whether the file is an executable or an object, and so no source. */
bool linked_program_is_binary(const char *path);
/* As build_source, but nothing is compiled, and build_gather is left to do. The file under test is
 * the first CUDA file. */
void linked_program_read(const char *path, struct build *program);

#endif
