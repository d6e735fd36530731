#include "tests/parsers/changed_fixture.h"
#include "tests/parsers/json/json_inputs.h"

#define WRK2 "hdr-histogram/wrk2.txt"
#define FIO "fio/mixed.json"
#define CYCLICTEST "cyclictest/two-threads.txt"
#define HDR_HEADER "  Value  Percentile TotalCount 1/(1-Percentile)\n"

static double percentile(const Profile *profile, const char *series, double percent)
{
    return distribution_percentile(series_of(profile, series), percent);
}

static void pastes_and_damage_do_no_harm(void **state)
{
    assert_fixture_is_robust(WRK2);
    assert_fixture_is_robust(CYCLICTEST);
    assert_two_runs_warn(CYCLICTEST);
    assert_fixture_survives_damage(FIO);
}

static void both_lists_of_wrk2_come_back(void **state)
{
    static const double listed[][2] = {
        {50, 2.003}, {90, 4.103}, {99, 8.5}, {99.0625, 9.007}, {100, 30}};
    g_autoptr(Profile) profile = read_fixture(WRK2, (ReadOptions){0});
    for (size_t i = 0; i < G_N_ELEMENTS(listed); i++)
        assert_near(percentile(profile, NULL, listed[i][0]), listed[i][1], 0);
    assert_near(series_of(profile, NULL)->count, 1000, 0);
    assert_string_equal(profile->distributions->unit, UNIT_MILLISECONDS);
}

static void the_table_may_be_csv_or_have_decimal_commas(void **state)
{
    static const char *const texts[] = {
        HDR_HEADER "  2,000 0,500000 5 2,00\n  9,500 1,000000 10\n",
        "\"Value\",\"Percentile\",\"TotalCount\",\"1/(1-Percentile)\"\n"
        "2.000,0.500000,5,2.00\n9.500,1.000000,10,Infinity\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(Profile) profile = read_text(texts[i]);
        assert_near(percentile(profile, NULL, 50), 2, 0);
        assert_near(percentile(profile, NULL, 51), 9.5, 0);
        assert_false(profile->distributions->unit_is_stated);
        assert_no_damage(profile);
    }
}

static void what_a_table_lacks_is_an_open_bucket(void **state)
{
    g_autoptr(Profile) cut = read_fixture_before(WRK2, "      30.000 ");
    assert_near(cut->total, 1000, 0);
    assert_true(isinf(percentile(cut, NULL, 99.9)));
    assert_non_null(find_note(cut, NOTE_DAMAGE, "ends short"));
    g_autoptr(Profile) wrk =
        read_text("  Latency Distribution\n     50%  250.00us\n     99%    1.20s\n"
                  "  200 requests in 1.00s, 1.00KB read\n");
    assert_near(percentile(wrk, NULL, 50), 0.25, 0);
    assert_near(percentile(wrk, NULL, 99), 1200, 0);
    assert_true(isinf(percentile(wrk, NULL, 100)));
}

static void a_second_table_is_another_metric(void **state)
{
    static const char text[] = HDR_HEADER "3.0 1.0 10\n" HDR_HEADER "5.0 1.0 20\n";
    assert_damaged(text, "[2, 4) 10\n", "Only the first", 3);
    assert_folds_with(text, (ReadOptions){.metric = "value 2"}, "[4, 8) 20\n");
}

static void fio_has_a_series_for_each_job_and_direction(void **state)
{
    static const double listed[][2] = {
        {1, 27264}, {50, 49920}, {99, 2039808}, {99.9, 7700480}, {100, 9e6}};
    g_autoptr(Profile) profile = read_fixture(FIO, (ReadOptions){0});
    for (size_t i = 0; i < G_N_ELEMENTS(listed); i++)
        assert_near(percentile(profile, "disk read", listed[i][0]), listed[i][1], 0);
    assert_int_equal(profile->distributions->series->len, 2);
    assert_near(percentile(profile, "disk write", 70), 2008, 0);
    assert_near(cell_of(profile, "[1024, 2048)", "disk write"), 9, 0);
    g_autoptr(Profile) failed = read_fixture_with(FIO, "\"error\" : 0", "\"error\" : 5");
    assert_true(failed->input->has_failed_runs);
}

