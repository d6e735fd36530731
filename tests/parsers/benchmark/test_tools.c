/* The benchmark tools other than Go and hyperfine. */
#include "tests/parsers/fixtures.h"
#include "tests/parsers/json/json_inputs.h"
#include "tests/parsers/rows.h"

static void assert_json_rows(const char *text, const char *expected)
{
    g_autoptr(Profile) profile = read_json(text, (ReadOptions){0});
    assert_string_equal(profile->input->format, "benchmark");
    assert_rows(profile, expected);
}

static void assert_has_failed(Profile *read, const char *part)
{
    g_autoptr(Profile) profile = read;
    assert_true(profile->input->has_failed_runs);
    assert_non_null(find_note(profile, NOTE_DAMAGE, part));
}

#define GOOGLE "Benchmark      Time      CPU   Iterations\n------------------------\n"
#define GOOGLE_STATISTICS                                                                          \
    "BM_Fill/8_mean     20 ns   20 ns   3\nBM_Fill/8_median   20 ns   20 ns   3\n"                 \
    "BM_Fill/8_stddev   10 ns   10 ns   3\nBM_Fill/8_cv    50.00 %  50.00 %   3\n"                 \
    "BM_Fill/8_max      30 ns   30 ns   3\nBM_Fill_BigO     0.01 N    0.01 N\n"                    \
    "BM_Fill/64        1.5 us  1.5 us 400\n"
#define GOOGLE_ROWS "BM_Fill/8: 20 ±10/3 at 8 on BM_Fill\nBM_Fill/64: 1500 at 64 on BM_Fill\n"

static void googles_statistics_are_no_benchmarks(void **state)
{
    assert_rows_of(GOOGLE "BM_Fill/8   10 ns   10 ns   900\nBM_Fill/8   20 ns   20 ns   900\n"
                          "BM_Fill/8   30 ns   30 ns   900\n" GOOGLE_STATISTICS,
                   GOOGLE_ROWS);
    assert_rows_of(GOOGLE GOOGLE_STATISTICS, GOOGLE_ROWS);
    assert_survives_pasting(GOOGLE GOOGLE_STATISTICS, "benchmark",
                            "BM_Fill/64 1500\nBM_Fill/8 20\n");
    assert_rows_of(GOOGLE "BM_rolling_mean  5 ns  5 ns  900\nBM_rolling_median  7 ns  7 ns  800\n"
                          "BM_Map<int, long>_mean  9 ns  9 ns  700\n",
                   "BM_rolling_mean: 5\nBM_rolling_median: 7\nBM_Map<int, long>_mean: 9\n");
}

static void googles_counters_have_multiples(void **state)
{
    const char *text =
        GOOGLE "BM_A  5 ns  5 ns  9 bytes_per_second=2k/s items_per_second=2k/s\n"
               "BM_B  5 ns  5 ns  9 bytes_per_second=3Ki/s items_per_second=5m/s ok\n";
    assert_rows_with(text, (ReadOptions){.metric = "bytes_per_second"}, "BM_A: 2048\nBM_B: 3072\n");
    g_autoptr(Profile) items = read_text_with(text, (ReadOptions){.metric = "items_per_second"});
    assert_rows(items, "BM_A: 2000\nBM_B: 0.005\n");
    assert_int_equal(items->metric.better, BETTER_HIGHER);
    assert_rows_with("Benchmark Time CPU Iterations pages\nBM_A  5 ns  5 ns  9  1.5k\n",
                     (ReadOptions){.metric = "pages"}, "BM_A: 1500\n");
}

static void tables_under_headings_stay_apart(void **state)
{
    assert_rows_of("gcc:\nRunning ./mill\n" GOOGLE "BM_A  5 ns  5 ns  9\n\n"
                   "## clang -O3\nRunning ./mill\n" GOOGLE "BM_A  7 ns  7 ns  9\n",
                   "BM_A, gcc: 5\nBM_A, clang -O3: 7\n");
    assert_rows_of("Run 1:\n" GOOGLE "BM_A  5 ns  5 ns  9\nRun 2:\n" GOOGLE "BM_A  7 ns  7 ns  9\n",
                   "BM_A: 6 ±1.414/2\n");
}

