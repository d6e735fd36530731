#include "tests/checks.h"

#define ROWS "load 1200\nmain 2000\nparse<int> 1200\n"

static void rows_are_inclusive_and_summed_by_name(void **state)
{
    const char *text = "Checkout\nReset Zoom\nSearch\nic\nparse<int> (300 ms, 15.00%)\npa..\n"
                       "main (2,000 ms, 100.00%)\nmain\nload (1,200 ms, 60.00%)\nload\n"
                       "parse<int> (900 ms, 45.00%)\nall (2,000 ms, 100%)\n";
    assert_survives_pasting(text, "flame-text", ROWS);
    g_autoptr(Profile) profile = read_text(text);
    assert_string_equal(profile->input->title, "Checkout");
    assert_string_equal(profile->metric.unit, "ms");
    assert_near(profile->total, 2000, 0);
    assert_true(profile->table->overlapping);
    assert_non_null(find_note(profile, NOTE_LIMIT, "overlap"));
}

static void one_line_loses_its_labels(void **state)
{
    assert_reads_as("Flame Graph Reset Zoom Search ic parse<int> (300 ms, 15.00%) pa.. "
                    "main (2,000 ms, 100.00%) main load (1,200 ms, 60.00%) load "
                    "parse<int> (900 ms, 45.00%) all (2,000 ms, 100%)",
                    "flame-text", ROWS);
}

static void a_missing_total_is_estimated(void **state)
{
    g_autoptr(Profile) profile =
        read_text("a (30 samples, 15.00%)\nb (50 samples, 25.00%)\nc (2 samples, 1.00%)\n");
    assert_near(profile->total, 200, 0);
    assert_non_null(find_note(profile, NOTE_LIMIT, "estimated"));
}

static void a_cut_tooltip_warns(void **state)
{
    assert_damaged("all (8 samples, 100%)\na (4 samples, 50.00%)\nb (2 sam", "a 4\n", "1 line", 3);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rows_are_inclusive_and_summed_by_name),
        cmocka_unit_test(one_line_loses_its_labels),
        cmocka_unit_test(a_missing_total_is_estimated),
        cmocka_unit_test(a_cut_tooltip_warns),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
