/* The class at a glance: how each lesson went, its commonest mistakes, and what needs a person. */
#ifndef CUTOR_GRADE_SUMMARY_H
#define CUTOR_GRADE_SUMMARY_H

#include "src/grade/outputs.h"
#include "src/grade/score.h"
#include "src/view/styled.h"

#define SUMMARY_TEXT_PATH "summary.txt"
#define SUMMARY_PAGE_PATH "index.html"

struct summary;

struct summary *summary_new(const struct grading *grading, struct outputs *outputs);
void summary_add(struct summary *summary, const struct scorecard *card);
/* The items of the list that ends the page, as HTML. */
struct text *summary_links(struct summary *summary);
/* Writes the text and the page, which end with `closing`. Gives NULL, or what went wrong. */
char *summary_write(const struct summary *summary, const char *closing);
/* The few lines that end a run. */
void summary_in_brief(const struct summary *summary, struct styled *out);
/* The part of the summary that shows the notices. Unless `in_full`, long lists are cut short. */
void summary_add_notices(const struct notices *notices, struct styled *out, bool in_full);
void summary_free(struct summary *summary);

#endif
