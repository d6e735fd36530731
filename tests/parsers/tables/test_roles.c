/* What the columns of a table are for. */
#include "parsers/tables/headings.h"
#include "tests/parsers/rows.h"

#define SCALING                                                                                    \
    "mode,clients,run,tps\nplain,1,1,90\nplain,4,1,300\nwarm,1,1,200\nwarm,4,1,500\n"              \
    "plain,1,2,110\nplain,4,2,300\nwarm,1,2,200\nwarm,4,2,700\n"

static void headings_have_units(void **state)
{
    static const char *const cases[][2] = {
        {"TotalDurationNs", "ns"},
        {"sizeKiB", "KiB"},
        {"rss_mb", "MB"},
        {"Requests/s", "requests/s"},
        {"ops_per_sec", "ops/s"},
        {"BytesPerSecond", "bytes/s"},
        {"Received KB/sec", "KB/s"},
        {"read_IOPS", "iops"},
        {"usecs/call", "µs"},
        {"mSec", "ms"},
        {"NumCPUs", "none"},
        {"99.9%", "none"},
        {"99% (ms)", "ms"},
        {"Speed (MB/s)", "MB/s"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        const char *unit = heading_unit(span_of(cases[i][0]));
        assert_string_equal(unit ? unit : "none", cases[i][1]);
    }
}

static void the_default_is_what_the_table_was_made_to_report(void **state)
{
    static const char *const cases[][2] = {
        {"Name,Calls,TotalDurationNs,AverageNs", "TotalDurationNs"},
        {"Name,BeginNs,EndNs,DurationNs", "DurationNs"},
        {"name,Samples,Error,Score", "Score"},
        {"name,iterations,stddev,mean", "mean"},
        {"name,threads,errors,tps", "tps"},
        {"name,requests,p99_ms,avg_ms", "avg_ms"},
        {"name,calls,avg,total", "total"},
        {"name,calls,bytes,self", "self"},
        {"name,count,max_ms,total_ms", "total_ms"},
        {"name,Time (ms),Samples,%", "Samples"},
        {"Event,Time,Count,Max", "Count"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat(cases[i][0], "\na,1,2,3\nb,4,5,6\n", NULL);
        g_autoptr(Profile) profile = read_text(text);
        assert_string_equal(profile->metric.name, cases[i][1]);
    }
    g_autoptr(Profile) timed = read_text("name,seconds,ops/s\na,60,5\nb,60,7\n");
    assert_string_equal(timed->metric.name, "ops/s");
}

static void readings_are_named_by_what_sets_them_apart(void **state)
{
    g_autoptr(Profile) profile = read_text(SCALING);
    assert_rows(profile, "plain, clients=1: 100 ±14.14/2 at 1 on plain\n"
                         "plain, clients=4: 300 ±0/2 at 4 on plain\n"
                         "warm, clients=1: 200 ±0/2 at 1 on warm\n"
                         "warm, clients=4: 600 ±141.4/2 at 4 on warm\n");
    assert_string_equal(profile->table->parameter_name, "clients");
    assert_int_equal(profile->metric.better, BETTER_HIGHER);
    assert_true(isnan(profile->total));
    assert_rows_of("name,disk,host,tps\na,ssd,x,1\na,hdd,x,2\nb,ssd,x,3\n",
                   "a, ssd: 1\na, hdd: 2\nb, ssd: 3\n");
    assert_rows_of("name,module,mean\na,x,1\nb,y,2\n", "a: 1\nb: 2\n");
    assert_rows_of("name,module,count\na,x,1\na,y,2\nb,x,5\n", "a: 3\nb: 5\n");
    assert_rows_of("name,cpu,avg\na,0,1\na,1,2\nb,0,3\nb,1,4\n",
                   "a, cpu=0: 1\na, cpu=1: 2\nb, cpu=0: 3\nb, cpu=1: 4\n");
}

static void a_column_may_first_differ_far_down(void **state)
{
    g_autoptr(GString) text = repeat(g_string_new("name,disk,tps\n"), "a,ssd,5\nb,ssd,6\n", 400);
    assert_rows_of(g_string_append(text, "a,hdd,1\n")->str,
                   "a, ssd: 5 ±0/400\nb, ssd: 6 ±0/400\na, hdd: 1\n");
}

static void rows_that_nothing_sets_apart_are_runs(void **state)
{
    assert_rows_of("case,Throughput\nread,9\nread,10\nread,11\n", "read: 10 ±1/3\n");
    assert_rows_of("case,speed\nread,9 MB/s\nread,11000 kB/s\n", "read: 10 ±1.414/2\n");
    assert_rows_of("case,trial,seconds\na,1,2\na,2,4\n", "a: 3 ±1.414/2\n");
    assert_rows_of("run,tps\n1,9\n2,10\n3,11\n", "tps: 10 ±1/3\n");
    const char *marks = "case,marks\nread,9\nread,10\nread,11\n";
    assert_rows_of(marks, "read: 30\n");
    assert_rows_with(marks, (ReadOptions){.better = BETTER_HIGHER}, "read: 10 ±1/3\n");
    assert_rows_with(marks, (ReadOptions){.unit = "ops/s"}, "read: 10 ±1/3\n");
    assert_rows_of("case,tps\nread,0\nwrite,0\n", "read: 0\nwrite: 0\n");
}

static void statistics_have_no_sum(void **state)
{
    g_autoptr(Profile) percentiles = read_text("what,us\np50,200\np90,800\np99.9,5000\n");
    assert_true(isnan(percentiles->total));
    assert_rows_of("what,value\nMin,1\nMean,2\nMax,3\n", "Min: 1\nMean: 2\nMax: 3\n");
    g_autoptr(Profile) functions = read_text("Function,ms\nmin,1\nmax,2\nsort,3\n");
    assert_near(functions->total, 6, 0);
}

static void a_spread_belongs_to_its_measure(void **state)
{
    assert_rows_of("name,tps,p99,tps_stddev\na,50,9,2\nb,60,9,3\n", "a: 50 ±2/0\nb: 60 ±3/0\n");
    assert_rows_of("name,Avg (ms),Min (ms),StdDev (us)\na,5,4,200\nb,6,4,300\n",
                   "a: 5 ±0.2/0\nb: 6 ±0.3/0\n");
}

static void numbers_alone_need_a_parameter(void **state)
{
    const char *wide = "threads,old,new\n1,10,20\n2,15,40\n";
    g_autoptr(Profile) profile = read_text(wide);
    assert_rows(profile, "threads=1: 10 at 1\nthreads=2: 15 at 2\n");
    assert_int_equal(metric_called(profile, "new").kind, METRIC_READING);
    assert_rows_of("size,copy\n4 KiB,1\n2k,3\n", "size=4 KiB: 1 at 4096\nsize=2k: 3 at 2000\n");
    assert_rows_of("threads  ops/s\n      1    100\n      2    190\n",
                   "threads=1: 100 at 1\nthreads=2: 190 at 2\n");
    assert_rows_with("Threads,1,2,4\nold,9,5,4\nnew,8,4,2\n", (ReadOptions){.metric = "4"},
                     "old: 4\nnew: 2\n");
    const char *unclear = "a,b\n5,2\n4,7\n";
    assert_refused(unclear, (ReadOptions){0}, "--x");
    assert_rows_with(unclear, (ReadOptions){.parameter = "A"}, "a=5: 2 at 5\na=4: 7 at 4\n");
    assert_rows_with(unclear, (ReadOptions){.format = "table"}, "5: 2\n4: 7\n");
}

static void a_size_is_a_parameter_where_it_is_swept(void **state)
{
    assert_rows_of("algo,n,ms\nquick,10,3\nquick,20,7\nmerge,10,4\n",
                   "quick, n=10: 3 at 10 on quick\nquick, n=20: 7 at 20 on quick\n"
                   "merge, n=10: 4 at 10 on merge\n");
    assert_rows_of("name,fanout,tps\na,2,1\na,8,2\nb,2,3\nb,8,4\n",
                   "a, fanout=2: 1 at 2 on a\na, fanout=8: 2 at 8 on a\n"
                   "b, fanout=2: 3 at 2 on b\nb, fanout=8: 4 at 8 on b\n");
    assert_rows_of("Function,Size,Count\na,16,1\na,32,2\nb,16,3\nb,32,4\n", "a: 3\nb: 7\n");
    assert_rows_with("case,size,ms\nsmall,10,1\nlarge,90,8\n", (ReadOptions){.parameter = "size"},
                     "small: 1 at 10\nlarge: 8 at 90\n");
}

static void the_parameter_and_the_metric_can_be_chosen(void **state)
{
    const char *text = "threads,batch,tps,p99\n1,8,1,5\n1,64,2,6\n2,8,3,7\n4,8,4,8\n";
    g_autoptr(Profile) most_values = read_text(text);
    assert_string_equal(most_values->table->parameter_name, "threads");
    assert_rows_with(text, (ReadOptions){.parameter = "batch", .metric = "4"},
                     "threads=1, batch=8: 5 at 8 on threads=1\n"
                     "threads=1, batch=64: 6 at 64 on threads=1\n"
                     "threads=2, batch=8: 7 at 8 on threads=2\n"
                     "threads=4, batch=8: 8 at 8 on threads=4\n");
    assert_refused(SCALING, (ReadOptions){.parameter = "mode"}, "--x may be clients, run, tps");
    assert_refused(SCALING, (ReadOptions){.metric = "1"}, "has no metric “1”");
    assert_folds_with("name,2,1\na,5,6\nb,7,8\n", (ReadOptions){.metric = "1"}, "a 6\nb 8\n");
}

static void locust_reports_response_times(void **state)
{
    g_autoptr(Profile) profile = read_text(
        "Type,Name,Request Count,Failure Count,Median Response Time,"
        "Average Response Time,Requests/s,Failures/s,50%,99.9%\n"
        "GET,/cart,200,0,20,22.5,45.5,0.0,20,83\nPOST,/cart,100,1,62,66.5,23.5,0.2,62,180\n"
        ",Aggregated,300,1,30,37.2,69.0,0.2,30,180\n");
    assert_rows(profile, "/cart, GET: 22.5\n/cart, POST: 66.5\n");
    assert_string_equal(profile->metric.unit, "ms");
    assert_string_equal(metric_called(profile, "99.9%").unit, "ms");
    assert_int_equal(metric_called(profile, "Requests/s").better, BETTER_HIGHER);
    assert_int_equal(metric_called(profile, "Failures/s").better, BETTER_LOWER);
    assert_non_null(find_note(profile, NOTE_LIMIT, "Under 1% of the requests failed"));
    assert_false(profile->input->has_failed_runs);
}

static void a_first_row_of_settings_is_the_header(void **state)
{
    assert_rows_with("mode,1,2,4\nold,9,5,4\nnew,8,4,2\n", (ReadOptions){.metric = "4"},
                     "old: 4\nnew: 2\n");
    assert_rows_with(",4k,64k,1M\nold,9,5,4\nnew,8,4,2\n", (ReadOptions){.metric = "1M"},
                     "old: 4\nnew: 2\n");
    assert_rows_of("a,9,5,4\nb,1,2,4\nc,8,4,2\n", "a: 9\nb: 1\nc: 8\n");
}

static void numbers_between_blanks_have_their_header_in_a_comment(void **state)
{
    static const char *const texts[] = {
        "# threads tps\n1 100\n2 190\n",
        "threads tps\n1 100\n2 190\n",
        "# a sweep\n#threads  tps\n\n  1     100\n  2     190\n# the end\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        assert_rows_of(texts[i], "threads=1: 100 at 1\nthreads=2: 190 at 2\n");
}

static void a_rate_that_every_name_is_tried_at_is_the_parameter(void **state)
{
    assert_rows_of("system,target (ops/s),tps\na,1,5\na,2,6\na,3,7\nb,1,2\nb,2,3\nb,3,4\n",
                   "a, target (ops/s)=1: 5 at 1 on a\na, target (ops/s)=2: 6 at 2 on a\n"
                   "a, target (ops/s)=3: 7 at 3 on a\nb, target (ops/s)=1: 2 at 1 on b\n"
                   "b, target (ops/s)=2: 3 at 2 on b\nb, target (ops/s)=3: 4 at 3 on b\n");
    assert_rows_of("offered_qps,p99_ms\n100,2\n200,3\n",
                   "offered_qps=100: 2 at 100\noffered_qps=200: 3 at 200\n");
}

static void the_ends_of_an_interval_are_not_its_length(void **state)
{
    assert_rows_of("name,mean,ci_low,ci_high\na,100,90,110\nb,50,44,53\n",
                   "a: 100 ±10/0\nb: 50 ±6/0\n");
    assert_rows_of("name,mean,err_low,err_high\na,100,2,3\nb,50,4,1\n",
                   "a: 100 ±3/0\nb: 50 ±4/0\n");
}

static void times_of_a_system_are_runs_and_of_a_function_parts(void **state)
{
    assert_rows_of("system,time (s)\nours,10\nours,11\nours,12\nbase,20\n",
                   "ours: 11 ±1/3\nbase: 20\n");
    assert_rows_of("function,time (s)\nf,10\nf,11\ng,20\n", "f: 21\ng: 20\n");
    g_autoptr(Profile) doubtful = read_text("what,time (s)\nf,10\nf,11\ng,20\n");
    assert_non_null(find_note(doubtful, NOTE_LIMIT, "such as “f”, are added up"));
}

static void a_total_beside_iterations_is_the_time_that_was_allowed(void **state)
{
    assert_rows_of("name,iters,total,mad,mean\na,100,5.1s,1ms,51ms\nb,1000,5s,2ms,5ms\n",
                   "a: 51\nb: 5\n");
}

static void a_load_test_whose_requests_failed_is_a_failed_run(void **state)
{
    static const char *const texts[] = {
        "Type,Name,Request Count,Failure Count,Average Response Time\n"
        "GET,/a,30,10,2.5\nGET,/b,10,0,7.5\n,Aggregated,40,10,3.7\n",
        "Timestamp,User Count,Type,Name,Requests/s,Failures/s\n"
        "1900000000,5,,Aggregated,10.0,0.0\n1900000001,5,,Aggregated,30.0,10.0\n",
        "Label;# Samples;Average;Error %\nLog in;20;12;50,00%\nSearch;20;31;0,00%\n",
        "timeStamp,elapsed,label,success\n1900000000000,12,a,true\n1900000000100,1,a,FALSE\n"
        "1900000000200,14,a,true\n1900000000300,11,a,true\n",
        "metric_name,timestamp,metric_value,name\nhttp_req_duration,1900000000,12.500000,/a\n"
        "http_req_failed,1900000000,1.000000,/a\nhttp_req_failed,1900000001,0.000000,/a\n"
        "http_req_failed,1900000002,0.000000,/a\nhttp_req_failed,1900000003,0.000000,/a\n",
    };
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(Profile) profile = read_text(texts[i]);
        assert_non_null(find_note(profile, NOTE_DAMAGE, "25% of the requests failed"));
        assert_true(profile->input->has_failed_runs);
    }
}

static void a_spread_belongs_to_the_column_that_it_names(void **state)
{
    assert_rows_with("name,tps,latency_avg,tps_stddev\na,900,5,50\n",
                     (ReadOptions){.metric = "tps"}, "a: 900 ±50/0\n");
    assert_rows_with("name,read_mean,write_mean,read_std\na,9,5,2\n",
                     (ReadOptions){.metric = "write_mean"}, "a: 5\n");
}

static void iterations_that_grow_tenfold_are_a_parameter(void **state)
{
    g_autoptr(Profile) profile =
        read_text("benchmark,iterations,time_ms\nsort,100,10\nsort,1000,100\n");
    assert_string_equal(profile->table->parameter_name, "iterations");
    assert_int_equal(profile->table->rows->len, 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(headings_have_units),
        cmocka_unit_test(the_default_is_what_the_table_was_made_to_report),
        cmocka_unit_test(readings_are_named_by_what_sets_them_apart),
        cmocka_unit_test(a_column_may_first_differ_far_down),
        cmocka_unit_test(rows_that_nothing_sets_apart_are_runs),
        cmocka_unit_test(statistics_have_no_sum),
        cmocka_unit_test(a_spread_belongs_to_its_measure),
        cmocka_unit_test(numbers_alone_need_a_parameter),
        cmocka_unit_test(a_size_is_a_parameter_where_it_is_swept),
        cmocka_unit_test(the_parameter_and_the_metric_can_be_chosen),
        cmocka_unit_test(locust_reports_response_times),
        cmocka_unit_test(a_first_row_of_settings_is_the_header),
        cmocka_unit_test(numbers_between_blanks_have_their_header_in_a_comment),
        cmocka_unit_test(a_rate_that_every_name_is_tried_at_is_the_parameter),
        cmocka_unit_test(the_ends_of_an_interval_are_not_its_length),
        cmocka_unit_test(times_of_a_system_are_runs_and_of_a_function_parts),
        cmocka_unit_test(a_total_beside_iterations_is_the_time_that_was_allowed),
        cmocka_unit_test(a_load_test_whose_requests_failed_is_a_failed_run),
        cmocka_unit_test(a_spread_belongs_to_the_column_that_it_names),
        cmocka_unit_test(iterations_that_grow_tenfold_are_a_parameter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
