/* Joins three things with `ld -r`: the unit's own object, the stand-in with the launcher, and some
 * generated C that holds the unit's record. */
#include "src/nvcc/object.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/base/places.h"
#include "checker/runtime/linked_program.h"
#include "checker/runtime/program.h"
#include "checker/toolchain/elf_file.h"
#include "checker/toolchain/relocatable.h"
#include "checker/toolchain/scratch.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#define GLUE_FILE "glue.c"
#define RECORD_FILE "record"
#define RUNTIME_FILE "runtime.o"
#define TWIN_ENDING ".device_code"

/* False with `error` set. elf_file_done follows either way. */
static bool read_runtime(const struct toolchain *toolchain, struct elf_file *runtime, char **error)
{
    char *data = place_of_data("");
    char *launcher = place_of_data("assets/harness/launcher.c");
    char *standin = host_program_standin(toolchain, NULL, error);
    struct support_request request = {.toolchain = toolchain,
                                      .sources = WORDS(launcher, standin),
                                      .options = WORDS("-g0", "-I", data)};
    char *both = standin ? build_support(&request, error) : NULL;
    *runtime = (struct elf_file){0};
    if (both && !elf_file_read(runtime, both))
        *error = message("compile.unreadable", "path", both, "reason", strerror(errno), NULL);
    free(both);
    free(standin);
    free(launcher);
    free(data);
    return !*error;
}

static void add_string(struct text *glue, const char *name, const char *value)
{
    text_addf(glue, "__attribute__((weak)) const char %s[] = \"", name);
    for (; *value; value++)
        text_addf(glue, "\\%03o", (unsigned char)*value);
    text_add(glue, "\";\n");
}

static void add_launcher_strings(struct text *glue)
{
    char *cutor = realpath(PROCESS_OWN_PROGRAM, NULL);
    char *missing = message("as-nvcc.cutor-missing", "path", cutor ? cutor : "cutor", NULL);
    add_string(glue, "launcher_cutor", cutor ? cutor : "cutor");
    add_string(glue, "launcher_cutor_missing", missing);
    free(missing);
    free(cutor);
}

/* Without a stub, a call that the stand-in lacks would go to NVIDIA's library. */
static void add_stubs(struct text *glue, const struct unit *unit, const struct elf_file *runtime,
                      const char *registration)
{
    struct elf_file object;
    elf_file_read(&object, unit->path);
    struct words needed = elf_file_symbols(&object, false);
    struct words present = elf_file_symbols(runtime, true);
    struct text missing = {0};
    words_add(&present, registration);
    for (size_t i = 0; i < needed.count; i++) {
        size_t k = 0;
        while (k < present.count && strcmp(present.items[k], needed.items[i]) != 0)
            k++;
        if (k == present.count)
            text_addf(&missing, "%s\n", needed.items[i]);
    }
    char *stubs = host_program_stubs(text_string(&missing));
    text_add(glue, stubs ? stubs : "");
    free(stubs);
    text_done(&missing);
    words_done(&present);
    words_done(&needed);
    elf_file_done(&object);
}

/* Each device symbol gets a twin that the host's linker sees. So that linker takes a member out of
 * a static library for its device code, and names a device function that is defined nowhere. */
static void add_device_symbols(struct text *glue, const struct unit *unit)
{
    struct words defined = relocatable_symbols(unit->ptx, true);
    struct words needed = relocatable_symbols(unit->ptx, false);
    for (size_t i = 0; i < defined.count; i++)
        text_addf(glue, "__attribute__((weak)) char has_%zu __asm__(\"%s" TWIN_ENDING "\") = 1;\n",
                  i, defined.items[i]);
    for (size_t i = 0; i < needed.count; i++)
        text_addf(glue,
                  "extern char needs_%zu __asm__(\"%s" TWIN_ENDING "\");\n"
                  "__attribute__((used)) static char *use_%zu = &needs_%zu;\n",
                  i, needed.items[i], i, i);
    words_done(&needed);
    words_done(&defined);
}

static void add_unit(struct text *glue, const struct unit *unit, const struct elf_file *runtime)
{
    char *registration = relocatable_register_name(unit);
    text_add(glue, "__asm__(\".pushsection " LINKED_SECTION "\\n.incbin \\\"" RECORD_FILE
                   "\\\"\\n.popsection\");\n");
    if (unit->is_relocatable) {
        add_device_symbols(glue, unit);
        text_addf(glue,
                  "void " RELOCATABLE_REGISTER "(void *);\n"
                  "void %s(void *contents) { " RELOCATABLE_REGISTER "(contents); }\n",
                  registration);
    }
    add_stubs(glue, unit, runtime, registration);
    free(registration);
}

static char *cannot_write(void)
{
    return message("compile.cannot-write", "reason", strerror(errno), NULL);
}

/* Compiles the glue, and joins it with `objects`. */
static char *join(const struct toolchain *toolchain, const struct scratch *scratch,
                  const char *glue, const char *const *objects, const char *path)
{
    if (!scratch_write(scratch->folder, GLUE_FILE, glue, strlen(glue)))
        return cannot_write();
    struct words arguments = {0};
    struct process_result result;
    words_add_all(&arguments, WORDS(toolchain->host_compiler, "-r", "-nostdlib", "-fPIC", "-o"));
    words_take(&arguments, path_absolute(path));
    words_add_all(&arguments, objects);
    words_add_all(&arguments, WORDS("-xc", GLUE_FILE));
    scratch_run(
        scratch,
        (struct process_request){.arguments = words_list(&arguments),
                                 .environment = (const char *const *)toolchain->environment},
        &result);
    char *error = result.end == PROCESS_EXITED && result.code == 0
                      ? NULL
                      : message("as-nvcc.cannot-write", "path", path, "log",
                                text_string(&result.errors), NULL);
    process_result_done(&result);
    words_done(&arguments);
    return error;
}

char *object_write(const struct toolchain *toolchain, const struct unit *unit, const char *path)
{
    char *error = NULL;
    struct elf_file runtime;
    struct scratch scratch = {0};
    struct text glue = {0};
    struct text record = {0};
    if (read_runtime(toolchain, &runtime, &error)) {
        add_launcher_strings(&glue);
        if (unit) {
            add_unit(&glue, unit, &runtime);
            linked_program_add_record(&record, unit);
        }
        elf_file_weaken(&runtime);
        if (scratch_init(&scratch) &&
            scratch_write(scratch.folder, RUNTIME_FILE, runtime.bytes, runtime.length) &&
            scratch_write(scratch.folder, RECORD_FILE, text_string(&record), record.length))
            error = join(toolchain, &scratch, glue.data,
                         WORDS(RUNTIME_FILE, unit ? unit->path : NULL), path);
        else
            error = cannot_write();
    }
    text_done(&record);
    text_done(&glue);
    scratch_done(&scratch);
    elf_file_done(&runtime);
    return error;
}

char *object_write_empty(const struct toolchain *toolchain, const char *path)
{
    struct scratch scratch;
    char *error =
        scratch_init(&scratch) ? join(toolchain, &scratch, "", NULL, path) : cannot_write();
    scratch_done(&scratch);
    return error;
}
