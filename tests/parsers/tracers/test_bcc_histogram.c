#include "tests/checks.h"

static const char DISKS[] = "Tracing block device I/O... Hit Ctrl-C to end.\n\n"
                            "disk = sda\n"
                            "     usecs     : count     distribution\n"
                            "   64 -> 127   : 9        |*********|\n"
                            "  128 -> 255   : 3        |***      |\n\n"
                            "disk = sdb\n"
                            "     usecs     : count     distribution\n"
                            "    8 -> 15    : 4        |*********|\n\n"
                            "10:00:02\n"
                            "disk = sda\n"
                            "     usecs     : count     distribution\n"
                            "   32 -> 63    : 1        |****     |\n"
                            "   64 -> 127   : 2        |*********|\n";

static void intervals_add_up_in_the_order_of_their_buckets(void **state)
{
    g_autoptr(Profile) profile = read_text(DISKS);
    assert_folded(profile, "128–255 µs 3\n32–63 µs 1\n64–127 µs 11\n8–15 µs 4\n");
    assert_true(profile->table->ordered);
    assert_string_equal(profile_symbol(profile, table_row_at(profile->table, 0)->name)->name,
                        "8–15 µs");
    assert_null(find_note(profile, NOTE_DAMAGE, ""));
}

static void each_label_is_a_metric(void **state)
{
    assert_folds_with(DISKS, (ReadOptions){.metric = "disk = sdb"}, "8–15 µs 4\n");
}

static void a_linear_histogram_has_single_bounds(void **state)
{
    assert_damaged(
        "  runqlen : count  distribution\n  0 : 70 |*******|\n  1 : ?? |\n  2 : 10 |* |\n",
        "0 runqlen 70\n2 runqlen 10\n", "1 line", 3);
}

static void each_label_is_a_series_with_bounds(void **state)
{
    g_autoptr(Profile) profile = read_text(DISKS);
    assert_true(profile_is_distribution(profile));
    assert_string_equal(profile->metric.unit, UNIT_EVENTS);
    assert_string_equal(profile->distributions->unit, UNIT_MICROSECONDS);
    assert_near(table_row_at(profile->table, 1)->parameter, 32, 0);
    const Series *series = (const Series *)profile->distributions->series->data;
    assert_string_equal(profile_symbol(profile, series[1].name)->name, "disk = sdb");
    assert_near(series[0].values->count, 15, 0);
    assert_near(distribution_percentile(series[1].values, 50), 16, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(intervals_add_up_in_the_order_of_their_buckets),
        cmocka_unit_test(each_label_is_a_metric),
        cmocka_unit_test(a_linear_histogram_has_single_bounds),
        cmocka_unit_test(each_label_is_a_series_with_bounds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
