#include "model/compare.h"
#include "parsers/format.h"
#include "tests/parsers/changed_fixture.h"
#include "tests/parsers/rows.h"

#define PGBENCH "values/pgbench.log"
#define FIO "values/fio_clat.1.log"

static void assert_values(const char *text, ReadOptions options, double least, double greatest)
{
    g_autoptr(Profile) profile = read_text_with(text, options);
    assert_near(distribution_percentile(series_of(profile, NULL), 1), least, 0);
    assert_near(distribution_percentile(series_of(profile, NULL), 100), greatest, 0);
    assert_no_damage(profile);
}

static void pastes_and_damage_do_no_harm(void **state)
{
    assert_fixture_is_robust("values/list.txt");
    assert_fixture_is_robust(PGBENCH);
    assert_fixture_is_robust(FIO);
    assert_two_runs_warn("values/list.txt");
}

static void rows_are_powers_of_two_in_order(void **state)
{
    g_autoptr(Profile) profile = read_text("5\n0\n0.5\n4\n");
    g_autoptr(GString) rows = g_string_new(NULL);
    for (size_t i = 0; i < profile->table->rows->len; i++) {
        const TableRow *row = table_row_at(profile->table, i);
        g_string_append_printf(rows, "%s %g %g;", profile_symbol(profile, row->name)->name,
                               row->parameter, table_value(profile->table, i, 0));
    }
    assert_string_equal(rows->str, "[0] 0 1;[0.5, 1) 0.5 1;[1, 2) 1 0;[2, 4) 2 0;[4, 8) 4 2;");
    assert_true(profile->table->ordered && profile_is_distribution(profile));
}

static void the_unit_is_that_of_the_values(void **state)
{
    static const char *const cases[][3] = {
        {"latency_us\n5\n", NULL, UNIT_MICROSECONDS},
        {"# Time (ms)\n5\n", NULL, UNIT_MILLISECONDS},
        {"5\n", "us", UNIT_MICROSECONDS},
        {"5 ms\n", "ms", UNIT_MILLISECONDS},
        {"5\n6\n7\n", NULL, UNIT_UNKNOWN},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Profile) profile =
            read_text_with(cases[i][0], (ReadOptions){.unit = cases[i][1]});
        assert_string_equal(profile->distributions->unit, cases[i][2]);
        assert_string_equal(profile->metric.unit, UNIT_EVENTS);
        assert_no_damage(profile);
    }
    assert_values("12ms\n1.5s\n900us\n", (ReadOptions){0}, 0.9, 1500);
}

static void commas_are_decided_for_the_whole_list(void **state)
{
    assert_values("ms\n12,5\n1,234\n", (ReadOptions){0}, 1.234, 12.5);
    assert_values("875\n1,200\n2,345\n", (ReadOptions){0}, 875, 2345);
    assert_values("875\n1.200\n2.345\n", (ReadOptions){0}, 875, 2345);
    assert_values("12.345\n13.200\n13.100\n", (ReadOptions){0}, 12.345, 13.2);
    assert_values("2,345\n1,234\n1,500\n", (ReadOptions){.decimal_mark = ','}, 1.234, 2.345);
    assert_values("1;2,5\n2;0,5\n", (ReadOptions){.metric = "2"}, 0.5, 2.5);
    g_autoptr(Profile) doubtful = read_text("size\n2,345\n1,234\n");
    assert_non_null(find_note(doubtful, NOTE_DAMAGE, "--decimal-mark"));
}

static void text_gaps_and_negative_values_are_told(void **state)
{
    assert_damaged("3\n3\noops\n3\n", "[2, 4) 3\n", "could not be read", 3);
    assert_damaged("3\nNA\n\n3\n", "[2, 4) 2\n", "no value are left out: 1", 0);
    assert_refused("3\n-4\n5\n", (ReadOptions){0}, "input:2: a value is negative");
    assert_refused("42\n", (ReadOptions){0}, "--from values");
    assert_values("42\n", (ReadOptions){.format = "values"}, 42, 42);
    g_autoptr(Profile) failed = read_fixture_with(PGBENCH, " 144 ", " failed ");
    assert_near(failed->total, 3, 0);
    assert_true(failed->input->has_failed_runs);
    assert_non_null(find_note(failed, NOTE_DAMAGE, "no value"));
}

static void other_logs_need_a_column(void **state)
{
    static const char *const logs[] = {"1 200\n2 185\n3 240\n", "1,200\n2,185\n3,240\n",
                                       "0.1\t200\t7\n0.2\t185\t7\n0.3\t240\t7\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(logs); i++) {
        assert_refused(logs[i], (ReadOptions){0}, "--metric");
        assert_values(logs[i], (ReadOptions){.metric = "2"}, 185, 240);
        assert_refused(logs[i], (ReadOptions){.metric = "4"}, "has no metric “4”");
    }
}

