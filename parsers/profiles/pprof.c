#include "parsers/format.h"

static void read_pprof(Reader *reader)
{
    reader_fail(reader, "this format is not read yet");
}

const Format pprof_format = {.name = "pprof", .summary = "", .read = read_pprof};
