#include "parsers/heap/valgrind_frame.h"

#include "parsers/common/scan.h"
#include "parsers/dumps/dump_lines.h"

Frame parse_valgrind_frame(Span text)
{
    if (span_starts_with(text, "0x"))
        take_through(&text, ": ");
    Frame frame = {.name = text};
    const char *open = span_ends_with(text, ")") ? find_opening_parenthesis(text) : NULL;
    if (open && open > text.data && open[-1] == ' ') {
        Span place = span_between(open + 1, span_end(text) - 1);
        if (take_prefix(&place, "in "))
            frame.module = place;
        else if (take_source_position(&place, &frame.line))
            frame.line_file = place;
        if (frame.module.length > 0 || frame.line_file.length > 0)
            frame.name = span_trim(span_between(text.data, open));
    }
    if (span_is(frame.line_file, "???"))
        frame.line_file = SPAN("");
    if (span_is(frame.name, "???"))
        frame.name = SPAN("");
    return frame;
}
