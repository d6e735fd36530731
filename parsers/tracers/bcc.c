#include "parsers/format.h"

static void read_bcc(Reader *reader)
{
    reader_fail(reader, "this format is not read yet");
}

const Format bcc_format = {.name = "bcc", .summary = "", .read = read_bcc};