#define GOOGLE_CSV                                                                                 \
    "name,iterations,real_time,cpu_time,time_unit,bytes_per_second,items_per_second,label,"        \
    "error_occurred,error_message\n\"BM_A/n:4\",9,2,2,us,,,,,\n\"BM_A/n:8\",9,500,500,ns,,,,,\n"
#define GOOGLE_JSON(more)                                                                          \
    "{'benchmarks':[{'name':'BM_A','threads':1,'iterations':9,'real_time':2,'cpu_time':1,\n"       \
    "'misses': NaN,\n'time_unit':'ms','allocs_per_iter':3}" more "]}"

static void google_saves_json_and_csv(void **state)
{
    assert_rows_of(GOOGLE_CSV, "BM_A/n:4: 2 at 4 on BM_A\nBM_A/n:8: 0.5 at 8 on BM_A\n");
    g_autoptr(Profile) profile = read_json(GOOGLE_JSON(""), (ReadOptions){0});
    assert_metrics(profile, "real_time cpu_time allocs_per_iter");
    assert_string_equal(profile->metric.unit, "ms");
    assert_int_equal(metric_called(profile, "allocs_per_iter").quantity, QUANTITY_ALLOCATION);
}

#define JMH "Benchmark      (kind)  (size)   Mode  Cnt    Score    Error  Units\n"
#define JMH_ROWS                                                                                   \
    "Mill.grind   cold one      10  thrpt    5  200,000 ± 38,505  ops/s\n"                        \
    "Mill.grind        N/A    1000  thrpt        50,000           ops/s\n"

static void jmhs_error_is_an_interval(void **state)
{
    assert_rows_of(
        JMH JMH_ROWS,
        "Mill.grind, kind=cold one, size=10: 200 ±10/0 at 10 on Mill.grind, kind=cold one\n"
        "Mill.grind, size=1000: 50 at 1000 on Mill.grind\n");
    g_autoptr(Profile) profile =
        read_text("\"Benchmark\",\"Mode\",\"Threads\",\"Samples\",\"Score\",\"Score Error "
                  "(99.9%)\",\"Unit\"\n"
                  "\"a.Mill.sift\",\"avgt\",1,5,2.0,0.38505,\"us/op\"\n"
                  "\"a.Mill.sift:·gc.alloc.rate.norm\",\"avgt\",1,5,0.003,NaN,\"B/op\"\n"
                  "\"a.Mill.sift:·gc.alloc.rate\",\"avgt\",1,5,7.0,NaN,\"MB/sec\"\n"
                  "\"b.Mill.sift\",\"avgt\",1,1,500.0,NaN,\"ns/op\"\n");
    assert_rows(profile, "a.Mill.sift: 2 ±0.1/0\nb.Mill.sift: 0.5\n");
    assert_string_equal(profile->metric.name, "Score");
    assert_int_equal(metric_called(profile, "gc.alloc.rate.norm").quantity, QUANTITY_ALLOCATION);
    assert_near(table_value(profile->table, 0, 1), 0, 0);
    assert_int_equal(metric_called(profile, "gc.alloc.rate").better, BETTER_LOWER);
}

#define JMH_JSON(name, mode, unit, data)                                                           \
    "{'benchmark':'org.Mill." name "','mode':'" mode "','threads':1,'primaryMetric':{'score':20,"  \
    "'scoreError':'NaN','scoreUnit':'" unit "'," data "}}"

static void jmhs_forks_are_its_runs(void **state)
{
    assert_json_rows("[" JMH_JSON("a", "thrpt", "ops/s", "'rawData':[[9,11],[20,20],[25,35]]") "]",
                     "Mill.a: 20 ±10/3\n");
    assert_json_rows("[" JMH_JSON("a", "sample", "us/op",
                                  "'rawDataHistogram':[[[[10,3],[30,1]]],[[[25,4]]]]") "]",
                     "Mill.a: 20 ±7.071/2\n");
}

