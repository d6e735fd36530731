/* The gate on tables and distributions. */
#include "tests/program.h"

static void assert_check(const char *before, const char *after, const char *options, int status,
                         const char *part)
{
    write_file("a", before);
    write_file("b", after);
    g_autofree char *script = g_strconcat("flamepress check --baseline a b 2>&1 ", options, NULL);
    g_auto(Run) run = run_shell(script);
    assert_contains(run.out, part);
    assert_int_equal(run.status, status);
}

#define THRICE(lines) lines lines lines

static void a_rate_that_falls_has_grown(void **state)
{
    const char *fast = "name,run,MB/s\ncopy,1,1000\ncopy,2,1010\ncopy,3,990\n";
    const char *slow = "name,run,MB/s\ncopy,1,500\ncopy,2,505\ncopy,3,495\n";
    assert_check(fast, slow, "", 3, "copy is 50% slower, at 500 MB/s");
    assert_check(slow, fast, "", 0, "**shrank**");
    assert_check(fast, slow, "--better lower", 0, "**shrank**");
}

static void allocations_that_rise_from_zero_fail_the_gate(void **state)
{
    assert_check(THRICE("BenchmarkA-8 100 50 ns/op 0 B/op 0 allocs/op\n"),
                 THRICE("BenchmarkA-4 100 50 ns/op 0 B/op 2 allocs/op\n"), "", 3, "allocs");
}

static void no_row_in_common_is_no_pass(void **state)
{
    assert_check(THRICE("BenchmarkA 100 50 ns/op\n"), THRICE("BenchmarkB 100 50 ns/op\n"), "", 1,
                 "no row in common");
}

static void the_spread_within_one_process_does_not_prove_a_small_change(void **state)
{
    assert_check("test a ... bench:  1,000 ns/iter (+/- 2)\n",
                 "test a ... bench:  1,080 ns/iter (+/- 2)\n", "", 0, "**unclear**");
    assert_check("test a ... bench:  1,000 ns/iter (+/- 2)\n",
                 "test a ... bench:  1,500 ns/iter (+/- 2)\n", "", 3, "**grew**");
}

#define LOGS                                                                                       \
    "log() { echo path,latency_ms; for i in $(seq 200); do "                                       \
    "echo /cart,$((i > 195 ? $1 : 10)); done; }\n"

static void a_log_of_latencies_is_judged_and_merged_by_its_values(void **state)
{
    g_auto(Run) run = run_shell(LOGS "mkdir a b; for run in 1 2 3; do log 2$run >a/$run; "
                                     "log 4$run >b/$run; done; flamepress check --baseline a b");
    assert_contains(run.out, "p99 went from 22 ms to 42 ms");
    assert_int_equal(run.status, 3);
    assert_prints("flamepress table --quiet --percentiles 50,100 --merge a/1 b/1 | tail -1",
                  "/cart\t400\t10\t41\n");
}

static void a_column_of_p99_is_gated_beside_the_median(void **state)
{
    const char *before = "cache,p50_us,p99_us\n" THRICE("a,31,68\n") "a,32,70\n";
    const char *after = "cache,p50_us,p99_us\n" THRICE("a,31,680\n") "a,32,700\n";
    assert_check(before, after, "", 3, "a at p99 takes 10 times as long");
    assert_check(before, after, "--metric p50_us", 0, "p50_us · 4 runs a side");
}

static void the_row_that_fails_the_gate_comes_first(void **state)
{
    const char *before = THRICE("BenchmarkA 1 100 ns/op\nBenchmarkB 1 100 ns/op\n");
    const char *after = THRICE("BenchmarkA 1 10 ns/op\nBenchmarkB 1 120 ns/op\n");
    assert_check(before, after, "", 3, "---: |\n| BenchmarkB |");
    assert_prints("flamepress table --baseline a b --to md | sed -n 3p | cut -d'|' -f2",
                  " BenchmarkB \n");
}

#define PYTEST(file, mean)                                                                         \
    "{\"name\":\"test_a\",\"fullname\":\"" file "::test_a\",\"stats\":{\"mean\":" mean             \
    ",\"stddev\":0.01}}"

