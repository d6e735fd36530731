#include "parsers/format.h"

static void read_perf_data(Reader *reader)
{
    reader_fail(reader, "this format is not read yet");
}

const Format perf_data_format = {
    .name = "perf-data", .is_binary = true, .summary = "", .read = read_perf_data};
