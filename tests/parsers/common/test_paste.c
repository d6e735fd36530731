#include "tests/checks.h"

#define STACKS "main;load 3\nmain;send 2\n"

static void what_surrounds_the_data_changes_nothing(void **state)
{
    static const char *const texts[] = {
        "$ tool --depth 5\n" STACKS "$ \n",
        "root@box:~# tool 5\n" STACKS,
        "PS C:\\work> tool 5\n" STACKS,
        "C:\\work>tool 5\n" STACKS,
        "See run 4\n```text\n" STACKS "```\nand run 5\n",
        "See run 4\n<pre>\n" STACKS "</pre>\n",
        "On day 3\n> > main;load 3\n> > main;send 2\nand day 4\n",
        "\033[32mmain\033[0m;load 3\r\nmain;send\u00A02\r",
        "\uFEFFmain;load 3\rmain;send 2",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(Profile) profile = read_text(texts[i]);
        assert_folded(profile, STACKS);
        assert_int_equal(profile->input->notes->len, 0);
    }
}

static void a_windows_path_is_no_prompt(void **state)
{
    assert_reads_as("C:\\app.py;<module> 3\nC:\\app.py;a->b 2\n", "folded",
                    "C:\\app.py;<module> 3\nC:\\app.py;a->b 2\n");
}

static void line_numbers_stay_true(void **state)
{
    assert_damaged("Hello\r\n```\r\n" STACKS "main;x -1\n```\n", STACKS, "1 line", 5);
}

static void data_outside_the_fence_warns(void **state)
{
    assert_damaged("```\n" STACKS "```\nmain;other 9\nmain;more 4\n", STACKS, "Only the fenced", 0);
}

static char *with_prefix(const char *text, const char *pattern)
{
    GString *prefixed = g_string_new(NULL);
    Span rest = span_of(text);
    int number = 998;
    for (Span line; take_line(&rest, &line);) {
        if (pattern)
            g_string_append_printf(prefixed, "%s%.*s\n", pattern, SPAN_ARGS(line));
        else
            g_string_append_printf(prefixed, "%6d\t%.*s\n", number++, SPAN_ARGS(line));
    }
    return g_string_free(prefixed, false);
}

static void a_prefix_on_every_line_goes(void **state)
{
    static const char *const prefixes[] = {
        NULL,
        "2031-02-03T04:05:06.7654321Z ",
        "2031-02-03T04:05:06.765432Z 01O ",
        "bench\tRun the profiler\t2031-02-03T04:05:06.7654321Z ",
        "[2031-02-03T04:05:06.789Z] ",
        "04:05:06  ",
        "Feb  3 04:05:06 box sh[812]: ",
        "2031-02-03T04:05:06+0100 box kernel: ",
        "[pod/shop-5d9/app] ",
        "[pod/shop-5d9/app] 2031-02-03T04:05:06.7Z ",
        "shop-1  | ",
        "[   12.345678] ",
    };
    static const char *const texts[][2] = {
        {STACKS, STACKS},
        {"$ tool\n" STACKS, STACKS},
        {"    load\n    main\n    -    dd (9)\n        2\n\n", "dd;main;load 2\n"},
        {"sh-7 [001] 5.000001: wake: a\nsh-7 [001] 5.000002: wake: b\n", "wake 2\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(prefixes); i++) {
        for (size_t text = 0; text < G_N_ELEMENTS(texts); text++) {
            g_autofree char *log = with_prefix(texts[text][0], prefixes[i]);
            g_autofree char *message = g_strconcat("From the log:\n\n", log, NULL);
            g_autoptr(Profile) alone = read_text(log);
            g_autoptr(Profile) quoted = read_text(message);
            assert_folded(alone, texts[text][1]);
            assert_folded(quoted, texts[text][1]);
            assert_null(find_note(alone, NOTE_DAMAGE, ""));
        }
    }
}

static void a_column_is_no_prefix(void **state)
{
    assert_reads_as("PID\tName\tCount\n"
                    "    40\tload\t3\n"
                    "    12\tsend\t2\n",
                    "table", "load 3\nsend 2\n");
    assert_refused("04:05:06 INFO took 12\n04:05:07 INFO took 14\n", (ReadOptions){0}, "no format");
}

static void typed_remarks_and_interrupts_go(void **state)
{
    static const char *const texts[] = {
        "main;load 3   <- was 9 before\nmain;send 2 <=== too slow!\n",
        "^Cmain;load 3\nmain;send 2\t← here\n^C\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(Profile) profile = read_text(texts[i]);
        assert_folded(profile, STACKS);
        assert_int_equal(profile->input->notes->len, 0);
    }
    assert_reads_as("    load  <-- this one\n    main\n    -   dd (9)\n        2\n", "bcc",
                    "dd;main;load 2\n");
    assert_reads_as("main;x <- fit 3\nmain;y <- f(x);g 2\n", "folded",
                    "main;x <- fit 3\nmain;y <- f(x);g 2\n");
}

static void a_row_that_starts_with_a_bound_is_no_quotation(void **state)
{
    assert_reads_as("bucket,count\n<1ms,5\n1-5ms,7\n>5ms,3\n", "table",
                    " >5ms 3\n1-5ms 7\n<1ms 5\n");
    assert_reads_as("bucket,count\r\n0-9,5\r\n10-20,7\r\n> 20,3\r\n", "table",
                    " > 20 3\n0-9 5\n10-20 7\n");
    assert_reads_as("Hi,\n> 50.00% [.] a\n> 40.00% [.] b\nAny idea?\n", "perf-report",
                    "a 50\nb 40\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_surrounds_the_data_changes_nothing),
        cmocka_unit_test(a_windows_path_is_no_prompt),
        cmocka_unit_test(a_prefix_on_every_line_goes),
        cmocka_unit_test(a_column_is_no_prefix),
        cmocka_unit_test(typed_remarks_and_interrupts_go),
        cmocka_unit_test(line_numbers_stay_true),
        cmocka_unit_test(data_outside_the_fence_warns),
        cmocka_unit_test(a_row_that_starts_with_a_bound_is_no_quotation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
