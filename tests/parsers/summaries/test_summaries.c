#include "tests/parsers/changed_fixture.h"

#define NSYS "nsys/stats.txt"
#define NVPROF "nvprof/summary.txt"
#define PERF_TRACE "perf-trace/summary.txt"
#define NODE "node-prof/processed.txt"

static void pastes_and_damage_do_no_harm(void **state)
{
    static const char *const names[] = {NSYS, NVPROF, PERF_TRACE, NODE};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        assert_fixture_is_robust(names[i]);
        assert_two_runs_warn(names[i]);
    }
}

static void each_table_of_nsys_is_a_metric(void **state)
{
    g_autoptr(Profile) profile = read_fixture(NSYS, (ReadOptions){0});
    assert_metrics(profile, "kernels api memory-size calls mean min max");
    assert_near(cell_of(profile, "relu(float *)", "calls"), 1000, 0);
    assert_fixture_metric(NSYS, "api", 1e7, UNIT_NANOSECONDS);
    assert_fixture_metric(NSYS, "cuda_api_sum", 1e7, UNIT_NANOSECONDS);
    assert_fixture_metric(NSYS, "memory-size", 8.389, "MB");
    assert_fixture_metric(NSYS, "calls", 1250, "calls");
    g_autoptr(Profile) longest = read_fixture(NSYS, (ReadOptions){.metric = "max"});
    assert_true(isnan(longest->total));
}

static void nsys_has_had_several_headings_and_forms(void **state)
{
    static const char *const texts[] = {
        "CUDA Kernel Statistics:\n\n Time(%)  Total Time  Instances  Name\n"
        "   100.0       1,500          2  gemm\n",
        "[6/8] Executing 'gpukernsum' stats report\n\n Time (%)  Total Time (ns)  Instances  Name\n"
        "   100,0       1.500          2  gemm\n",
        "Processing [a.sqlite] with [/r/cuda_gpu_kern_sum.py]...\n"
        "Time (%),Total Time (ns),Instances,Name\n100.0,1500,2,\"gemm\"\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(Profile) profile = read_text(texts[i]);
        assert_folded(profile, "gemm 1500\n");
        assert_string_equal(profile->metric.name, "kernels");
        assert_no_damage(profile);
    }
}

static void ranges_have_no_sum(void **state)
{
    g_autoptr(Profile) profile =
        read_text(" ** NVTX Range Summary (nvtx_sum):\n"
                  " Time (%)  Total Time (ns)  Instances  Style    Range\n"
                  "     60.0              600          1  PushPop  epoch\n"
                  "     40.0              400          4  PushPop  step\n");
    assert_folded(profile, "epoch 600\nstep 400\n");
    assert_true(isnan(profile->total));
}

static void the_shares_show_that_rows_are_missing(void **state)
{
    g_autoptr(Profile) profile = read_fixture_before(NSYS, "     25.0");
    assert_near(profile->total, 4e6, 1e4);
    assert_non_null(find_note(profile, NOTE_DAMAGE, "25% of the total"));
}

static void each_type_of_nvprof_is_a_metric(void **state)
{
    assert_fixture_metric(NVPROF, "api", 1562500000, UNIT_NANOSECONDS);
    assert_fixture_metric(NVPROF, "unified-memory", 1421896 + 2820396, UNIT_NANOSECONDS);
    g_autoptr(Profile) profile = read_fixture(NVPROF, (ReadOptions){0});
    assert_string_equal(fact_of(profile, "Command"), "./mill 64");
    assert_reads_as("==1== Profiling result:\n\"Type\",\"Time(%)\",\"Time\",\"Calls\",\"Name\"\n"
                    ",%,ms,,\n\"GPU activities\",60.0,0.6,1,\"f(int, int)\"\n"
                    "\"GPU activities\",40.0,0.4,1,\"g\"\n\"API calls\",100.0,9.0,1,\"cudaFree\"\n",
                    "nvprof", "f(int, int) 600000\ng 400000\n");
    assert_reads_as("==1== Profiling result:\nTime(%)  Time  Calls  Name\n100.00%  2.0us  1  f\n"
                    "==1== API calls:\nTime(%)  Time  Calls  Name\n100.00%  9.0us  1  cudaFree\n",
                    "nvprof", "f 2000\n");
}

static void the_ranges_of_nvprof_are_not_counted_again(void **state)
{
    g_autoptr(Profile) profile = read_fixture_with(
        NVPROF, "Total CPU",
        "==4041== NVTX result:\n==4041==   Range \"step\"\n  Type  Time(%)  Time  Calls  Name\n"
        " GPU activities:  100.00%  1.2000ms  1  grind(int, float*)\nTotal CPU");
    assert_near(profile->total, 4069500, 0);
    assert_no_damage(profile);
}

static void the_threads_of_perf_trace_add_up(void **state)
{
    g_autoptr(Profile) profile = read_fixture(PERF_TRACE, (ReadOptions){0});
    assert_near(cell_of(profile, "clock_nanosleep", "calls"), 4, 0);
    assert_near(cell_of(profile, "clock_nanosleep", "mean"), 1.5, 1e-12);
    assert_near(cell_of(profile, "clock_nanosleep", "min"), 0.185, 0);
    assert_near(cell_of(profile, "clock_nanosleep", "max"), 3, 0);
    assert_fixture_metric(PERF_TRACE, "sieve (2353)", 3.75, UNIT_MILLISECONDS);
    assert_fixture_metric(PERF_TRACE, "errors", 1, "errors");
    assert_reads_as("   syscall calls total min avg max stddev\n  (msec)\n"
                    "   read 2 1,500 0,500 0,750 1,000 3,00%\n",
                    "perf-trace", "read 1.5\n");
}

static void node_counts_each_tick_once(void **state)
{
    assert_fixture_metric(NODE, NULL, 200, UNIT_SAMPLES);
    assert_fixture_metric(NODE, "javascript", 156, UNIT_SAMPLES);
    assert_fixture_metric(NODE, "summary", 200, UNIT_SAMPLES);
    g_autoptr(Profile) cut = read_fixture_before(NODE, " [C++]");
    assert_near(cut->total, 200, 0);
    assert_non_null(find_note(cut, NOTE_DAMAGE, "7% of the total"));
}

static void a_scripts_path_may_have_blanks(void **state)
{
    g_autoptr(Profile) profile = read_text(
        "Statistical profiling result from v8.log, (10 ticks, 0 unaccounted, 0 excluded).\n\n"
        " [JavaScript]:\n   ticks  total  nonlib   name\n     10  100.0%  100.0%  JS: *get size "
        "/srv/old tree/a.js:1:13\n");
    const Symbol *function = profile_symbol(profile, table_row_at(profile->table, 0)->name);
    assert_string_equal(function->name, "get size");
    assert_string_equal(function->file, "/srv/old tree/a.js");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pastes_and_damage_do_no_harm),
        cmocka_unit_test(each_table_of_nsys_is_a_metric),
        cmocka_unit_test(nsys_has_had_several_headings_and_forms),
        cmocka_unit_test(ranges_have_no_sum),
        cmocka_unit_test(the_shares_show_that_rows_are_missing),
        cmocka_unit_test(each_type_of_nvprof_is_a_metric),
        cmocka_unit_test(the_ranges_of_nvprof_are_not_counted_again),
        cmocka_unit_test(the_threads_of_perf_trace_add_up),
        cmocka_unit_test(node_counts_each_tick_once),
        cmocka_unit_test(a_scripts_path_may_have_blanks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