static void a_row_pairs_although_its_namesake_is_gone(void **state)
{
    assert_check(
        "{\"machine_info\":{},\"benchmarks\":[" PYTEST("x.py", "1") "," PYTEST("y.py", "5") "]}",
        "{\"machine_info\":{},\"benchmarks\":[" PYTEST("x.py", "3") "]}", "", 3, "3 times as long");
}

static void fewer_values_in_a_run_are_remarked_on(void **state)
{
    assert_check(THRICE(THRICE("5\n6\n")), THRICE("5\n6\n"), "", 0,
                 "A run has 6 values where it had 18");
}

static void the_headline_names_the_row_that_decides(void **state)
{
    assert_check(THRICE("BenchmarkA 9 100 ns/op 0 B/op\nBenchmarkB 9 50 ns/op 64 B/op\n"),
                 THRICE("BenchmarkA 9 102 ns/op 0 B/op\nBenchmarkB 9 50 ns/op 640 B/op\n"), "", 3,
                 "### BenchmarkB went from 64 B to 640 B\n");
}

static void a_further_column_that_may_have_moved_is_not_the_same(void **state)
{
    assert_check("op,tps,p99_ms\na,1000,4\na,1001,5\na,1002,3\n",
                 "op,tps,p99_ms\na,1000,4\na,1001,12\na,1002,8\n", "", 0,
                 "a (p99_ms) changed by +100.0%, but anything");
}

/* values FOLDER HEADING USUAL RARE COUNT: five runs of 100 values, of which COUNT are RARE. */
#define VALUES                                                                                     \
    "values() { mkdir -p $1; for run in 1 2 3 4 5; do "                                            \
    "{ echo $2; yes $4 | head -$5; yes $3 | head -$((100 - $5)); } >$1/$run; done; }\n"
#define CHECK "flamepress check --quiet --baseline a b"

static void a_rate_is_judged_at_its_low_tail(void **state)
{
    assert_prints(VALUES "values a fps 60 60 20; values b fps 60 10 20; " CHECK " | head -1",
                  "### p1 went from 60 to 10 fps\n");
}

static void whole_values_that_cross_the_median_are_no_jump(void **state)
{
    assert_prints(VALUES "values a ms 10 11 45; values b ms 10 11 55; " CHECK " | head -1",
                  "### No change: within noise, and less than 5%\n");
}

static void a_list_is_a_rate_if_its_heading_says_so(void **state)
{
    assert_prints(VALUES "values a throughput 1000 990 9; values b throughput 500 490 9; " CHECK
                         " >out; echo $?",
                  "3\n");
}

static void a_tail_beyond_the_histogram_is_not_the_same(void **state)
{
    assert_prints(
        "mkdir a; for run in 1 2 3 4 5 6 7 8 9 10 11 12; do "
        "printf '# Histogram\\n000005 000950\\n# Histogram Overflows: 00050\\n' >a/$run; done; "
        "cp -r a b; " CHECK " | grep -c 'Unclear\\|p99 lies beyond'",
        "2\n");
}

static void a_new_series_leaves_the_old_one_paired(void **state)
{
    g_auto(Run) run = run_shell("rows() { yes $1,$2 | head -60; }; "
                                "{ echo op,latency_ms; rows get 1.5; } >a; "
                                "{ echo op,latency_ms; rows get 4.5; rows put 2.5; } >b; " CHECK);
    assert_contains(run.out, "get p50 went from 1.50 ms to 4.50 ms");
}

static void counts_beside_latencies_are_judged_as_a_histogram(void **state)
{
    assert_check("latency_ms,count\n1,100\n2,50\n5,10\n10,1\n",
                 "latency_ms,count\n1,1\n2,10\n5,50\n10,100\n", "", 3, "### p50 ");
}

static void files_of_unlike_latencies_are_a_suite(void **state)
{
    g_auto(Run) run =
        run_shell("mkdir a b; list() { yes $2 | head -100 >$1; }; "
                  "list a/get 1.5; list b/get 4.5; list a/scan 50.5; list b/scan 50.5; " CHECK);
    assert_contains(run.out, "1 of 2 benchmarks got worse: get");
    assert_prints("flamepress table --quiet --baseline a b | grep ^get", "get: p50\t4.5\t3\n");
    assert_prints("yes 50.5 | head -100 >b/get; " CHECK " >out; echo $?", "3\n");
}

