/* A formatter may sort the keys of a case's `data`, so their order must not decide which buffer is
 * the input. Each parameter of reference() gets the entry of its own name. The names come from the
 * debug information (DWARF) of the compiled file, so macros and comments cannot mislead us. */
#include "checker/judge/parameters.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

/* A prototype may use other names, and a copy that the compiler inlined has none of its own. */
static bool is_definition(Dwarf_Die *entry, const char *function)
{
    return dwarf_tag(entry) == DW_TAG_subprogram && dwarf_hasattr(entry, DW_AT_name) &&
           !dwarf_hasattr(entry, DW_AT_declaration) && strcmp(dwarf_diename(entry), function) == 0;
}

static bool find_definition(Dwarf *dwarf, const char *function, Dwarf_Die *entry)
{
    Dwarf_CU *unit = NULL;
    Dwarf_Die root;
    while (dwarf_get_units(dwarf, unit, &unit, NULL, NULL, &root, NULL) == 0) {
        for (int end = dwarf_child(&root, entry); !end; end = dwarf_siblingof(entry, entry)) {
            if (is_definition(entry, function))
                return true;
        }
    }
    return false;
}

void parameters_read(const char *program, const char *function, struct words *names)
{
    int descriptor = open(program, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return;
    Dwarf *dwarf = dwarf_begin(descriptor, DWARF_C_READ);
    Dwarf_Die entry;
    if (dwarf && find_definition(dwarf, function, &entry)) {
        for (int end = dwarf_child(&entry, &entry); !end; end = dwarf_siblingof(&entry, &entry)) {
            const char *name = dwarf_diename(&entry);
            if (dwarf_tag(&entry) == DW_TAG_formal_parameter)
                words_add(names, name ? name : "");
        }
    }
    dwarf_end(dwarf);
    close(descriptor);
}

bool parameters_bind(const struct words *names, const struct test_case *test, struct step *call)
{
    *call = (struct step){.name = "reference", .argument_count = test->datum_count};
    size_t bound = 0;
    for (size_t i = 0; names->count == test->datum_count && i < test->datum_count; i++) {
        for (size_t place = 0; place < names->count; place++) {
            if (strcmp(names->items[place], test->data[i].name) == 0) {
                call->arguments[place] = i;
                bound++;
                break;
            }
        }
    }
    if (bound == test->datum_count)
        return true;
    for (size_t i = 0; i < test->datum_count; i++)
        call->arguments[test->data[i].written_at] = i;
    return false;
}
