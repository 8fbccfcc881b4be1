/* The file of --report. */
#ifndef CUTOR_CLI_REPORT_FILE_H
#define CUTOR_CLI_REPORT_FILE_H

#include "checker/report/report.h"
#include "src/cli/cli.h"

/* NULL, or a sentence to free when the file is one of the command's sources. */
char *report_file_refusal(const struct invocation *invocation);
/* Writes it, if it is asked for. Gives the command's exit status. */
int report_file_write(const struct invocation *invocation, const struct report *report);

#endif