static void jmhs_modes_share_only_a_time(void **state)
{
    const char *text = "[" JMH_JSON("a", "avgt", "us/op", "'rawData':[]") "," JMH_JSON(
        "a", "thrpt", "ops/ms", "'rawData':[]") "]";
    g_autoptr(Profile) profile = read_json(text, (ReadOptions){0});
    assert_rows(profile, "Mill.a, mode=avgt: 20\nMill.a, mode=thrpt: 50\n");
    assert_int_not_equal(profile->metric.better, BETTER_HIGHER);
    g_autoptr(Profile) rates = read_json(text, (ReadOptions){.metric = "thrpt"});
    assert_folded(rates, "Mill.a, mode=thrpt 20\n");
    assert_int_equal(rates->metric.better, BETTER_HIGHER);
}

#define PYTEST                                                                                     \
    "---- benchmark: 2 tests ----\n"                                                               \
    "Name (time in us)       Mean          StdDev      Outliers  OPS (Kops/s)      Rounds\n"       \
    "test_a[x y-10]      2.0000 (1.0)   0.5000 (1.0)        1;1  500.0000 (1.0)         5\n"       \
    "test_a[x y-90]  1,000.0000 (>9.0)  3.0000 (6.0)        0;2    1.0000 (0.00)        5\n"

static void pytest_prints_a_table_for_each_group(void **state)
{
    assert_rows_of(
        PYTEST "Name (time in ms)   Mean\ntest_b   4.0000\ntest_b   5.0000\n",
        "test_a[x y-10]: 2 ±0.5/0 at 10 on test_a[x y]\n"
        "test_a[x y-90]: 1000 ±3/0 at 90 on test_a[x y]\ntest_b: 4000\ntest_b #2: 5000\n");
    assert_folds_with(PYTEST, (ReadOptions){.metric = "ops"},
                      "test_a[x y-10] 500000\ntest_a[x y-90] 1000\n");
}

#define PYTEST_JSON(file, id, n)                                                                   \
    "{'name':'test_a[" id "]','fullname':'" file "::test_a[" id "]','params':{'n':" n "},"         \
    "'stats':{'mean':2,'stddev':30,'iqr':5.396,'rounds':100,'data':[1,2,3]}}"

static void pytest_saves_its_rounds(void **state)
{
    g_autoptr(Profile) profile = read_json(
        "{'machine_info':{},'benchmarks':[" PYTEST_JSON("a.py", "few", "1") "," PYTEST_JSON(
            "a.py", "many", "9") "," PYTEST_JSON("b.py", "many", "9") "]}",
        (ReadOptions){.keeps_durations = true});
    assert_rows(profile, "test_a[few]: 2 ±5/0 at 1 on test_a\n"
                         "a.py::test_a[many]: 2 ±5/0 at 9 on a.py::test_a\n"
                         "b.py::test_a[many]: 2 ±5/0 at 9 on b.py::test_a\n");
    assert_string_equal(profile->table->parameter_name, "n");
    assert_near(values_of(profile, "test_a[few]")->count, 3, 0);
    assert_false(profile_is_distribution(profile));
}

#define CRITERION                                                                                  \
    "Benchmarking grind/10: Analyzing\n"                                                           \
    "grind/10                time:   [980.40 ps 1.0000 ns 1.0196 ns]\n"                            \
    "                        thrpt:  [990.00 Melem/s 1.0000 Gelem/s 1.0100 Gelem/s]\n"             \
    "                 change:\n"                                                                   \
    "                        time:   [-1.0000% +0.5000% +2.0000%] (p = 0.50 > 0.05)\n"             \
    "Found 3 outliers among 100 measurements (3.00%)\n"                                            \
    "grind with a long name/1000\n"                                                                \
    "                        time:   [2.0000 µs 2.0000 µs 2.0000 µs]\n"

