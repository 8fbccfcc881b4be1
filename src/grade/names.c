/* docs/grading.md shows an example of each platform's names. */
#include "src/grade/names.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "src/grade/canvas_name.h"

#include <fnmatch.h>
#include <regex.h>
#include <stdlib.h>
#include <string.h>

/* BEFORE_MATCH stands for a group's number. A pattern that uses it finds the platform's first mark,
 * and never one in the student's own name for the file, which may be a classmate's. */
enum { MOST_GROUPS = 8, BEFORE_MATCH = MOST_GROUPS, MOST_COPY_MARKS = 4 };

#define LATE "(LATE_|late_)?"
/* An upload has a file id, and a typed answer or a link has none. */
#define CANVAS_FILE "([0-9]+_|(text|link)\\.html$)"

/* The numbers say which group holds what; 0: none. The student's own name for it follows. */
static struct pattern {
    enum platform platform;
    const char *text;
    unsigned key, student, attempt, late;
    bool compiled;
    regex_t expression;
} patterns[] = {
    {.platform = PLATFORM_MOODLE,
     .text = "_([0-9]*)_assignsubmission_[a-z]+(_|$)",
     .student = BEFORE_MATCH,
     .key = 1},
    {.platform = PLATFORM_BLACKBOARD,
     .text = "_attempt_([0-9]{4}(-[0-9]{2}){5})(_|\\.txt$)",
     .key = BEFORE_MATCH,
     .attempt = 1},
    {.platform = PLATFORM_GRADESCOPE, .text = "^(submission_[0-9]+)$", .key = 1},
    {.platform = PLATFORM_CANVAS,
     .text = "^" LATE "(anon)_([A-Za-z0-9]{5})_" CANVAS_FILE,
     .late = 1,
     .student = 2,
     .key = 3},
};

/* What Windows, macOS and Linux call a copy, in the commonest languages. */
#define COPY "([CcKk][oO]p(y|ie|ia|io)|[Cc]ópia|[Ss]alin(an)?|копия|副本|複製|コピー|복사본)"

/* Each stands before the extension. */
static struct pattern copy_mark = {
    .text = "(-[0-9]+|-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}" /* Canvas */
            "|[ _+]?\\([0-9]+\\)| [0-9]+"                         /* browsers, macOS */
            "|[ _+-]+" COPY "[0-9]*|的?副本|のコピー"             /* Windows, macOS, Jupyter */
            "| ?\\([^()]*" COPY "[^()]*\\)"                       /* Linux, Dropbox */
            ")\\.[^./]+$"};
static struct pattern copy_prefix = {.text = "^" COPY "( \\([0-9]+\\))?[ _](of|von|de|di|van)[ _]"};

static struct pattern section_name = {
    .text = "^([Ss]ection|SECTION|[Ss]ect?|SECT?)([ _-].+|[0-9A-Z][0-9]*(\\..*)?)$"};
static struct pattern project_folder = {
    .text = "^(src|source|code|cuda|exercises|kernels|old|new|final|backup|v[0-9]+)$"};

static bool matches(struct pattern *pattern, const char *text, regmatch_t groups[MOST_GROUPS])
{
    if (!pattern->compiled && regcomp(&pattern->expression, pattern->text, REG_EXTENDED) != 0)
        alloc_fail();
    pattern->compiled = true;
    return regexec(&pattern->expression, text, MOST_GROUPS, groups, 0) == 0;
}

static struct slice group_of(const char *text, const regmatch_t *groups, unsigned number)
{
    if (number == BEFORE_MATCH)
        return (struct slice){text, (size_t)groups[0].rm_so};
    const regmatch_t *group = &groups[number];
    if (!number || group->rm_so < 0)
        return (struct slice){text, 0};
    return (struct slice){text + group->rm_so, (size_t)(group->rm_eo - group->rm_so)};
}

static void take_late_mark(struct platform_name *name)
{
    size_t mark = strlen("_LATE");
    if (name->student.length > mark &&
        strncasecmp(name->student.start + name->student.length - mark, "_LATE", mark) == 0) {
        name->student.length -= mark;
        name->late = true;
    }
}

static bool parse_by_pattern(const char *path, const char *first, struct platform_name *name)
{
    regmatch_t groups[MOST_GROUPS];
    struct pattern *pattern = patterns;
    while (pattern < patterns + COUNT(patterns) && !matches(pattern, first, groups))
        pattern++;
    if (pattern == patterns + COUNT(patterns))
        return false;
    *name = (struct platform_name){.platform = pattern->platform,
                                   .key = group_of(path, groups, pattern->key),
                                   .student = group_of(path, groups, pattern->student),
                                   .attempt = group_of(path, groups, pattern->attempt),
                                   .late = group_of(path, groups, pattern->late).length > 0,
                                   .rest = path + groups[0].rm_eo};
    return true;
}

static bool parse_canvas(const char *path, const char *first, double usual_file_id,
                         struct platform_name *name)
{
    struct canvas_name parts;
    if (!canvas_name_parse(first, usual_file_id, &parts))
        return false;
    *name = (struct platform_name){.platform = PLATFORM_CANVAS,
                                   .key = {path + parts.student_end + 1, parts.id_length},
                                   .student = {path, parts.student_end},
                                   .attempt = {path, 0},
                                   .rest = path + parts.rest,
                                   .file_id = parts.file_id};
    take_late_mark(name);
    return true;
}

