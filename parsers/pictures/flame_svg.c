#include "parsers/format.h"

static void read_flame_svg(Reader *reader)
{
    reader_fail(reader, "this format is not read yet");
}

const Format flame_svg_format = {.name = "flame-svg", .summary = "", .read = read_flame_svg};