static void criterion_and_libtest_state_their_spread(void **state)
{
    assert_rows_of(CRITERION,
                   "grind/10: 1 ±0.03162/0 at 10 on grind\n"
                   "grind with a long name/1000: 2000 ±0/0 at 1000 on grind with a long name\n");
    assert_survives_pasting(CRITERION, "benchmark",
                            "grind with a long name/1000 2000\ngrind/10 1\n");
    assert_folds_with(CRITERION, (ReadOptions){.metric = "thrpt"}, "grind/10 1000000000\n");
    assert_rows_of("group,function,value,throughput_num,throughput_type,sample_measured_value,unit,"
                   "iteration_count\nmill,grind,8,,,90.0,ns,10\nmill,grind,8,,,220.0,ns,20\n",
                   "mill/grind/8: 10 ±1.414/0\n");
    assert_rows_of("  Running benches/a.rs (target/release/deps/a-5e1f)\ntest adds ... ignored\n"
                   "test sum ... bench:   1,203.50 ns/iter (+/- 32.90) = 40 MB/s\n"
                   "  Running benches/b.rs (target/release/deps/b-77c0)\n"
                   "test sum ... bench:          7 ns/iter (+/- 0)\n",
                   "a::sum: 1204 ±10/0\nb::sum: 7 ±0/0\n");
}

#define DOTNET                                                                                     \
    "| Method | Runtime | N  | Mean | Error | StdDev | Rank | Allocated |\n"                       \
    "|------- |-------- |--- |-----:|------:|-------:|-----:|----------:|\n"                       \
    "| **Sift** | **.NET 6** | **10** | **1,040.0 ns** | 3 ns | 2 ns | 2 | - |\n"                  \
    "|        |         |    |      |       |        |      |           |\n"                       \
    "| Sift   | .NET 8  | 10 | 0.5 μs | 3 ns | 0.001 μs | 1 | 1.5 KB |\n"                        \
    "| Weigh  | .NET 8  | ?  | 9 ns | 3 ns | 2 ns | 1 | 72 B |\n"

static void dotnet_tables_have_settings_before_the_mean(void **state)
{
    assert_rows_of(DOTNET, "Sift, N=10, Runtime=.NET 6: 1040 ±2/0\n"
                           "Sift, N=10, Runtime=.NET 8: 500 ±1/0\nWeigh: 9 ±2/0\n");
    g_autoptr(Profile) profile = read_text_with(DOTNET, (ReadOptions){.metric = "Allocated"});
    assert_folded(profile, "Sift, N=10, Runtime=.NET 8 1536\nWeigh 72\n");
    assert_near(table_value(profile->table, 0, profile->table->chosen), 0, 0);
    assert_int_equal(profile->metric.quantity, QUANTITY_ALLOCATION);
    assert_rows_of("Method;Job;Affinity;UnrollFactor;WarmupCount;N;Mean [ms];Error [ms]\n"
                   "Sift;Job-QXKRTA;1111;16;Default;1;1,250;0,0100\n"
                   "Sift;Job-QXKRTA;1111;16;Default;2;2,500;0,0200\n",
                   "Sift, N=1: 1.25 ±0.01/0 at 1 on Sift\nSift, N=2: 2.5 ±0.02/0 at 2 on Sift\n");
    assert_reads_as("Method,Mean,StdDev\nsift,4,1\nweigh,5,1\n", "table", "sift 4\nweigh 5\n");
}

#define LAUNCH(index, stage, time)                                                                 \
    "{'IterationStage':'" stage "','LaunchIndex':" index ",'Operations':2,'Nanoseconds':" time "}"
#define DOTNET_JSON(more)                                                                          \
    "{'HostEnvironmentInfo':{},'Benchmarks':[{'DisplayInfo':'Mill.Sift: DefaultJob [N=4]',"        \
    "'Type':'Mill','Method':'Sift','Parameters':'N=4','Memory':{'BytesAllocatedPerOperation':8},"  \
    "'Statistics':{'Mean':15,'StandardDeviation':3,'ConfidenceInterval':{'Mean':0}}" more "}]}"

