#include "parsers/format.h"

static void read_table(Reader *reader)
{
    reader_fail(reader, "this format is not read yet");
}

const Format table_format = {.name = "table", .summary = "", .read = read_table};
