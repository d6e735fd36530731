#include "parsers/common/non_profile.h"
#include "tests/checks.h"

static void prose_is_told_from_data(void **state)
{
    static const char *const prose[] = {
        "Hi all,",
        "Here are 2 samples: version 6.1: slow.",
        "Date: Mon, 3 Jan 2022 10:00:00 +0100",
        "https://example.org/issues/12",
        "-- ",
    };
    static const char *const data[] = {"   12", "vfs_read+0x1c", "cycles 1,200", "std::sort"};
    for (size_t i = 0; i < G_N_ELEMENTS(prose); i++)
        assert_false(looks_like_data(span_of(prose[i])));
    for (size_t i = 0; i < G_N_ELEMENTS(data); i++)
        assert_true(looks_like_data(span_of(data[i])));
}

static void text_counts_only_between_data(void **state)
{
    assert_damaged("Hello\na;b 1\nstray\nwords\na;c 2\na;d 3\na;e 4\nBye\n",
                   "a;b 1\na;c 2\na;d 3\na;e 4\n", "2 lines", 3);
}

static void data_counts_wherever_it_stands(void **state)
{
    assert_damaged("a;b 1\na;c 2\n\nBye\nvfs_read\n", "a;b 1\na;c 2\n", "1 line", 5);
}

/* The stray text is longer than a block, so it ends one, fills one and starts one. */
static void blocks_do_not_change_the_count(void **state)
{
    g_autoptr(GString) text = repeat(g_string_new("Hello\n"), "a;b 1\n", 20000);
    repeat(repeat(text, "some stray words\n", 40000), "a;b 1\n", 20000);
    g_string_append(text, "Bye\n");
    for (unsigned jobs = 1; jobs <= 3; jobs++) {
        g_autoptr(Profile) profile =
            read_text_with(text->str, (ReadOptions){.format = "folded", .jobs = jobs});
        const Note *note = find_note(profile, NOTE_DAMAGE, "40,000 lines");
        assert_int_equal(note ? note->line : 0, 20002);
    }
}

static void two_runs_are_not_added_in_silence(void **state)
{
    assert_damaged("Before:\na;b 1\na;c 2\n\nAfter the fix:\na;b 3\n", "a;b 4\na;c 2\n",
                   "--baseline", 5);
    g_autoptr(Profile) one = read_text("After:\na;b 1\na;c 2\n");
    assert_int_equal(one->input->notes->len, 0);
}

static void bad_bytes_are_named(void **state)
{
    assert_damaged("a;caf\xE9 1\n", "a;caf\uFFFD 1\n", "not UTF-8", 0);
    assert_damaged("a;b 1\na;c 2\na;d 1\xA0"
                   "200\n",
                   "a;b 1\na;c 2\n", "not UTF-8", 0);
    g_autoptr(Profile) comment = read_text("# caf\xE9\na;caf\u00E9 1\n");
    assert_int_equal(comment->input->notes->len, 0);
    g_autoptr(Profile) cut = read_text("    read\n    -    caf\xC3 (9)\n        2\n");
    assert_int_equal(cut->input->notes->len, 0);
}

static void missing_symbols_warn_where_they_are_most(void **state)
{
    assert_damaged("a;[libz.so.1] 6\na;0x4f10 1\na;b 3\n", "a;0x4f10 1\na;[libz.so.1] 6\na;b 3\n",
                   "70% of the weight is in code with no symbols", 0);
    assert_damaged("    [unknown] [libz.so.1]\n    -   gz (4)\n        9\n", "gz;[libz.so.1] 9\n",
                   "no symbols, such as libz.so.1. Profile", 0);
    g_autoptr(Profile) callers = read_text("[unknown];b 6\na;[unknown] 4\n");
    assert_int_equal(callers->input->notes->len, 0);
}

static void a_heading_at_the_end_hides_no_second_run(void **state)
{
    g_autoptr(Profile) profile = read_text("Before:\na;b 1\nAfter:\na;b 2\nNew:\n");
    const Note *note = find_note(profile, NOTE_DAMAGE, "second run");
    assert_non_null(note);
    assert_int_equal(note->line, 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(prose_is_told_from_data),
        cmocka_unit_test(text_counts_only_between_data),
        cmocka_unit_test(data_counts_wherever_it_stands),
        cmocka_unit_test(blocks_do_not_change_the_count),
        cmocka_unit_test(two_runs_are_not_added_in_silence),
        cmocka_unit_test(bad_bytes_are_named),
        cmocka_unit_test(missing_symbols_warn_where_they_are_most),
        cmocka_unit_test(a_heading_at_the_end_hides_no_second_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
