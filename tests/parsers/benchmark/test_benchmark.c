#include "tests/parsers/json/json_inputs.h"
#include "tests/parsers/rows.h"

#define GO_RUNS                                                                                    \
    "goos: linux\npkg: example.com/shop\n"                                                         \
    "BenchmarkPrice-8   \t 3790\t  100 ns/op\t 512 B/op\t  9 allocs/op\n"                          \
    "BenchmarkPrice-8   \t 3249\t  110 ns/op\t 512 B/op\t  9 allocs/op\n"                          \
    "BenchmarkPrice-8   \t 3195\t  120 ns/op\t 512 B/op\t  9 allocs/op\n"                          \
    "BenchmarkTax/eu-8  \t 9000\t 0.25 ns/op\t  64 B/op\t  1 allocs/op\n"                          \
    "PASS\nok  \texample.com/shop\t4.1s\n"
#define GO_FOLDED "BenchmarkPrice-8 110\nBenchmarkTax/eu-8 0.25\n"

static void a_row_is_the_mean_of_its_runs_and_rows_have_no_sum(void **state)
{
    g_autoptr(Profile) profile = read_text(GO_RUNS);
    assert_folded(profile, GO_FOLDED);
    assert_metrics(profile, "ns/op B/op allocs/op");
    assert_string_equal(profile->metric.unit, UNIT_NANOSECONDS);
    assert_string_equal(table_metric(profile->table, 1)->unit, UNIT_BYTES);
    assert_true(isnan(profile->total));
    assert_near(table_spread(profile->table, 0, 0).deviation, 10, 1e-9);
    assert_near(table_spread(profile->table, 0, 0).runs, 3, 0);
    assert_survives_pasting(GO_RUNS, "benchmark", GO_FOLDED);

    g_autoptr(Profile) memory = read_text_with(GO_RUNS, (ReadOptions){.metric = "B/op"});
    assert_folded(memory, "BenchmarkPrice-8 512\nBenchmarkTax/eu-8 64\n");
    assert_string_equal(memory->metric.unit, UNIT_BYTES);
}

static void namesakes_in_two_packages_stay_apart(void **state)
{
    assert_reads_as("pkg: a/db\nBenchmarkGet 10 5 ns/op\nBenchmarkPut 10 6 ns/op\nPASS\n"
                    "pkg: a/web\nBenchmarkGet 10 700 ns/op\n",
                    "benchmark", "BenchmarkPut 6\na/db.BenchmarkGet 5\na/web.BenchmarkGet 700\n");
}

static void what_a_benchmark_prints_may_part_its_name_from_its_results(void **state)
{
    assert_survives_pasting(
        "BenchmarkGet\nBenchmarkGet-2 \tloading 100 rows\nloading 200 rows\n"
        "     200\t 50 ns/op\n--- BENCH: BenchmarkGet-2\n"
        "    db_test.go:12: 3 misses\nBenchmarkPut-2 \t--- SKIP: BenchmarkPut-2\n"
        "BenchmarkPop-2 \t 10\t 7 ns/op\n",
        "benchmark", "BenchmarkGet-2 50\nBenchmarkPop-2 7\n");
}

static void damaged_lines_and_failures_are_warnings(void **state)
{
    assert_damaged("BenchmarkA 10 5 ns/op\nBenchmarkB 10 7\n", "BenchmarkA 5\n", "1 line", 2);
    assert_damaged("BenchmarkA 10 5 ns/op\nBenchmarkB 10 7 ns/o", "BenchmarkA 5\n", "1 line", 2);
    assert_damaged("BenchmarkA 10 5 ns/op\n   10 7 ns/op\n", "BenchmarkA 5\n", "1 line", 2);
    assert_damaged("BenchmarkA 10 5 ns/op\n--- FAIL: BenchmarkB\n", "BenchmarkA 5\n", "failed", 2);
}

static void a_key_is_the_name_without_its_cpus(void **state)
{
    g_autoptr(Profile) profile = read_text(GO_RUNS "BenchmarkOne 10 5 ns/op\n");
    assert_string_equal(table_row_at(profile->table, 1)->key, "BenchmarkTax/eu");
    assert_string_equal(table_row_at(profile->table, 2)->key, "BenchmarkOne");
    assert_int_equal(metric_called(profile, "B/op").quantity, QUANTITY_ALLOCATION);
    assert_int_equal(metric_called(profile, "allocs/op").quantity, QUANTITY_ALLOCATION);
    assert_false(profile->input->has_failed_runs);
    g_autoptr(Profile) failed = read_text(GO_RUNS "signal: killed\nFAIL\texample.com/web\t9s\n");
    assert_true(failed->input->has_failed_runs);
}

static void other_configurations_are_other_rows(void **state)
{
    assert_rows_of("goos: linux\ngoarch: amd64\nBenchmarkA-8 1 10 ns/op\nBenchmarkB-8 1 5 ns/op\n"
                   "goarch: arm64\nBenchmarkA-8 1 30 ns/op\n"
                   "seed: 7\ngoarch: amd64\ngoos: linux\nBenchmarkA-8 1 12 ns/op\n",
                   "BenchmarkA-8, goarch=amd64: 11 ±1.414/2\nBenchmarkB-8: 5\n"
                   "BenchmarkA-8, goarch=arm64: 30\n");
    assert_rows_of("Before:\nBenchmarkA 1 10 ns/op\nAfter:\nBenchmarkA 1 30 ns/op\n",
                   "BenchmarkA, Before: 10\nBenchmarkA, After: 30\n");
}