static void dotnets_launches_are_its_runs(void **state)
{
    assert_json_rows(DOTNET_JSON(""), "Sift, N=4: 15 ±3/0\n");
    assert_json_rows(DOTNET_JSON(",'Measurements':[" LAUNCH("1", "Warmup", "900") "," LAUNCH(
                         "1", "Result", "20") "," LAUNCH("2", "Result", "40") "]"),
                     "Sift, N=4: 15 ±7.071/2\n");
}

static void every_tool_tells_of_failures(void **state)
{
    const ReadOptions none = {0};
    assert_has_failed(read_text(GOOGLE "BM_A  5 ns  5 ns  9\nBM_B   ERROR OCCURRED: 'no'\n"),
                      "BM_B");
    assert_has_failed(read_text(GOOGLE "BM_A  5 ns  5 ns  9\nSegmentation fault\n"), "failed");
    assert_has_failed(read_text(GOOGLE_CSV "\"BM_B\",,,,,,,,true,\"no\"\n"), "BM_B");
    assert_has_failed(
        read_json(GOOGLE_JSON(",{'name':'BM_B','error_occurred':true,'error_message':'no'}"), none),
        "BM_B");
    assert_has_failed(read_text("# Warmup Iteration   1: <failure>\n" JMH JMH_ROWS), "failed");
    assert_has_failed(read_text(PYTEST "FAILED a.py::test_c - assert 0\n"), "failed");
    assert_has_failed(read_text(CRITERION "test broken    ... FAILED\n"), "“broken”");
    assert_has_failed(read_text(DOTNET "| Bake | .NET 8 | 1 | NA | NA | NA | ? | NA |\n"), "Bake");
    assert_has_failed(read_json(DOTNET_JSON("},{'Method':'Bake','Statistics':null"), none), "Bake");
    assert_refused(GOOGLE "BM_B   ERROR OCCURRED: 'no'\n", none, "the benchmarks failed");
    g_autoptr(Profile) skipped = read_text(GOOGLE "BM_A  5 ns  5 ns  9\nBM_B   SKIPPED: 'no'\n");
    assert_false(skipped->input->has_failed_runs);
}

static void damaged_files_are_read_or_refused(void **state)
{
    static const char *const names[] = {"criterion.txt", "dotnet.md",   "google.csv", "google.json",
                                        "google.txt",    "jmh.csv",     "jmh.json",   "jmh.txt",
                                        "libtest.txt",   "pytest.json", "pytest.txt"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *name = g_build_filename("benchmark", names[i], NULL);
        assert_fixture_survives_damage(name);
    }
}

#define DOTNET_HEAD "BenchmarkDotNet v0.13\n| Method | Job | Mean |\n|---|---|---|\n"
#define PYTEST_HEAD "Name (time in ms)  Mean  Rounds\n"
#define JMH_HEAD "Run complete.\nBenchmark  Mode  Score  Units\n"

static void namesakes_are_no_runs_of_one_benchmark(void **state)
{
    static const char *const cases[][2] = {
        {"Running ./json\n" GOOGLE "BM_a 1 ns 1 ns 9\nRunning ./xml\n" GOOGLE "BM_a 5 ns 5 ns 9\n",
         "json: BM_a\t1\nxml: BM_a\t5\n"},
        {"// * Detailed results *\nJson.Put: DefaultJob\n" DOTNET_HEAD "| Put | ? | 1 ns |\n"
         "// * Detailed results *\nXml.Put: DefaultJob\n" DOTNET_HEAD "| Put | ? | 5 ns |\n",
         "Json.Put\t1\nXml.Put\t5\n"},
        {DOTNET_HEAD "| Put | Job-ABC | 1 ns |\n| Put | Job-XYZ | 5 ns |\n",
         "Put\t1\nPut, #2\t5\n"},
        {"--- benchmark 'json': 1 tests ---\n" PYTEST_HEAD "test_a 1.0 9\n"
         "--- benchmark 'xml': 1 tests ---\n" PYTEST_HEAD "test_a 5.0 9\n",
         "json: test_a\t1\nxml: test_a\t5\n"},
        {"Running b.rs (deps/b-5e1f)\ntest a ... bench: 1 ns/iter (+/- 0)\n"
         "Running b.rs (deps\\b-7a1f.exe)\ntest a ... bench: 5 ns/iter (+/- 0)\n",
         "b::a\t1\nb #2::a\t5\n"},
        {"# Threads: 1 thread\n" JMH_HEAD "Q.put thrpt 1.000 ops/s\n"
         "# JMH version: 1.37\n# Threads: 8 threads\n" JMH_HEAD "Q.put thrpt 5.000 ops/s\n",
         "Q.put, threads=1\t1\nQ.put, threads=8\t5\n"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Profile) profile = read_text(cases[i][0]);
        const Table *table = profile->table;
        g_autoptr(GString) rows = g_string_new(NULL);
        for (size_t row = 0; row < table->rows->len; row++)
            g_string_append_printf(rows, "%s\t%g\n",
                                   profile_symbol(profile, table_row_at(table, row)->name)->name,
                                   table_value(table, row, table->chosen));
        assert_string_equal(rows->str, cases[i][1]);
    }
}

