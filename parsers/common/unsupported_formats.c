#include "parsers/common/unsupported_formats.h"

#include "model/text.h"
#include "parsers/json/json_kind.h"

typedef struct {
    Span start;           /* what the input begins with */
    const char *contains; /* and what else its first lines hold, or NULL */
    const char *advice;
} UnsupportedFormat;

#define START(literal)                                                                             \
    {                                                                                              \
        literal, sizeof(literal) - 1                                                               \
    }

#define UTF16 "is UTF-16 text; save it as UTF-8, or use `iconv -f UTF-16 -t UTF-8`"
#define OLD_PPROF                                                                                  \
    "is in one of pprof's older forms; convert it with `pprof -proto PROGRAM FILE > out.pprof`"
#define VISUAL_STUDIO                                                                              \
    "is a call tree from Visual Studio, whose rows overlap; use `inferno-collapse-vsprof FILE | "  \
    "flamepress`"
#define GO_TEXT "is a Go profile printed for people; save it again without `debug=1`"
#define ARCHIVE "is an archive of files; unpack it, and name the profile inside"

static const UnsupportedFormat UNSUPPORTED_FORMATS[] = {
    {START("\xFF\xFE"), NULL, UTF16},
    {START("\xFE\xFF"), NULL, UTF16},
    {START("<?xml"), "<trace-query-result>",
     "is an export of xctrace; use `inferno-collapse-xctrace FILE | flamepress`, or Deep Copy in "
     "Instruments"},
    {START("Function Stack,"), "CPU Time",
     "is a call tree from VTune; use `inferno-collapse-vtune FILE | flamepress`"},
    {START("Level,Function Name,"), "Inclusive", VISUAL_STUDIO},
    {START(BYTE_ORDER_MARK "Level,Function Name,"), "Inclusive", VISUAL_STUDIO},
    {START("\4\b{"), "version",
     "is a dump of stackprof in Ruby's own format; use `stackprof --json FILE | flamepress`"},
    {START("JOB \""), "\nSAMPLE_UNIT ",
     "is a heap profile of GHC, which has no stacks; record with +RTS -P, and use --metric alloc"},
    {START("hdrbhetb"), NULL, "is an event log of GHC; record with +RTS -P, and name the .prof"},
    {START("NVIDIA Tegra Profiler Report"), NULL,
     "is a report of Nsight Systems; use `nsys stats FILE | flamepress`"},
    {START("SQLite format 3\0"), NULL,
     "is an SQLite database; if it is a GPU's profile, use `nsys stats FILE | flamepress` or "
     "`nvprof -i FILE 2>&1 | flamepress`"},
    {START("#["), "StartTime: ",
     "is an interval log of HdrHistogram; have HistogramLogProcessor print its percentiles"},
    {START("\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0"), NULL, OLD_PPROF}, /* gperftools, 64 bits */
    {START("\0\0\0\0\3\0\0\0"), NULL, OLD_PPROF},
    {START("heap profile: "), "] @ ", OLD_PPROF},
    {START("--- heapz "), NULL, OLD_PPROF},
    {START("--- contentionz "), NULL, OLD_PPROF},
    {START("--- threadz "), NULL, OLD_PPROF},
    {START("--- contention:\n"), NULL, GO_TEXT},
    {START("--- mutex:\n"), NULL, GO_TEXT},
    {START("goroutine profile: total "), NULL, GO_TEXT},
    {START("threadcreate profile: total "), NULL, GO_TEXT},
    {START("go 1."), " trace",
     "is a Go execution trace; convert it with `go tool trace -pprof=sync FILE > out.pprof`, or "
     "with net, syscall or sched for sync"},
    {START("heap_v2/"), NULL,
     "is a jemalloc heap profile; use `jeprof --collapsed PROGRAM FILE | flamepress`"},
    {START("v8-version,"), NULL,
     "is the log of `node --prof`; use `node --prof-process FILE | flamepress`, or for stacks "
     "record with `node --cpu-prof`"},
    {START("--------"),
     "\nMassif arguments:", "is ms_print's output; name the massif.out file itself"},
    {START("Nettrace"), NULL,
     "is a .NET trace; convert it with `dotnet-trace convert --format speedscope FILE`"},
    {START("gmon\1"), NULL,
     "is gprof's gmon.out, which has no names; use `gprof PROGRAM gmon.out | flamepress`"},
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

const char *unsupported_format_advice(Span head)
{
    for (size_t i = 0; i < G_N_ELEMENTS(UNSUPPORTED_FORMATS); i++) {
        const UnsupportedFormat *format = &UNSUPPORTED_FORMATS[i];
        if (span_starts_with_span(head, format->start) &&
            (!format->contains || span_contains(span_head(head, 256), format->contains)))
            return format->advice;
    }
    if (span_starts_with_span(span_after(head, 257), SPAN("ustar\0")) ||
        span_starts_with(span_after(head, 257), "ustar  "))
        return ARCHIVE;
    return is_bare_utf16(head) ? UTF16 : json_refusal(head);
}