static void fio_2_has_microseconds(void **state)
{
    g_autoptr(Profile) profile =
        read_json("{'fio version':'fio-2.2','jobs':[{'jobname':'a','read':{'total_ios':4,"
                  "'clat':{'max':9,'percentile':{'50.000000':7,'0.00':0}}}}]}",
                  (ReadOptions){0});
    assert_near(percentile(profile, "a read", 50), 7000, 0);
    assert_near(percentile(profile, "a read", 100), 9000, 0);
    assert_json_refused("{'fio version':'fio-3.33','jobs':[]}", "--clat_percentiles");
}

static void cyclictest_has_a_series_for_each_thread(void **state)
{
    g_autoptr(Profile) profile = read_fixture(CYCLICTEST, (ReadOptions){0});
    assert_int_equal(profile->distributions->series->len, 2);
    assert_near(percentile(profile, "thread 0", 99), 2, 0);
    assert_near(percentile(profile, "thread 1", 98), 3, 0);
    assert_true(isinf(percentile(profile, "thread 1", 99)));
    assert_string_equal(profile->distributions->unit, UNIT_MICROSECONDS);
    g_autoptr(Profile) finer = read_fixture(CYCLICTEST, (ReadOptions){.unit = "ns"});
    assert_string_equal(finer->distributions->unit, UNIT_NANOSECONDS);
    assert_no_damage(finer);
    g_autoptr(Profile) cut = read_fixture_before(CYCLICTEST, "# Histogram Overflows");
    assert_non_null(find_note(cut, NOTE_DAMAGE, "may be missing"));
}

#define WRK_HEAD                                                                                   \
    "  Thread Stats   Avg      Stdev     Max   +/- Stdev\n"                                        \
    "    Latency     2.20ms    1.10ms  30.00ms   70.00%\n"

static void the_tail_of_wrk_ends_at_its_maximum(void **state)
{
    g_autoptr(Profile) wrk =
        read_text(WRK_HEAD "  Latency Distribution\n     50%  2.00ms\n"
                           "     99%    8.50ms\n  200 requests in 1.00s, 1.00KB read\n");
    assert_near(percentile(wrk, NULL, 99), 8.5, 0);
    assert_near(percentile(wrk, NULL, 100), 30, 0);
    g_autoptr(Profile) failing =
        read_text(WRK_HEAD "  Latency Distribution\n     50%  2.00ms\n  200 requests in 1.00s, "
                           "1.00KB read\n  Socket errors: connect 0, read 2, write 0, timeout 5\n"
                           "  Non-2xx or 3xx responses: 9\n");
    assert_non_null(find_note(failing, NOTE_DAMAGE, "8% of the requests failed"));
    assert_true(failing->input->has_failed_runs);
    assert_refused(WRK_HEAD "  200 requests in 1.00s, 1.00KB read\n", (ReadOptions){0},
                   "--latency");
}

static void fios_jobs_add_their_throughput_only_within_a_group(void **state)
{
#define JOB(group, iops)                                                                           \
    "{'jobname':'a','groupid':" group ",'read':{'iops':" iops                                      \
    ",'total_ios':4,'clat_ns':{'max':9,'percentile':{'50':7}}}}"
    g_autoptr(Profile) profile =
        read_json("{'fio version':'fio-3.33','jobs':[" JOB("0", "100") "," JOB("0", "200") "," JOB(
                      "1", "500") "]}",
                  (ReadOptions){0});
    assert_near(series_of(profile, "a read")->throughput, 400, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pastes_and_damage_do_no_harm),
        cmocka_unit_test(both_lists_of_wrk2_come_back),
        cmocka_unit_test(the_table_may_be_csv_or_have_decimal_commas),
        cmocka_unit_test(what_a_table_lacks_is_an_open_bucket),
        cmocka_unit_test(a_second_table_is_another_metric),
        cmocka_unit_test(fio_has_a_series_for_each_job_and_direction),
        cmocka_unit_test(fio_2_has_microseconds),
        cmocka_unit_test(cyclictest_has_a_series_for_each_thread),
        cmocka_unit_test(the_tail_of_wrk_ends_at_its_maximum),
        cmocka_unit_test(fios_jobs_add_their_throughput_only_within_a_group),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
