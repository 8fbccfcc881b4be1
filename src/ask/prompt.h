/* What the model is told. Everything that leaves this machine is put together here. */
#ifndef CUTOR_ASK_PROMPT_H
#define CUTOR_ASK_PROMPT_H

#include "checker/report/report.h"
#include "src/ask/answer.h"

struct prompt_file {
    const char *name, *text;
};

struct prompt {
    const char *question;
    const struct course *course;
    const struct answer *answer;
    const struct lesson *lesson;     /* this and the rest may be NULL */
    const struct prompt_file *files; /* the learner's, for that lesson or a program of their own */
    size_t file_count;
    const struct report *report; /* on that code */
};

/* The body of the chat request. The caller frees it. */
char *prompt_request(const struct prompt *prompt);
/* Tells the learner what is sent and where. The caller frees it. */
char *prompt_disclosure(bool has_lesson, bool has_program);

#endif
