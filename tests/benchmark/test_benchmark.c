#include "tests/checks.h"
#include "tests/profiles/json_inputs.h"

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
    assert_string_equal(profile->unit, UNIT_NANOSECONDS);
    assert_string_equal(table_column_info(profile->table, 1)->unit, UNIT_BYTES);
    assert_true(isnan(profile->total));
    assert_near(table_spread(profile->table, 0, 0).deviation, 10, 1e-9);
    assert_near(table_spread(profile->table, 0, 0).runs, 3, 0);
    assert_survives_pasting(GO_RUNS, "benchmark", GO_FOLDED);

    g_autoptr(Profile) memory = read_text_with(GO_RUNS, (ReadOptions){.metric = "B/op"});
    assert_folded(memory, "BenchmarkPrice-8 512\nBenchmarkTax/eu-8 64\n");
    assert_string_equal(memory->unit, UNIT_BYTES);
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

#define RESULTS(results) "{'results':[" results "]}"
#define RESULT(command, more) "{'command':'" command "','mean':2,'median':1.5,'user':0.5" more "}"

static void hyperfine_gives_the_time_of_each_run(void **state)
{
    const char *text =
        RESULTS(RESULT("make", ",'stddev':9,'times':[1,2,3]") "," RESULT("make", ",'stddev':0.25"));
    g_autoptr(Profile) profile = read_json(text, (ReadOptions){0});
    assert_string_equal(profile->format, "benchmark");
    assert_folded(profile, "make #2 2\nmake 2\n");
    assert_metrics(profile, "mean median user");
    assert_string_equal(profile->unit, UNIT_SECONDS);
    assert_near(table_spread(profile->table, 0, 0).deviation, 1, 1e-9);
    assert_near(table_spread(profile->table, 0, 0).runs, 3, 0);
    assert_near(table_spread(profile->table, 1, 0).deviation, 0.25, 0);
    assert_near(table_spread(profile->table, 1, 0).runs, 0, 0);
}

static void hyperfine_tells_of_failed_runs_and_damage(void **state)
{
    g_autoptr(Profile) profile =
        read_json(RESULTS(RESULT("make", ",'exit_codes':[0,2,null]")), (ReadOptions){0});
    assert_non_null(find_note(profile, NOTE_DAMAGE, "failed in 2"));
    assert_json_refused(RESULTS(RESULT("make", ",'times':[1,-2]")), "negative");
    assert_json_refused(RESULTS(RESULT("", "")), "lacks its command");
    assert_json_refused("{'results':[" RESULT("make", ""), "cut off");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_row_is_the_mean_of_its_runs_and_rows_have_no_sum),
        cmocka_unit_test(namesakes_in_two_packages_stay_apart),
        cmocka_unit_test(what_a_benchmark_prints_may_part_its_name_from_its_results),
        cmocka_unit_test(damaged_lines_and_failures_are_warnings),
        cmocka_unit_test(hyperfine_gives_the_time_of_each_run),
        cmocka_unit_test(hyperfine_tells_of_failed_runs_and_damage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
