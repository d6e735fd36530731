#include "parsers/format.h"

static void read_latency_stats(Reader *reader)
{
    reader_fail(reader, "this format is not read yet");
}

const Format latency_stats_format = {
    .name = "latency-stats", .summary = "", .read = read_latency_stats};