static void a_suite_states_no_bound_that_one_benchmark_lacks(void **state)
{
    g_auto(Run) run =
        run_shell("for side in a b; do mkdir -p $side/load $side/query; for i in 1 2 3; do "
                  "echo \"m;load $((900 + 50 * i))\" >$side/load/$i; done; done; "
                  "echo 'm;query 1000' >a/query/1; echo 'm;query 1600' >b/query/1; " CHECK);
    assert_contains(run.out, "2 are unclear; query changed by +60.0%, which may be noise.");
}

static void a_suite_names_the_lone_rows_of_its_benchmarks(void **state)
{
    g_auto(Run) run = run_shell(
        "mkdir a b; rows() { for i in 1 2 3; do for name; do "
        "echo \"Benchmark$name 9 50 ns/op\"; done; done; }; "
        "rows Get Put >a/http; rows Get >b/http; rows Parse >a/json; rows Parse >b/json; " CHECK);
    assert_contains(run.out, "3 runs a side");
    assert_contains(run.out, "Only in a, and so not compared: BenchmarkPut in http.");
    assert_prints("flamepress table --quiet a | cut -f1 | sort",
                  "http: BenchmarkGet\nhttp: BenchmarkPut\njson: BenchmarkParse\nname\n");
}

static void counts_beyond_the_last_latency_are_kept(void **state)
{
    assert_check("latency_ms,count\n1,900\n2,50\n5,49\n+Inf,1\n",
                 "latency_ms,count\n1,900\n2,50\n5,49\n+Inf,99\n", "", 0, "p99 lies beyond");
    assert_check("latency_ms,count\n1,900\n2,50\n5,49\n>5,1\n",
                 "latency_ms,count\r\n1,900\r\n2,50\r\n5,49\r\n5+,99\r\n", "", 0,
                 "p99 lies beyond");
}

static void an_unclear_suite_names_the_tail_that_may_have_moved(void **state)
{
    g_auto(Run) run = run_shell(
        VALUES
        "for side in a b; do values $side/put ms 9.5 9.5 5; done; "
        "values a/get ms 1.5 4.5 5; values b/get ms 1.5 4.5 5; sed -i s/4.5/30.5/ b/get/1; " CHECK);
    assert_contains(run.out, "get: p99 changed by +115.6%, which may be noise");
}

static void a_report_gives_each_column_its_unit_and_no_lone_row_a_change(void **state)
{
    write_file("a", THRICE("BenchmarkA 9 50 ns/op 32 B/op\n"));
    write_file("b", THRICE("BenchmarkA 9 50 ns/op 64 B/op\n"));
    g_auto(Run) run = run_shell("flamepress report --baseline a b | pdftotext - -");
    assert_contains(run.out, "BenchmarkA (B/op) went from 32 B to 64 B");
    assert_contains(run.out, "Changes in B/op");
    assert_contains(run.out, "+32 B");
    assert_prints("flamepress bars --baseline a b | grep -c 'The verdict rests on B/op'", "1\n");
    assert_prints("rows() { yes $1,1.5 | head -60; }; { echo op,latency_ms; rows get; } >a; "
                  "{ cat a; rows put; } >b; flamepress report --baseline a b | pdftotext - - | "
                  "grep -c nan; :",
                  "0\n");
}

#define FIO_JOB                                                                                    \
    "{\"jobname\":\"db\",\"read\":{\"total_ios\":100,\"clat_ns\":{\"max\":9,\"percentile\":{"      \
    "\"50\":7,\"99\":8}},\"iops\":RATE}}"