bool name_parse(const char *path, double usual_file_id, struct platform_name *name)
{
    char *first = xstrndup(path, strcspn(path, "/"));
    bool parsed =
        parse_by_pattern(path, first, name) || parse_canvas(path, first, usual_file_id, name);
    if (parsed && *name->rest == '/')
        name->rest++;
    free(first);
    return parsed;
}

static bool starts_as(const char *path, const char *pattern)
{
    return strcmp(pattern, path) == 0 || fnmatch(pattern, path, FNM_LEADING_DIR) == 0;
}

bool name_matches(const char *path, const char *pattern)
{
    struct platform_name name;
    for (const char *part = path; part; part = strchr(part, '/')) {
        part += *part == '/';
        if (starts_as(part, pattern) ||
            (name_parse(part, 0, &name) && *name.rest && starts_as(name.rest, pattern)))
            return true;
    }
    return false;
}

static bool slice_matches(struct pattern *pattern, struct slice slice)
{
    regmatch_t groups[MOST_GROUPS];
    char *text = xstrndup(slice.start, slice.length);
    bool found = matches(pattern, text, groups);
    free(text);
    return found;
}

bool name_is_section(struct slice folder)
{
    return slice_matches(&section_name, folder);
}

bool name_is_project_folder(struct slice folder)
{
    return slice_matches(&project_folder, folder);
}

static size_t ending_length(const char *path, const char *const *endings)
{
    size_t length = strlen(path);
    for (; *endings; endings++) {
        size_t size = strlen(*endings);
        if (length >= size && strcasecmp(path + length - size, *endings) == 0)
            return size;
    }
    return 0;
}

/* Windows hides the .txt that Notepad adds. */
static const char *const answer_endings[] = {".cu", ".cu.txt", NULL};

bool name_is_archive(const char *path)
{
    static const char *const endings[] = {".zip", ".tar", ".gz", ".tgz", ".bz2", ".tbz2",
                                          ".xz",  ".txz", ".7z", ".zst", ".rar", NULL};
    return ending_length(path, endings);
}

bool name_is_answer(const char *path)
{
    return ending_length(path, answer_endings);
}

bool name_is_text(const char *path)
{
    static const char *const endings[] = {".cu", ".cuh", ".h",  ".hpp", ".hh",  ".inl", ".inc",
                                          ".c",  ".cpp", ".cc", ".cxx", ".txt", NULL};
    return ending_length(path, endings);
}

static bool has_part(const char *path, const char *const *parts)
{
    for (; *path; path += *path == '/') {
        size_t length = strcspn(path, "/");
        for (const char *const *part = parts; *part; part++) {
            if (strlen(*part) == length && strncmp(path, *part, length) == 0)
                return true;
        }
        path += length;
    }
    return false;
}

bool name_is_clutter(const char *path)
{
    static const char *const parts[] = {
        "__MACOSX", ".git",      ".svn",        ".vs",
        ".vscode",  ".idea",     ".DS_Store",   ".ipynb_checkpoints",
        ".history", "Thumbs.db", "desktop.ini", NULL};
    return has_part(path, parts) || strncmp(path_name(path), "._", 2) == 0;
}

bool name_is_unsafe(const char *path)
{
    bool has_drive = path[0] && path[1] == ':' && path[2] == '/';
    return path[0] == '/' || has_drive || has_part(path, (const char *const[]){"..", NULL});
}

char *name_without_copy_mark(const char *path)
{
    regmatch_t groups[MOST_GROUPS];
    if (!matches(&copy_mark, path, groups))
        return xstrdup(path);
    return xasprintf("%.*s%s", (int)groups[1].rm_so, path, path + groups[1].rm_eo);
}

bool name_starts_with(const char *path, const char *lesson_id)
{
    char *start = xstrndup(path_name(path), strnlen(path_name(path), strlen(lesson_id)));
    bool same = course_same_id(start, lesson_id);
    free(start);
    return same;
}

static char *with_hyphens(const char *name)
{
    char *copy = xstrdup(name);
    for (char *space = copy; (space = strchr(space, ' '));)
        *space = '-';
    return copy;
}

static void add_spelling(struct words *spellings, const char *name)
{
    words_add(spellings, name);
    if (strchr(name, ' '))
        words_take(spellings, with_hyphens(name));
}

struct words name_spellings(const char *path)
{
    struct words spellings = {0};
    const char *given = path_name(path);
    regmatch_t groups[MOST_GROUPS];
    if (matches(&copy_prefix, given, groups))
        given += groups[0].rm_eo;
    char *name = xstrndup(given, strlen(given) - ending_length(given, WORDS(".txt")));
    /* Windows hides the .txt that Notepad adds, but notes.txt has no other extension. */
    if (!strchr(name, '.')) {
        free(name);
        name = xstrdup(given);
    }
    add_spelling(&spellings, name);
    for (int marks = 0; marks < MOST_COPY_MARKS; marks++) {
        char *shorter = name_without_copy_mark(name);
        bool had_mark = strcmp(shorter, name) != 0;
        free(name);
        name = shorter;
        if (!had_mark)
            break;
        add_spelling(&spellings, name);
    }
    free(name);
    return spellings;
}

bool name_is_build_product(const char *path)
{
    return has_part(path, WORDS("CMakeFiles")) || strstr(path_name(path), ".cudafe1.") ||
           ending_length(path, WORDS(".o", ".obj", ".a", ".so", ".d", ".exe", ".ii", ".ptx",
                                     ".cubin", ".fatbin", ".fatbin.c", "/a.out", "CMakeCache.txt"));
}
