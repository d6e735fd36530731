#include "parsers/format.h"

static void read_bpftrace(Reader *reader)
{
    reader_fail(reader, "this format is not read yet");
}

const Format bpftrace_format = {.name = "bpftrace", .summary = "", .read = read_bpftrace};
