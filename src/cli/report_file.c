/* The file of --report. */
#include "src/cli/report_file.h"

#include "checker/base/alloc.h"
#include "checker/base/files.h"
#include "checker/base/message.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

char *report_file_refusal(const struct invocation *invocation)
{
    const char *path = cli_value(invocation, "--report");
    for (size_t i = 0; path && i < invocation->operand_count; i++) {
        if (file_is_same(path, invocation->operands[i]))
            return message("run.report-is-source", "path", path, NULL);
    }
    return NULL;
}

int report_file_write(const struct invocation *invocation, const struct report *report)
{
    const char *path = cli_value(invocation, "--report");
    if (!path)
        return report_exit_status(report);
    cJSON *json = report_to_json(report);
    char *printed = cJSON_PrintUnformatted(json);
    char *text = xasprintf("%s\n", printed);
    int status = report_exit_status(report);
    if (!file_write(path, text, strlen(text)))
        status =
            cli_fail(message("run.cannot-report", "path", path, "reason", strerror(errno), NULL));
    free(text);
    cJSON_free(printed);
    cJSON_Delete(json);
    return status;
}
