#include "parsers/format.h"

static void read_ftrace_graph(Reader *reader)
{
    reader_fail(reader, "this format is not read yet");
}

const Format ftrace_graph_format = {
    .name = "ftrace-graph", .summary = "", .read = read_ftrace_graph};
