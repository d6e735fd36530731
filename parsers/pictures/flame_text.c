#include "parsers/format.h"

static void read_flame_text(Reader *reader)
{
    reader_fail(reader, "this format is not read yet");
}

const Format flame_text_format = {.name = "flame-text", .summary = "", .read = read_flame_text};