static void named_columns_and_counts_of_names_are_not_claimed(void **state)
{
    static const char *const texts[] = {"clients,tps\n1,200\n2,400\n4,700\n", "3 main\n4 fire\n",
                                        "clients tps\n1 200\n2 400\n4 700\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_int_equal(values_format.sniff(span_of(texts[i])), SNIFF_NO);
}

static void the_logs_of_pgbench_and_fio_need_no_option(void **state)
{
    g_autoptr(GString) pgbench = fixture(PGBENCH);
    assert_values(pgbench->str, (ReadOptions){0}, 71, 885);
    assert_values(pgbench->str, (ReadOptions){.metric = "3", .unit = "us"}, 71, 885);
    assert_values(pgbench->str, window(0.2, 1.2), 71, 144);
    g_autoptr(Profile) fio = read_fixture(FIO, (ReadOptions){0});
    assert_string_equal(fio->distributions->unit, UNIT_NANOSECONDS);
    assert_near(distribution_percentile(series_of(fio, "read"), 50), 75722, 0);
    assert_near(series_of(fio, "write")->count, 1, 0);
    g_autoptr(Profile) means = read_fixture_with(FIO, "4096", "0");
    assert_non_null(find_note(means, NOTE_DAMAGE, "hides the tail"));
    g_autoptr(GString) log = fixture(FIO);
    g_autoptr(Profile) rates = profile_of_input(
        read_input_from_memory(span_of_string(log), "disk_bw.1.log", &(ReadOptions){0}, NULL));
    assert_string_equal(rates->distributions->unit, "KiB/s");
}

static void many_values_are_within_a_percent_on_any_number_of_threads(void **state)
{
    enum { COUNT = 300000, BAD_LINE = 250001 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    g_autoptr(GString) text = g_string_new(NULL);
    g_autoptr(GArray) values = g_array_new(false, false, sizeof(double));
    for (int line = 1; line <= COUNT; line++) {
        const double value = round(exp(g_rand_double_range(random, 5, 15)));
        g_array_append_val(values, value);
        g_string_append_printf(text, "%s%.0f\n", line == BAD_LINE ? "oops\n" : "", value);
    }
    g_array_sort(values, compare_doubles);
    g_autoptr(Profile) alone = read_text_with(text->str, (ReadOptions){.jobs = 1});
    g_autoptr(Profile) shared = read_text_with(text->str, (ReadOptions){.jobs = 4});
    const GArray *buckets = series_of(alone, NULL)->buckets;
    assert_int_equal(series_of(shared, NULL)->buckets->len, buckets->len);
    assert_memory_equal(series_of(shared, NULL)->buckets->data, buckets->data,
                        buckets->len * sizeof(Bucket));
    assert_int_equal(find_note(shared, NOTE_DAMAGE, "1 line")->line, BAD_LINE);
    for (int percent = 1; percent <= 100; percent++) {
        const double exact = g_array_index(values, double, COUNT / 100 * percent - 1);
        assert_near(distribution_percentile(series_of(shared, NULL), percent), exact, exact / 100);
    }
}

static void a_list_with_no_usable_value_is_refused(void **state)
{
    assert_refused("latency (%)\n70µs\n", (ReadOptions){.format = "values"}, "nothing to draw");
}

static void one_whole_value_does_not_make_the_others_thousands(void **state)
{
    static const char *const texts[] = {"12.479\n11.200\n30\n", "12.479\n11.200\n0\n",
                                        "latency_ms\n12.479\n1.200\n875\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(Profile) profile = read_text(texts[i]);
        assert_true(distribution_percentile(values_of(profile, NULL), 50) < 13);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pastes_and_damage_do_no_harm),
        cmocka_unit_test(rows_are_powers_of_two_in_order),
        cmocka_unit_test(the_unit_is_that_of_the_values),
        cmocka_unit_test(commas_are_decided_for_the_whole_list),
        cmocka_unit_test(text_gaps_and_negative_values_are_told),
        cmocka_unit_test(other_logs_need_a_column),
        cmocka_unit_test(named_columns_and_counts_of_names_are_not_claimed),
        cmocka_unit_test(the_logs_of_pgbench_and_fio_need_no_option),
        cmocka_unit_test(many_values_are_within_a_percent_on_any_number_of_threads),
        cmocka_unit_test(a_list_with_no_usable_value_is_refused),
        cmocka_unit_test(one_whole_value_does_not_make_the_others_thousands),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
