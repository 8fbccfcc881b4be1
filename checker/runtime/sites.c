/* Reads the program's line table through libdw, and remembers each address that it was asked. */
#include "checker/runtime/sites.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/words.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <stdlib.h>
#include <string.h>

enum { REMEMBERED = 2039 };

struct sites {
    const struct device_code *code;
    bool opened;
    int descriptor;
    Dwarf *dwarf;
    Dwarf_Die unit; /* that holds the address which is being looked up */
    struct words paths;
    struct host_site remembered[REMEMBERED];
};

struct sites *sites_new(int executable, const struct device_code *code)
{
    struct sites *sites = xcalloc(1, sizeof *sites);
    sites->code = code;
    sites->descriptor = executable;
    return sites;
}

/* What we link in has no debug information, so every unit is the user's. */
static bool find_unit(struct sites *sites, uint32_t address)
{
    if (!sites->opened)
        sites->dwarf = dwarf_begin(sites->descriptor, DWARF_C_READ);
    sites->opened = true;
    Dwarf_CU *unit = NULL;
    while (sites->dwarf &&
           dwarf_get_units(sites->dwarf, unit, &unit, NULL, NULL, &sites->unit, NULL) == 0) {
        if (dwarf_haspc(&sites->unit, address) == 1)
            return true;
    }
    return false;
}

/* Each unit was compiled in a folder of its own, so only whole paths tell their files apart. */
static const char *whole_path(struct sites *sites, const char *file)
{
    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr(&sites->unit, DW_AT_comp_dir, &attribute));
    if (file[0] == '/' || !folder)
        return file;
    char *path = path_join(folder, strncmp(file, "./", 2) == 0 ? file + 2 : file);
    for (size_t i = 0; i < sites->paths.count; i++) {
        if (strcmp(sites->paths.items[i], path) == 0) {
            free(path);
            return sites->paths.items[i];
        }
    }
    words_take(&sites->paths, path);
    return path;
}

/* On the host, each of the program's source files counts as the file under test. */
static struct location locate(struct sites *sites, const char *file, Dwarf_Word line)
{
    const struct device_code *code = sites->code;
    if (!file)
        return (struct location){.line = (uint32_t)line};
    file = whole_path(sites, file);
    for (uint32_t i = 0; line && i < code->file_count; i++) {
        if (code->files[i].compiled_path && strcmp(file, code->files[i].compiled_path) == 0)
            return (struct location){
                file, code->file_count > 1 ? host_line_in(i, (uint32_t)line) : (uint32_t)line,
                .owner = OWNER_UNDER_TEST};
    }
    return (struct location){file, (uint32_t)line,
                             .owner = owner_of(&(struct owners){.toolkit = code->toolkit}, file)};
}

static Dwarf_Word number_of(Dwarf_Die *entry, unsigned name)
{
    Dwarf_Attribute attribute;
    Dwarf_Word value = 0;
    return dwarf_formudata(dwarf_attr(entry, name, &attribute), &value) == 0 ? value : 0;
}

/* The places of one address are given from the outside in, so the innermost is the one that stays.
 */
static void enter(struct host_site *site, struct location location)
{
    if (owner_is_user(location.owner))
        site->location = location;
    if (location.owner == OWNER_UNDER_TEST)
        site->line = location.line;
}

/* Even unoptimised code inlines __forceinline__ functions, which then have no frame of their own.
 */
static void enter_inlined_calls(struct sites *sites, struct host_site *site)
{
    Dwarf_Files *files = NULL;
    Dwarf_Die entry;
    if (dwarf_getsrcfiles(&sites->unit, &files, NULL) != 0)
        return;
    int status = dwarf_child(&sites->unit, &entry);
    while (status == 0) {
        int tag = dwarf_tag(&entry);
        bool is_code = tag == DW_TAG_subprogram || tag == DW_TAG_lexical_block ||
                       tag == DW_TAG_inlined_subroutine;
        if (!is_code || dwarf_haspc(&entry, site->address) != 1) {
            status = dwarf_siblingof(&entry, &entry);
            continue;
        }
        if (tag == DW_TAG_inlined_subroutine) {
            const char *file = dwarf_filesrc(files, number_of(&entry, DW_AT_call_file), NULL, NULL);
            enter(site, locate(sites, file, number_of(&entry, DW_AT_call_line)));
        }
        status = dwarf_child(&entry, &entry);
    }
}

static struct host_site read_site(struct sites *sites, uint32_t address)
{
    struct host_site site = {.address = address};
    Dwarf_Line *row = find_unit(sites, address) ? dwarf_getsrc_die(&sites->unit, address) : NULL;
    int line = 0;
    if (!row || dwarf_lineno(row, &line) != 0)
        return site;
    struct location own = locate(sites, dwarf_linesrc(row, NULL, NULL), (Dwarf_Word)line);
    if (own.owner != OWNER_UNDER_TEST)
        enter_inlined_calls(sites, &site);
    enter(&site, own);
    site.in_library = own.owner == OWNER_CUDA_LIBRARY;
    return site;
}

struct host_site sites_find(struct sites *sites, const uint32_t *frames, size_t count)
{
    struct host_site found = {0};
    for (size_t i = 0; i < count && frames[i] && !found.line; i++) {
        struct host_site *known = &sites->remembered[frames[i] % REMEMBERED];
        if (known->address != frames[i])
            *known = read_site(sites, frames[i]);
        if (!found.location.line)
            found.location = known->location;
        found.line = known->line;
        found.address = known->address;
        found.in_library |= known->in_library;
    }
    return found;
}

void sites_free(struct sites *sites)
{
    if (sites->dwarf)
        dwarf_end(sites->dwarf);
    words_done(&sites->paths);
    free(sites);
}
