#include "parsers/format.h"

static void read_speedscope(Reader *reader)
{
    reader_fail(reader, "this format is not read yet");
}

const Format speedscope_format = {.name = "speedscope", .summary = "", .read = read_speedscope};
