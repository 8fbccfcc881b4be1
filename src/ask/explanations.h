/* The tutor's explanations without a finding: example names stand in for the learner's own. */
#ifndef CUTOR_ASK_EXPLANATIONS_H
#define CUTOR_ASK_EXPLANATIONS_H

#include "checker/report/finding.h"

struct general_explanation {
    enum finding_kind kind;
    char *text;      /* the cause and the steps, in the language of the messages */
    bool is_special; /* it is for only some findings of its kind */
};

struct general_explanations {
    struct general_explanation *items;
    size_t count;
};

struct general_explanations explanations_load(void);
void explanations_done(struct general_explanations *explanations);

#endif
