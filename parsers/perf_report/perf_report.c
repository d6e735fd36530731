#include "parsers/format.h"

static void read_perf_report(Reader *reader)
{
    reader_fail(reader, "this format is not read yet");
}

const Format perf_report_format = {.name = "perf-report", .summary = "", .read = read_perf_report};
