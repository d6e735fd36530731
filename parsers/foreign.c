#include "parsers/foreign.h"

#include "parsers/scan.h"

typedef struct {
    Span start;           /* what the input begins with */
    const char *contains; /* and what else its first lines hold, or NULL */
    const char *advice;
} Foreign;

#define START(literal)                                                                             \
    {                                                                                              \
        literal, sizeof(literal) - 1                                                               \
    }

#define UTF16 "is UTF-16 text; save it as UTF-8, or use `iconv -f UTF-16 -t UTF-8`"
#define CALLGRIND                                                                                  \
    "is callgrind output, which has calls but no stacks; for a table of functions use "            \
    "`callgrind_annotate FILE`, or record with `perf record -g`"
#define ARCHIVE "is an archive of files; unpack it, and name the profile inside"

static const Foreign FOREIGN[] = {
    {START("\xFF\xFE"), NULL, UTF16},
    {START("\xFE\xFF"), NULL, UTF16},
    {START("FLR\0"), NULL,
     "is a Java Flight Recorder (JFR) file; convert it with async-profiler's "
     "`jfrconv -o collapsed FILE out.folded`"},
    {START("\x17\x08\x44tracing"), NULL,
     "is trace-cmd's trace.dat; use `trace-cmd report FILE | flamepress`"},
    {START("# callgrind format"), NULL, CALLGRIND},
    {START("version: "), "\ncreator: callgrind", CALLGRIND},
    {START("Nettrace"), NULL,
     "is a .NET trace; convert it with `dotnet-trace convert --format speedscope FILE`"},
    {START("gmon\1"), NULL,
     "is gprof's gmon.out, which has no stacks; record with `perf record -g`"},
    {START("PK\3\4"), NULL,
     "is a ZIP archive or a spreadsheet; unpack it, or save the sheet as CSV"},
    {START("%PDF-"), NULL, "is a PDF; name the profile that it was drawn from, or its SVG"},
    {START("\x89PNG"), NULL, "is a PNG; name the profile that it was drawn from, or its SVG"},
    {START("\177ELF"), NULL, "is a program; record it with `perf record -g`, and name perf.data"},
};

/* With no byte order mark, ASCII in UTF-16 still has a zero in every other byte. */
static bool is_bare_utf16(Span head)
{
    const size_t zero = head.length >= 8 && head.data[0] != '\0';
    for (size_t at = 0; at < 8; at++) {
        if (at >= head.length || (head.data[at] == '\0') != (at % 2 == zero))
            return false;
    }
    return true;
}

const char *foreign_format_advice(Span head)
{
    for (size_t i = 0; i < G_N_ELEMENTS(FOREIGN); i++) {
        const Foreign *foreign = &FOREIGN[i];
        if (span_equals(span_head(head, foreign->start.length), foreign->start) &&
            (!foreign->contains || span_contains(span_head(head, 256), foreign->contains)))
            return foreign->advice;
    }
    if (span_equals(span_head(span_after(head, 257), 6), SPAN("ustar\0")) ||
        span_starts_with(span_after(head, 257), "ustar  "))
        return ARCHIVE;
    return is_bare_utf16(head) ? UTF16 : NULL;
}
