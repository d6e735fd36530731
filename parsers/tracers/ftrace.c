#include "parsers/format.h"

static void read_ftrace(Reader *reader)
{
    reader_fail(reader, "this format is not read yet");
}

const Format ftrace_format = {.name = "ftrace", .summary = "", .read = read_ftrace};