static void odd_values_drop_nothing(void **state)
{
    const char *text = "Unit hits better=higher\nBenchmarkA 1 1 ns/op -3.5 hits\n"
                       "BenchmarkB 1 2 ns/op +Inf hits\nBenchmarkC 1 3 ns/op 0.5 99th-ms\n";
    assert_rows_of(text, "BenchmarkA: 1\nBenchmarkB: 2\nBenchmarkC: 3\n");
    g_autoptr(Profile) profile = read_text_with(text, (ReadOptions){.metric = "hits"});
    assert_near(table_value(profile->table, 0, profile->table->chosen), -3.5, 0);
    assert_int_equal(profile->metric.better, BETTER_HIGHER);
    assert_damaged("BenchmarkA 1 4 widgets\nBenchmarkB 1 2 ns/op\n", "BenchmarkB 2\n",
                   "no “ns/op”, such as “BenchmarkA”", 0);
}

static void too_many_units_are_refused(void **state)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = 0; i < 10000; i++)
        g_string_append_printf(text, "BenchmarkA%d 1 1 ns/op 2 u%d/op\n", i, i);
    assert_refused(text->str, (ReadOptions){0}, "input:1000: the benchmarks have more metrics");
}

static void the_parameter_is_the_one_that_varies_most(void **state)
{
    const char *text =
        "BenchmarkA/size=1k/depth=1-8 1 1 ns/op\nBenchmarkA/size=2k/depth=1-8 1 2 ns/op\n"
        "BenchmarkB-8 1 3 ns/op\n";
    assert_rows_of(text, "BenchmarkA/size=1k/depth=1-8: 1 at 1000 on BenchmarkA/depth=1-8\n"
                         "BenchmarkA/size=2k/depth=1-8: 2 at 2000 on BenchmarkA/depth=1-8\n"
                         "BenchmarkB-8: 3\n");
    g_autoptr(Profile) depth = read_text_with(text, (ReadOptions){.parameter = "depth"});
    assert_string_equal(table_row_at(depth->table, 1)->curve, "BenchmarkA/size=2k-8");
    assert_refused(text, (ReadOptions){.parameter = "n"}, "--x may be size, depth, GOMAXPROCS");
    assert_rows_of("BenchmarkA 1 9 ns/op\nBenchmarkA-4 1 3 ns/op\n",
                   "BenchmarkA: 9 at 1 on BenchmarkA\nBenchmarkA-4: 3 at 4 on BenchmarkA\n");
}

#define RESULTS(results) "{'results':[" results "]}"
#define RESULT(command, more) "{'command':'" command "','mean':2,'median':1.5,'user':0.5" more "}"

static void hyperfine_gives_the_time_of_each_run(void **state)
{
    const char *text =
        RESULTS(RESULT("make", ",'stddev':9,'times':[1,2,3]") "," RESULT("make", ",'stddev':0.25"));
    g_autoptr(Profile) profile = read_json(text, (ReadOptions){0});
    assert_string_equal(profile->input->format, "benchmark");
    assert_folded(profile, "make #2 2\nmake 2\n");
    assert_metrics(profile, "mean median user");
    assert_string_equal(profile->metric.unit, UNIT_SECONDS);
    assert_near(table_spread(profile->table, 0, 0).deviation, 1, 1e-9);
    assert_near(table_spread(profile->table, 0, 0).runs, 3, 0);
    assert_near(table_spread(profile->table, 1, 0).deviation, 0.25, 0);
    assert_near(table_spread(profile->table, 1, 0).runs, 0, 0);
}

static void hyperfine_tells_of_failed_runs_and_damage(void **state)
{
    g_autoptr(Profile) profile =
        read_json(RESULTS(RESULT("make", ",'exit_codes':[0,2,null]")), (ReadOptions){0});
    assert_non_null(find_note(profile, NOTE_DAMAGE, "“make” failed"));
    assert_true(profile->input->has_failed_runs);
    assert_json_refused(RESULTS(RESULT("make", ",'times':[1,-2]")), "negative");
    assert_json_refused(RESULTS(RESULT("", "")), "lacks its command");
    assert_json_refused("{'results':[" RESULT("make", ""), "cut off");
}

#define SCANNED(command, n) RESULT(command, ",'times':[2],'parameters':{'n':'" n "'}")

static void hyperfines_parameters_give_curves(void **state)
{
    g_autoptr(Profile) profile =
        read_json(RESULTS(SCANNED("make -j2 h264", "2") "," SCANNED("ninja -j2", "2") "," SCANNED(
                      "make -j8 h264", "8") "," SCANNED("ninja -j8", "8")),
                  (ReadOptions){.keeps_durations = true});
    assert_rows(profile,
                "make -j2 h264: 2 at 2 on make -j{n} h264\nninja -j2: 2 at 2 on ninja -j{n}\n"
                "make -j8 h264: 2 at 8 on make -j{n} h264\nninja -j8: 2 at 8 on ninja -j{n}\n");
    assert_near(values_of(profile, "ninja -j8")->count, 1, 0);
    assert_false(profile_is_distribution(profile));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_row_is_the_mean_of_its_runs_and_rows_have_no_sum),
        cmocka_unit_test(namesakes_in_two_packages_stay_apart),
        cmocka_unit_test(what_a_benchmark_prints_may_part_its_name_from_its_results),
        cmocka_unit_test(damaged_lines_and_failures_are_warnings),
        cmocka_unit_test(a_key_is_the_name_without_its_cpus),
        cmocka_unit_test(other_configurations_are_other_rows),
        cmocka_unit_test(odd_values_drop_nothing),
        cmocka_unit_test(too_many_units_are_refused),
        cmocka_unit_test(the_parameter_is_the_one_that_varies_most),
        cmocka_unit_test(hyperfine_gives_the_time_of_each_run),
        cmocka_unit_test(hyperfine_tells_of_failed_runs_and_damage),
        cmocka_unit_test(hyperfines_parameters_give_curves),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