static void a_benchmark_may_end_as_the_fit_of_a_complexity_does(void **state)
{
    assert_rows_of(GOOGLE "BM_Audio_RMS 9 ns 9 ns 700\nBM_Fill_RMS 3 % 3 %\n", "BM_Audio_RMS: 9\n");
}

static void namesakes_with_a_nul_are_told_apart(void **state)
{
    g_autoptr(Profile) profile =
        read_bytes(SPAN(DOTNET_HEAD "| P\0t | ? | 1 ns |\n| P\0t | ? | 5 ns |\n"),
                   (ReadOptions){.format = "benchmark"});
    assert_int_equal(profile->table->rows->len, 2);
}

static void jmhs_jvms_stay_apart_and_their_properties_private(void **state)
{
#define JVM(version, options)                                                                      \
    JMH_JSON("a", "avgt", "us/op",                                                                 \
             "'rawData':[]},'jdkVersion':'" version "','jvmArgs':[" options "],'params':{")
    assert_json_rows(
        "[" JVM("17", "'-XX:+UseZGC','-Dkey=7x7'") "," JVM("17", "'-Xmx1g','-Dkey=7x7'") "]",
        "Mill.a, jvm=-XX:+UseZGC: 20\nMill.a, jvm=-Xmx1g: 20\n");
    assert_json_rows("[" JVM("17", "") "," JVM("21", "") "]",
                     "Mill.a, jdk=17: 20\nMill.a, jdk=21: 20\n");
    g_autoptr(Profile) profile =
        read_json("[" JVM("17", "'-Dkey=7x7'") "," JVM("17", "'-Dkey=7x8'") "]", (ReadOptions){0});
    g_autofree char *folded = folded_text(profile);
    assert_int_equal(profile->table->rows->len, 2);
    assert_null(strstr(folded, "7x"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(googles_statistics_are_no_benchmarks),
        cmocka_unit_test(googles_counters_have_multiples),
        cmocka_unit_test(tables_under_headings_stay_apart),
        cmocka_unit_test(google_saves_json_and_csv),
        cmocka_unit_test(jmhs_error_is_an_interval),
        cmocka_unit_test(jmhs_forks_are_its_runs),
        cmocka_unit_test(jmhs_modes_share_only_a_time),
        cmocka_unit_test(pytest_prints_a_table_for_each_group),
        cmocka_unit_test(pytest_saves_its_rounds),
        cmocka_unit_test(criterion_and_libtest_state_their_spread),
        cmocka_unit_test(dotnet_tables_have_settings_before_the_mean),
        cmocka_unit_test(dotnets_launches_are_its_runs),
        cmocka_unit_test(every_tool_tells_of_failures),
        cmocka_unit_test(damaged_files_are_read_or_refused),
        cmocka_unit_test(namesakes_are_no_runs_of_one_benchmark),
        cmocka_unit_test(a_benchmark_may_end_as_the_fit_of_a_complexity_does),
        cmocka_unit_test(namesakes_with_a_nul_are_told_apart),
        cmocka_unit_test(jmhs_jvms_stay_apart_and_their_properties_private),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
