/* Lists the user's own headers. The system's change only with the compiler. */
#include "src/nvcc/make_rule.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"
#include "checker/base/text.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

static void add_name(struct text *rule, const char *name)
{
    while (strncmp(name, "./", 2) == 0)
        name += 2;
    for (; *name; name++) {
        if (strchr(" #$", *name))
            text_add_char(rule, *name == '$' ? '$' : '\\');
        text_add_char(rule, *name);
    }
}

char *make_rule_write(const struct command_line *line, const struct unit *unit, const char *object)
{
    struct text rule = {0};
    struct text empty_rules = {0};
    add_name(&rule, line->rule_target ? line->rule_target : object);
    text_add(&rule, " : ");
    add_name(&rule, unit->source_path);
    for (size_t i = 0; i < unit->includes.count; i++) {
        char *header = unit_real_path(unit, unit->includes.items[i]);
        if (!header)
            continue;
        text_add(&rule, " \\\n    ");
        add_name(&rule, header);
        add_name(&empty_rules, header);
        text_add(&empty_rules, ":\n");
        free(header);
    }
    text_addf(&rule, "\n%s", line->adds_empty_rules ? text_string(&empty_rules) : "");
    size_t stem = strlen(object) - (path_has_suffix(object, ".o") ? strlen(".o") : 0);
    char *path =
        line->rule_file ? xstrdup(line->rule_file) : xasprintf("%.*s.d", (int)stem, object);
    char *error = file_write(path, rule.data, rule.length)
                      ? NULL
                      : message("as-nvcc.cannot-write", "path", path, "log", strerror(errno), NULL);
    free(path);
    text_done(&empty_rules);
    text_done(&rule);
    return error;
}
