/* Text that has words and numbers, and is no profile. */
#include "tests/checks.h"

static void assert_unknown(const char *text)
{
    assert_refused(text, (ReadOptions){0}, "is in no format");
}

static char *after_prose(int sentences, const char *data)
{
    GString *text = g_string_new(NULL);
    for (int i = 0; i < sentences; i++)
        g_string_append(text, "This tool traces all the slow reads and writes.\n");
    return g_string_free(g_string_append(g_string_append_c(text, '\n'), data), false);
}

static void logs_are_refused(void **state)
{
    assert_unknown("2031-01-01 12:00:00,up,started,200\n2031-01-01 12:00:01,up,slow,300\n");
    assert_unknown("Jan  1 12:00:00 sshd[12]: from port 22\nJan  1 12:00:01 sshd[13]: port 2222\n");
    assert_unknown("Jan 1 | INFO | started | 12\nJan 1 | WARN | slow | 13\n");
    assert_reads_as("Time,Event,Count\n12:00:00,a,2\n12:00:01,a,3\n", "table", "a 5\n");
}

static void code_is_refused(void **state)
{
    assert_unknown("static const Pair pairs[] = {\n    {\"a\", 1},\n    {\"b\", 2},\n};\n");
    assert_unknown("call(a, 1,\n     b, 2,\n     c, 3);\n");
    assert_unknown("load->rgb(255,230,55)\nsend->rgb(244,125,43)\n");
    assert_reads_as("f(a,1,b) 5\ng(a,2,b) 3\n", "folded", "f(a,1,b) 5\ng(a,2,b) 3\n");
    assert_unknown("#!/bin/sh\nsleep 10\nexit 1\n");
}

static void a_manual_is_refused_where_a_message_is_read(void **state)
{
    const char *table = "Event,Count\na,1\nb,2\n";
    g_autofree char *message = after_prose(10, table);
    assert_reads_as(message, "table", "a 1\nb 2\n");
    g_autofree char *manual = after_prose(30, table);
    assert_unknown(manual);
    assert_folds_with(manual, (ReadOptions){.format = "table"}, "a 1\nb 2\n");
    g_autofree char *fenced = after_prose(30, "```\nEvent,Count\na,1\nb,2\n```\n");
    assert_reads_as(fenced, "table", "a 1\nb 2\n");
    g_autofree char *quoted_record =
        after_prose(30, "  sh-470  [001] .N.. 41.045894: event: text\n");
    assert_unknown(quoted_record);
}

static void rows_may_be_sentences(void **state)
{
    g_autoptr(GString) text = g_string_new("Count,Event\n");
    for (int i = 0; i < 30; i++)
        g_string_append(text, "2,time that was spent in the collector\n");
    assert_reads_as(text->str, "table", "time that was spent in the collector 60\n");
}

static void binary_files_are_refused(void **state)
{
    g_autoptr(GString) bytes = g_string_new_len("\0\n", 2);
    for (int i = 0; i < 20; i++)
        g_string_append(bytes, "\1\2`\3\n7\n");
    g_autoptr(GError) error = NULL;
    assert_null(
        read_input_from_memory((Span){bytes->str, bytes->len}, "input", &(ReadOptions){0}, &error));
    assert_contains(error->message, "is in no format");
}

static void amounts_that_are_all_zero_are_named_as_the_cause(void **state)
{
    assert_refused("name,errors\na,0\nb,0\n", (ReadOptions){0}, "has only zeros");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(logs_are_refused),
        cmocka_unit_test(code_is_refused),
        cmocka_unit_test(a_manual_is_refused_where_a_message_is_read),
        cmocka_unit_test(rows_may_be_sentences),
        cmocka_unit_test(binary_files_are_refused),
        cmocka_unit_test(amounts_that_are_all_zero_are_named_as_the_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
