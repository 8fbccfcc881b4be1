/* The model answer. The learner's own file stays as it is. */
#include "checker/base/message.h"
#include "src/course/handout.h"
#include "src/tui/keys.h"
#include "src/view/excerpt.h"

#include <stdlib.h>

static void compose_solution(struct tui *tui, struct styled *out)
{
    struct source_map files = handout_solution_files(tui->lesson);
    bool has_any = false;

    styled_say(out, 0, ROLE_HEADING, message("tui.solution.title", NULL));
    for (size_t i = 0; i < files.count; i++) {
        char *source = excerpt_read(files.items[i].path);
        styled_gap(out);
        if (source && files.count > 1)
            styled_paragraph(out, 0, ROLE_STRONG, files.items[i].name);
        if (source)
            excerpt_listing(out, source);
        has_any |= source != NULL;
        free(source);
    }
    if (!has_any) {
        styled_gap(out);
        styled_say(out, 0, ROLE_PLAIN, message("tui.solution.none", NULL));
    }
    source_map_done(&files);
}

const struct screen solution_screen = {.keys = {keys_back, keys_scroll, keys_common},
                                       .compose = compose_solution};
