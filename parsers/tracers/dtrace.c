#include "parsers/format.h"

static void read_dtrace(Reader *reader)
{
    reader_fail(reader, "this format is not read yet");
}

const Format dtrace_format = {.name = "dtrace", .summary = "", .read = read_dtrace};
