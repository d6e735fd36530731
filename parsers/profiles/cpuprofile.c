#include "parsers/format.h"

static void read_cpuprofile(Reader *reader)
{
    reader_fail(reader, "this format is not read yet");
}

const Format cpuprofile_format = {.name = "cpuprofile", .summary = "", .read = read_cpuprofile};
