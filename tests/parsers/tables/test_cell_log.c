/* The single cells of a table: along time, and as a distribution. */
#include "tests/parsers/rows.h"

static const ReadOptions WITH_TIMES = {.keeps_times = true};
static const ReadOptions WITH_DURATIONS = {.keeps_durations = true};

/* `expected` has `name@seconds=weight` for each, and `+duration` where it lasts. */
static void assert_samples(const Profile *profile, const char *expected)
{
    g_autoptr(GString) text = g_string_new(NULL);
    for (guint i = 0; i < profile->times->samples->len; i++) {
        const Sample sample = g_array_index(profile->times->samples, Sample, i);
        g_string_append_printf(text, "%s%s@%.5g=%g", i > 0 ? " " : "",
                               profile_frame(profile, sample.stack)->name, sample.seconds,
                               sample.weight);
        if (sample.duration > 0)
            g_string_append_printf(text, "+%.5g", sample.duration);
    }
    assert_string_equal(text->str, expected);
}

static void every_way_to_write_a_time_gives_seconds(void **state)
{
    static const char *const cases[][3] = {
        {"time", "84211", "84212.5"},
        {"time (ms)", "0", "1500"},
        {"timestamp", "1900000000", "1900000001.5"},
        {"ts", "1900000000000", "1900000001500"},
        {"when", "23:59:59", "00:00:00.5"},
        {"date", "2031-01-31 23:59:59", "2031-02-01 00:00:00.5"},
        {"at", "2031-01-05T10:00:00Z", "2031-01-05T11:00:01.5+01:00"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strdup_printf("%s,event,count\n%s,a,1\n%s,b,2\n%s,a,4\n",
                                                cases[i][0], cases[i][1], cases[i][1], cases[i][2]);
        g_autoptr(Profile) profile = read_text_with(text, WITH_TIMES);
        assert_samples(profile, "a@0=1 b@0=2 a@1.5=4");
        assert_rows(profile, "a: 5\nb: 2\n");
    }
}

static void a_time_that_was_measured_is_no_axis(void **state)
{
    g_autoptr(Profile) profile =
        read_text_with("time,name,calls\n1,a,5\n2,b,6\n3,c,7\n", WITH_TIMES);
    assert_null(profile->times);
    assert_rows(profile, "a: 1\nb: 2\nc: 3\n");
}

static void regular_counts_last_until_the_next(void **state)
{
    g_autoptr(Profile) late = read_text_with(
        "time,event,count\n0,a,1\n1,a,2\n2.2,a,3\n3,a,4\n4,a,5\n5,a,6\n", WITH_TIMES);
    assert_samples(late, "a@0=1+1 a@1=2+1 a@2=3+1 a@3=4+1 a@4=5+1 a@5=6+1");
    g_autoptr(Profile) paused =
        read_text_with("time,event,count\n0,a,1\n1,a,2\n2,a,3\n3,a,4\n4,a,5\n9,a,6\n", WITH_TIMES);
    assert_samples(paused, "a@0=1+1 a@1=2+1 a@2=3+1 a@3=4+1 a@4=5+1 a@9=6+1");
}

static void rows_may_come_newest_first(void **state)
{
    const char *text = "timestamp,host,rss_mb\n30,a,300\n20,a,200\n10,a,100\n";
    g_autoptr(Profile) profile = read_text_with(text, WITH_TIMES);
    assert_samples(profile, "a@20=300 a@10=200 a@0=100");
    assert_rows(profile, "a: 200 ±100/3\n");
    assert_rows_with(text, window(5, 15), "a: 200\n");
    g_autoptr(GString) longer = g_string_new("timestamp,host,count\n");
    for (int i = 1000; i > 0; i--)
        g_string_append_printf(longer, "%d,a,1\n", i);
    assert_refused(longer->str, window(0, 5), "sort the rows");
}

static void the_columns_of_a_wide_table_become_rows(void **state)
{
    const char *text = "time;rss_mb;load\n10:00:00;100;1,500\n10:00:02;300;0,5\n";
    g_autoptr(Profile) profile = read_text_with(text, WITH_TIMES);
    assert_rows(profile, "rss_mb: 200\nload: 1\n");
    assert_int_equal(profile->metric.kind, METRIC_READING);
    assert_string_equal(profile_row_unit(profile, 0), "MB");
    assert_samples(profile, "rss_mb@0=100 rss_mb@2=300 load@0=1.5 load@2=0.5");
    assert_rows_with(text, (ReadOptions){.keeps_times = true, .metric = "load"}, "load: 1\n");
    assert_rows_of(text, "10:00:00: 100\n10:00:02: 300\n");

    g_autoptr(Profile) counts =
        read_text_with("t,read count,write count\n0,1,2\n1,3,4\n", WITH_TIMES);
    assert_rows(counts, "read count: 4\nwrite count: 6\n");
    assert_near(counts->total, 10, 0);
}

static void a_row_with_no_time_warns(void **state)
{
    g_autoptr(Profile) profile =
        read_text_with("ts,event,count\n1,a,1\n2,a,2\nsoon,a,4\n7,a,8\n", WITH_TIMES);
    assert_rows(profile, "a: 11\n");
    assert_non_null(find_note(profile, NOTE_DAMAGE, "1 line"));
}

/* `before` and `after` stand around the numbers from 1 to 100, with a time first. */
static GString *log_of(const char *header, const char *before, const char *after)
{
    GString *text = g_string_new(header);
    for (int i = 1; i <= 100; i++)
        g_string_append_printf(text, "\n%d000,%s%d%s", 1900000000 + i, before, i, after);
    return g_string_append_c(text, '\n');
}

static void a_log_of_latencies_needs_no_option(void **state)
{
    g_autoptr(GString) plain = log_of("timestamp,latency_ms", "", "");
    g_autoptr(Profile) profile = read_text_with(plain->str, WITH_DURATIONS);
    assert_true(profile_is_distribution(profile));
    assert_string_equal(profile->distributions->unit, "ms");
    assert_near(distribution_percentile(values_of(profile, NULL), 99), 99, 0);
    assert_rows(profile, "latency_ms: 50.5\n");

    g_autoptr(GString) jmeter =
        log_of("timeStamp,elapsed,label,responseCode,threadName,bytes,Latency", "",
               ",Log in,200,Group 1-1,900,7");
    g_autoptr(Profile) requests = read_text_with(jmeter->str, WITH_DURATIONS);
    assert_string_equal(requests->distributions->unit, "ms");
    assert_near(distribution_percentile(values_of(requests, "Log in"), 50), 50, 0);
}

static void k6_names_a_metric_on_each_line(void **state)
{
    g_autoptr(GString) text =
        repeat(g_string_new("metric_name,timestamp,metric_value,check,name,status,extra_tags\n"),
               "http_reqs,1900000000,1.000000,,/"
               "cart,200,\nhttp_req_duration,1900000000,12.500000,,/cart,200,\n"
               "vus,1900000001,5.000000,,,,\n",
               60);
    g_autoptr(Profile) profile = read_text_with(text->str, WITH_DURATIONS);
    assert_rows(profile, "/cart: 12.5\n");
    assert_string_equal(profile->metric.unit, "ms");
    assert_metrics(profile, "http_reqs http_req_duration vus");
    assert_near(values_of(profile, "/cart")->count, 60, 0);
    assert_rows_with(text->str, (ReadOptions){.metric = "http_reqs"}, "/cart: 60\n");
    assert_refused(text->str, (ReadOptions){.metric = "size"}, "it has http_reqs");
}

static void names_that_repeat_much_are_series(void **state)
{
    g_autoptr(GString) text = repeat(g_string_new("call;ms\n"), "read;1,500\nsync;20\n", 10);
    g_string_append(text, "sync;0,5\nTotal;215,5\n");
    g_autoptr(Profile) profile = read_text_with(text->str, WITH_DURATIONS);
    assert_false(profile_is_distribution(profile));
    assert_int_equal(profile->distributions->series->len, 2);
    assert_near(distribution_percentile(values_of(profile, "read"), 50), 1.5, 0);

    g_autoptr(Profile) few = read_text_with("call,ms\nread,1\nsync,2\n", WITH_DURATIONS);
    assert_null(few->distributions);

    g_autoptr(GString) distinct = g_string_new("file,ms\n");
    for (int i = 1; i <= 1000; i++)
        g_string_append_printf(distinct, "f%d,%d\n", i, i);
    g_autoptr(Profile) many =
        read_text_with(g_string_append(distinct, "Total,500500\n")->str, WITH_DURATIONS);
    assert_int_equal(many->distributions->series->len, 1);
    assert_near(distribution_percentile(values_of(many, NULL), 100), 1000, 0);
}

static void the_authors_own_seconds_are_kept(void **state)
{
    const char *text = "time_s,tps\n100,9\n130,0\n159,8\n";
    g_autoptr(Profile) profile = read_text_with(text, WITH_TIMES);
    assert_samples(profile, "tps@100=9 tps@130=0 tps@159=8");
    assert_rows_with("time_s,host,tps\n100,a,9\n130,a,0\n159,a,8\n", window(150, 160), "a: 8\n");
}

static void a_running_total_is_not_added_up(void **state)
{
    g_autoptr(GString) text = g_string_new("time_s,requests\n");
    for (int second = 0; second < 10; second++)
        g_string_append_printf(text, "%d,%d\n", second, 1000 * second);
    g_autoptr(Profile) profile = read_text_with(text->str, WITH_TIMES);
    assert_int_equal(profile->metric.kind, METRIC_READING);
    assert_near(table_value(profile->table, 0, 0), 9000, 0);
}

static void columns_of_like_latencies_are_series(void **state)
{
    g_autoptr(GString) text = g_string_new("Ours (ms),Base (ms),size\n");
    for (int i = 0; i < 60; i++)
        g_string_append(text, "2,7,100\n");
    g_autoptr(Profile) profile = read_text(text->str);
    assert_int_equal(profile->distributions->series->len, 2);
    assert_near(distribution_percentile(values_of(profile, "Ours"), 50), 2, 0);
    assert_near(distribution_percentile(values_of(profile, "Base"), 50), 7, 0);
}

static void counts_beside_latencies_are_a_histogram(void **state)
{
    g_autoptr(Profile) profile =
        read_text_with("latency_ms,count\n1,10\n2,80\n5,10\n", WITH_DURATIONS);
    assert_near(values_of(profile, NULL)->count, 100, 0);
    assert_near(distribution_percentile(values_of(profile, NULL), 50), 2, 0);
    assert_near(distribution_percentile(values_of(profile, NULL), 95), 5, 0);
}

static void a_clock_with_no_seconds_has_hours_and_minutes(void **state)
{
    g_autoptr(Profile) profile =
        read_text_with("time,event,count\n23:58,a,1\n23:58,b,2\n0:03,a,4\n", WITH_TIMES);
    assert_samples(profile, "a@0=1 b@0=2 a@300=4");
    assert_non_null(find_note(profile, NOTE_LIMIT, "hours and minutes"));
    g_autoptr(Profile) ratios = read_text_with("mix,count\n1:10,1\n1:20,2\n1:50,4\n", WITH_TIMES);
    assert_null(ratios->times);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_way_to_write_a_time_gives_seconds),
        cmocka_unit_test(a_time_that_was_measured_is_no_axis),
        cmocka_unit_test(regular_counts_last_until_the_next),
        cmocka_unit_test(rows_may_come_newest_first),
        cmocka_unit_test(the_columns_of_a_wide_table_become_rows),
        cmocka_unit_test(a_row_with_no_time_warns),
        cmocka_unit_test(a_log_of_latencies_needs_no_option),
        cmocka_unit_test(k6_names_a_metric_on_each_line),
        cmocka_unit_test(names_that_repeat_much_are_series),
        cmocka_unit_test(the_authors_own_seconds_are_kept),
        cmocka_unit_test(a_running_total_is_not_added_up),
        cmocka_unit_test(columns_of_like_latencies_are_series),
        cmocka_unit_test(counts_beside_latencies_are_a_histogram),
        cmocka_unit_test(a_clock_with_no_seconds_has_hours_and_minutes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
