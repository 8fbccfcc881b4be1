/* A page stands alone: it loads nothing, and its policy lets nothing run. */
#include "src/grade/page.h"

#include "checker/base/message.h"
#include "checker/base/utf8.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static const char head[] =
    "<meta charset=\"utf-8\">\n"
    "<meta http-equiv=\"Content-Security-Policy\" "
    "content=\"default-src 'none'; style-src 'unsafe-inline'\">\n"
    "<style>\n"
    "body { margin: 2em; color: #1f2328; background: #fff; font-family: monospace }\n"
    "pre { white-space: pre-wrap; line-height: 1.25 }\n"
    ".strong, .pass, .error, .warning { font-weight: bold }\n"
    ".faint { color: #59636e } .code { color: #0550ae } .literal { color: #953800 }\n"
    ".pass { color: #116329 } .error { color: #b3261e } .warning { color: #8250df }\n"
    "</style>\n";

static const char *const classes[ROLE_COUNT] = {
    [ROLE_STRONG] = "strong",  [ROLE_HEADING] = "strong", [ROLE_KEYWORD] = "strong",
    [ROLE_FAINT] = "faint",    [ROLE_COMMENT] = "faint",  [ROLE_CODE] = "code",
    [ROLE_TYPE] = "code",      [ROLE_CUDA] = "code",      [ROLE_NOTE] = "code",
    [ROLE_STRING] = "literal", [ROLE_NUMBER] = "literal", [ROLE_PREPROCESSOR] = "literal",
    [ROLE_PASS] = "pass",      [ROLE_ERROR] = "error",    [ROLE_WARNING] = "warning",
};

char *page_as_text(const struct styled *lines)
{
    struct text text = {0};
    for (size_t i = 0; i < lines->count; i++) {
        for (size_t j = 0; j < lines->lines[i].count; j++)
            text_add(&text, lines->lines[i].spans[j].text);
        text_add_char(&text, '\n');
    }
    return text_take(&text);
}

static void add_escaped(struct text *html, const char *text)
{
    char *shown = utf8_for_terminal(text, strlen(text));
    for (const char *at = shown; *at; at++) {
        if (strchr("<>&\"'", *at))
            text_addf(html, "&#%d;", *at);
        else
            text_add_char(html, *at);
    }
    free(shown);
}

static void add_span(struct text *html, const struct span *span)
{
    if (classes[span->role])
        text_addf(html, "<span class=\"%s\">", classes[span->role]);
    add_escaped(html, span->text);
    if (classes[span->role])
        text_add(html, "</span>");
}

static void add_lines(struct text *html, const struct styled *lines)
{
    text_add(html, "<pre>\n");
    for (size_t i = 0; i < lines->count; i++) {
        for (size_t j = 0; j < lines->lines[i].count; j++)
            add_span(html, &lines->lines[i].spans[j]);
        text_add_char(html, '\n');
    }
    text_add(html, "</pre>\n");
}

void page_add_column(struct text *html, const struct styled *lines)
{
    text_add(html, "<td style=\"vertical-align: top; min-width: 40em; padding-right: 2em\">");
    add_lines(html, lines);
    text_add(html, "</td>\n");
}

char *page_as_html(const struct styled *lines, const char *title, const char *footer)
{
    struct text html = {0};
    text_addf(&html, "<!DOCTYPE html>\n<html lang=\"%s\">\n%s<title>", message_language(), head);
    add_escaped(&html, title);
    text_add(&html, "</title>\n");
    add_lines(&html, lines);
    text_addf(&html, "%s</html>\n", footer);
    return text_take(&html);
}

void page_add_link(struct text *html, const char *path, const char *label)
{
    text_add(html, "<li><a href=\"");
    for (const unsigned char *at = (const unsigned char *)path; *at; at++)
        text_addf(html, isalnum(*at) || strchr("/._-", *at) ? "%c" : "%%%02X", *at);
    text_add(html, "\">");
    add_escaped(html, label);
    text_add(html, "</a></li>\n");
}