static void throughput_is_judged_beside_the_latencies(void **state)
{
    write_file("fio", "{\"fio version\":\"fio-3.33\",\"jobs\":[" FIO_JOB "," FIO_JOB "]}");
    write_file("wrk", "  Latency Distribution\n     50%  2.00ms\n     99%    8.50ms\n"
                      "  200 requests in 1.00s, 1.00KB read\nRequests/sec:    RATE.00\n");
    static const char *const tools[][2] = {{"fio", "throughput went from 1,604 to 804 ops/s"},
                                           {"wrk", "throughput went from 802 to 402 ops/s"}};
    for (size_t i = 0; i < G_N_ELEMENTS(tools); i++) {
        g_setenv("TOOL", tools[i][0], true);
        g_auto(Run) run = run_shell("mkdir -p a b; for i in 1 2 3; do sed s/RATE/80$i/g $TOOL "
                                    ">a/$i; sed s/RATE/40$i/g $TOOL >b/$i; done; " CHECK);
        assert_contains(run.out, tools[i][1]);
        assert_int_equal(run.status, 3);
    }
    g_auto(Run) report = run_shell("flamepress report --baseline a b | pdftotext - -");
    assert_contains(report.out, "throughput went from 802 ops/s to 402 ops/s.");
    assert_contains(report.out, "worse");
    g_auto(Run) gain = run_shell("flamepress check --baseline b a");
    assert_contains(gain.out, "**shrank**");
    assert_prints(
        "mkdir x y; cp -r a x/get; cp -r b y/get; cp -r a x/put; cp -r a y/put; flamepress table "
        "--baseline x y --to md | head -1; flamepress table --baseline x y | head -1",
        "| name | x | y | change | 95% interval |\nname\tvalue\tchange\n");
    g_auto(Run) alone = run_shell("flamepress check --metric latency --baseline a b");
    assert_int_equal(alone.status, 0);
}

static void percentiles_are_listed_although_a_row_paired_under_another_name(void **state)
{
#define TEST_IN(file)                                                                              \
    "{\"name\":\"test_x\",\"fullname\":\"" file                                                    \
    "::test_x\",\"stats\":{\"mean\":2,\"data\":[1,2,3]}}"
    write_file("a",
               "{\"machine_info\":{},\"benchmarks\":[" TEST_IN("a.py") "," TEST_IN("b.py") "]}");
    write_file("b", "{\"machine_info\":{},\"benchmarks\":[" TEST_IN("a.py") "]}");
    assert_prints("flamepress table --percentiles 50 --baseline a b | cut -f2,3",
                  "count\tp50\n3\t2\n3\t2\n3\t2\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_rate_that_falls_has_grown),
        scratch_test(allocations_that_rise_from_zero_fail_the_gate),
        scratch_test(no_row_in_common_is_no_pass),
        scratch_test(the_spread_within_one_process_does_not_prove_a_small_change),
        scratch_test(a_log_of_latencies_is_judged_and_merged_by_its_values),
        scratch_test(a_column_of_p99_is_gated_beside_the_median),
        scratch_test(the_row_that_fails_the_gate_comes_first),
        scratch_test(a_row_pairs_although_its_namesake_is_gone),
        scratch_test(fewer_values_in_a_run_are_remarked_on),
        scratch_test(the_headline_names_the_row_that_decides),
        scratch_test(a_further_column_that_may_have_moved_is_not_the_same),
        scratch_test(a_rate_is_judged_at_its_low_tail),
        scratch_test(whole_values_that_cross_the_median_are_no_jump),
        scratch_test(a_list_is_a_rate_if_its_heading_says_so),
        scratch_test(a_tail_beyond_the_histogram_is_not_the_same),
        scratch_test(a_new_series_leaves_the_old_one_paired),
        scratch_test(counts_beside_latencies_are_judged_as_a_histogram),
        scratch_test(files_of_unlike_latencies_are_a_suite),
        scratch_test(a_suite_states_no_bound_that_one_benchmark_lacks),
        scratch_test(a_suite_names_the_lone_rows_of_its_benchmarks),
        scratch_test(counts_beyond_the_last_latency_are_kept),
        scratch_test(an_unclear_suite_names_the_tail_that_may_have_moved),
        scratch_test(a_report_gives_each_column_its_unit_and_no_lone_row_a_change),
        scratch_test(throughput_is_judged_beside_the_latencies),
        scratch_test(percentiles_are_listed_although_a_row_paired_under_another_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
