#include "report/formats.h"

const char *severity_name(enum hwgate_severity severity)
{
    return severity == HWGATE_ERROR ? "error" : severity == HWGATE_WARNING ? "warning" : "note";
}

bool results_have_news(struct results results)
{
    EACH (result, results)
        if (!hwgate_result_trouble(*result) || hwgate_result_finding(*result, 0))
            return true;
    return false;
}
