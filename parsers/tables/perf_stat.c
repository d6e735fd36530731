#include "parsers/format.h"

static void read_perf_stat(Reader *reader)
{
    reader_fail(reader, "this format is not read yet");
}

const Format perf_stat_format = {.name = "perf-stat", .summary = "", .read = read_perf_stat};
