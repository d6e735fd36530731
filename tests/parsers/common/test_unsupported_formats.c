#include "parsers/common/unsupported_formats.h"
#include "tests/support.h"

static void known_formats_are_named_with_a_way_on(void **state)
{
    const struct {
        Span start;
        const char *advice;
    } cases[] = {
        {SPAN("----------\nCommand: ./a\nMassif arguments: (none)\n"), "massif.out"},
        {SPAN("Nettrace\x14\0\0\0"), "dotnet-trace convert"},
        {SPAN("gmon\1\0\0\0"), "gprof"},
        {SPAN("\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0\0\0\0\0"), "pprof -proto"},
        {SPAN("heap profile: 1: 64 [2: 128] @ heap/1048576\n"), "pprof -proto"},
        {SPAN("goroutine profile: total 4\n1 @ 0x43 0x47\n"), "debug=1"},
        {SPAN("go 1.23 trace\0\0\0"), "go tool trace"},
        {SPAN("heap_v2/524288\n  t*: 1: 64 [0: 0]\n"), "jeprof --collapsed"},
        {SPAN("v8-version,11,3,244,8,0\n"), "--cpu-prof"},
        {SPAN("<?xml version=\"1.0\"?>\n<trace-query-result>\n"), "xctrace"},
        {SPAN("Function Stack,CPU Time:Self,Module\nTotal,0.0,a\n main,2.0,a\n"), "VTune"},
        {SPAN("Level,Function Name,Elapsed Inclusive Time %\n0,\"a\",100.00\n"), "Visual Studio"},
        {SPAN("\4\b{\20:\fversionf"), "stackprof --json"},
        {SPAN("JOB \"mill\"\nDATE \"\"\nSAMPLE_UNIT \"seconds\"\n"), "--metric alloc"},
        {SPAN("SQLite format 3\0"), "nsys stats"},
        {SPAN("#[Histogram log format version 1.3]\n#[StartTime: 1.0]\n"), "HistogramLogProcessor"},
        {SPAN("\xFF\xFE"
              "a\0"),
         "UTF-16"},
        {SPAN("a\0;\0b\0 \0001\0"), "UTF-16"},
        {SPAN("PK\3\4"), "ZIP"},
        {SPAN("%PDF-1.7"), "PDF"},
        {SPAN("\x89PNG\r\n"), "PNG"},
        {SPAN("\177ELF\2"), "is a program"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_bytes_refused(cases[i].start, (ReadOptions){0}, cases[i].advice);

    char tar[512] = "perf.data";
    g_strlcpy(tar + 257, "ustar", 6);
    assert_bytes_refused((Span){tar, sizeof tar}, (ReadOptions){0}, "archive of files");
}

static void stacks_that_start_alike_are_read(void **state)
{
    static const char *const stacks[] = {"{main};run 2\n", "[unknown];run 2\n", "FLR;run 2\n",
                                         "gmon_start;run 2\n", "events: run 2\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(stacks); i++)
        assert_null(unsupported_format_advice(span_of(stacks[i])));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(known_formats_are_named_with_a_way_on),
        cmocka_unit_test(stacks_that_start_alike_are_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
