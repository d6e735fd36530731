#include "tests/checks.h"
#include "tests/parsers/json/json_inputs.h"

#define EVENT(phase, name, time, more) "{'ph':'" phase "','name':'" name "','ts':" #time more "},"
#define CALL_WITH(name, time, duration, more) EVENT("X", name, time, ",'dur':" #duration more)
#define CALL(name, time, duration) CALL_WITH(name, time, duration, "")
#define BEGIN(name, time) EVENT("B", name, time, "")
#define END(name, time) EVENT("E", name, time, "")
#define ON(pid, tid) ",'pid':" #pid ",'tid':" #tid
#define IN(category) ",'cat':'" category "'"
#define NAMED(what, name, where) EVENT("M", what "_name", 0, ",'args':{'name':'" name "'}" where)

/* `warning` is part of the one that is expected, or NULL for none. */
static void assert_trace(const char *text, const char *folded, const char *warning)
{
    g_autoptr(Profile) profile = read_json(text, (ReadOptions){0});
    assert_string_equal(profile->input->format, "trace-event");
    assert_string_equal(profile->metric.unit, UNIT_MICROSECONDS);
    assert_folded(profile, folded);
    assert_int_equal(find_note(profile, NOTE_DAMAGE, warning ? warning : "") != NULL, !!warning);
}

static void calls_nest_in_whatever_order_they_come(void **state)
{
    assert_trace("[" CALL("mix", 10, 3.5) END("", 90) CALL("bake", 10, 100) BEGIN("heat", 50)
                     EVENT("i", "bell", 60, "") CALL("nothing", 70, 0),
                 "bake 56.5\nbake;heat 40\nbake;mix 3.5\n", NULL);
}

static void the_list_may_be_open_or_in_an_object(void **state)
{
    assert_trace("[" CALL("a", 0, 1) "\n", "a 1\n", NULL);
    assert_trace("[" CALL("a", 0, 1) "\n]\n", "a 1\n", NULL);
    assert_trace("{'otherData':{},'traceEvents':[" CALL("a", 0, 1) "{}]}", "a 1\n", NULL);
}

static void fractions_of_long_times_leave_neighbours_apart(void **state)
{
    assert_trace("[" CALL("a", 0.1, 0.2) CALL("b", 0.3, 5), "a 0.2\nb 5\n", NULL);
    assert_trace("[" CALL("a", 1711964646011234, 0.007) CALL("b", 1711964646011235, 2),
                 "a 0.007\nb 2\n", NULL);
}

static void of_two_calls_over_one_time_the_order_of_the_file_tells_the_caller(void **state)
{
    assert_trace("[" CALL("main", 0, 9) CALL("a", 1, 2) CALL("b", 1, 2), "main 7\nmain;a;b 2\n",
                 NULL);
    assert_trace("[" CALL("b", 1, 2) CALL("a", 1, 2) CALL("main", 0, 9), "main 7\nmain;a;b 2\n",
                 NULL);
}

static void threads_of_one_name_share_a_root(void **state)
{
    assert_trace("[" CALL_WITH("a", 0, 1, ON(1, 1)) CALL_WITH("a", 0, 2, ON(1, 2))
                     CALL_WITH("a", 0, 4, ON(1, 'io')) NAMED("thread", "pool", ON(1, 1))
                         NAMED("thread", "pool", ON(1, 2)) NAMED("thread", "idle", ON(2, 1)),
                 "pool;a 3\nthread io;a 4\n", NULL);
    assert_trace("[" CALL_WITH("a", 0, 1, ON(1, 1)) CALL_WITH("a", 0, 2, ON(2, 1))
                     NAMED("process", "shop", ON(1, 0)),
                 "process 2: thread 1;a 2\nshop: thread 1;a 1\n", NULL);
}

static void time_counts_from_the_earliest_call_and_clips(void **state)
{
    g_autoptr(Profile) profile =
        read_json("[" CALL_WITH("late", 7e6, 2e6, ON(1, 1)) CALL_WITH("early", 5e6, 2e6, ON(1, 2)),
                  window(1.5, 3));
    assert_folded(profile, "thread 1;late 1000000\nthread 2;early 500000\n");
}

static void faults_are_warnings_and_lose_no_time(void **state)
{
    assert_trace("[" BEGIN("a", 0) CALL("b", 4, 6), "a 4\na;b 6\n", "never end");
    assert_trace("[" END("a", 2) CALL("b", 4, 6), "b 6\n", "never began");
    assert_trace("[" BEGIN("a", 0) END("b", 3), "a 3\n", "another name");
    assert_trace("[" CALL("a", 0, 10) CALL("b", 2, 11), "a 2\na;b 11\n", "overlap");
    assert_trace("[" CALL("a", 0, 10) CALL("b", 7, 20), "a 7\nb 20\n", "overlap");
    assert_trace("[" CALL("a", 0, 10) CALL("b", 9, 20), "a 9\nb 20\n", NULL);
    assert_trace("[" BEGIN("a", 0) BEGIN("b", 5) END("a", 5) END("b", 9), "a 5\nb 4\n", NULL);
    assert_trace("[" CALL("a", 0, 1) CALL("b", 2, -1) EVENT("X", "c", 3, "") "7,", "a 1\n",
                 "left out: 3");
    assert_trace("[" CALL("a", 0, 1) "{'ph':'X','name':'b','ts':2,'dur':12", "a 1\n", "cut off");
    assert_trace("{'traceEvents':[" CALL("a", 0, 1), "a 1\n", "trace is cut off");
    assert_json_refused("{'traceEvents':[],'samples':[{'sf':1}]}", "Hermes");
}

static void clang_says_what_it_worked_on_and_its_totals_are_no_calls(void **state)
{
    assert_trace("[" CALL_WITH("OptFunction", 2, 5, ",'args':{'detail':'_Z4worki'}")
                     CALL_WITH("Total OptFunction", 0, 5, ON(1, 2) ",'args':{'avg ms':0}")
                         CALL("Total recall", 10, 1),
                 "OptFunction work(int) 5\nTotal recall 1\n", NULL);
}

static void newer_clang_has_its_includes_apart(void **state)
{
    g_autoptr(Profile) profile = read_json(
        "[" EVENT("b", "Source", 2, IN("Source") ",'args':{'detail':'/usr/bin/../include/b.h'}")
            EVENT("e", "Source", 5, IN("Source"))
                EVENT("b", "Source", 1, IN("Source") ",'args':{'detail':'a.h'}")
                    EVENT("e", "Source", 9, IN("Source")) CALL("Frontend", 0, 20),
        (ReadOptions){.metric = "includes"});
    assert_folded(profile, "Source a.h 5\nSource a.h;Source /usr/include/b.h 3\n");
}

static void what_covers_the_same_time_again_is_another_metric(void **state)
{
    const char *text = "[" CALL_WITH("PyTorch Profiler (0)", 0, 99, ON('Spans', 'PyTorch Profiler'))
        CALL_WITH("aten::mm", 1, 8, ON(9, 9)) CALL_WITH("sgemm", 4, 20, ON(0, 7) IN("kernel"))
            CALL_WITH("step", 3, 30, ON(0, 7) IN("gpu_user_annotation"))
                CALL_WITH("action", 1, 6, ON(9, 0) IN("critical path component"));
    g_autoptr(Profile) cpu = read_json(text, (ReadOptions){0});
    assert_folded(cpu, "aten::mm 8\n");
    assert_metrics(cpu, "duration gpu critical-path");
    assert_non_null(find_note(cpu, NOTE_LIMIT, "--metric gpu"));
    g_autoptr(Profile) gpu = read_json(text, (ReadOptions){.metric = "gpu"});
    assert_folded(gpu, "sgemm 20\n");
}

#define NODE(id, name, more) "{'id':" #id ",'callFrame':{'functionName':'" name "'}" more "}"
#define PROFILE(where) EVENT("P", "Profile", 1, ",'id':'0x1','args':{'data':{'startTime':1}}" where)
#define CHUNK(time, where, nodes, samples, deltas)                                                 \
    EVENT("P", "ProfileChunk", time,                                                               \
          ",'args':{'data':{'timeDeltas':[" deltas "],'cpuProfile':{'nodes':[" nodes               \
          "],'samples':[" samples "]}}},'id':'0x1'" where)

static void chunks_make_a_profile_of_the_thread_that_started_it(void **state)
{
    const char *text = "[" CALL("RunTask", 0, 900) NAMED("thread", "page", ON(1, 1))
        CHUNK(9, ON(1, 8), NODE(3, "draw", ",'parent':2"), "3,3", "100,300")
            CHUNK(5, ON(1, 8), NODE(1, "(root)", "") "," NODE(2, "main", ",'parent':1"), "2", "7")
                PROFILE(ON(1, 1)) PROFILE(ON(2, 4))
                    CHUNK(5, ON(2, 8), NODE(1, "poll", ""), "1,1", "0,5");
    g_autoptr(Profile) profile = read_json(text, (ReadOptions){.metric = "cpu-profile"});
    assert_folded(profile, "process 1: page;main 100\nprocess 1: page;main;draw 500\n"
                           "process 2: thread 4;poll 10\n");
    assert_near(profile->samples, 5, 0);
}

#define WHOLE_PROFILE(name, deltas)                                                                \
    EVENT("I", "CpuProfile", 9,                                                                    \
          ",'args':{'data':{'cpuProfile':{'nodes':[" NODE(1, name, "") "],'samples':[1,1],"        \
                                                                       "'timeDeltas':[" deltas     \
                                                                       "]}}}")

static void two_profilers_of_one_thread_do_not_count_its_time_twice(void **state)
{
    assert_trace("[" WHOLE_PROFILE("b", "12,10") WHOLE_PROFILE("a", "10,10")
                     WHOLE_PROFILE("c", "50,1"),
                 "a 20\nc 2\n", NULL);
}

/* Whatever the calls are, each microsecond that one of them covers is counted once. */
static void weight_is_the_time_that_calls_cover(void **state)
{
    for (guint32 seed = 0; seed < 200; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(GString) text = g_string_new("[");
        bool is_covered[400] = {0};
        int covered = 0;
        for (int call = 0; call < 12; call++) {
            const int start = g_rand_int_range(random, 0, 300);
            const int length = g_rand_int_range(random, 1, 60);
            g_string_append_printf(text, "{'ph':'X','name':'f%d','ts':%d,'dur':%d},", call % 3,
                                   start, length);
            for (int at = start; at < start + length; is_covered[at++] = true)
                covered += !is_covered[at];
        }
        g_autoptr(Profile) profile = read_json(text->str, (ReadOptions){0});
        assert_near(profile->total, covered, 1e-9);
    }
}

static void marks_of_another_metric_change_nothing(void **state)
{
    assert_trace("[" BEGIN("a", 0) EVENT("b", "Source", 1, IN("Source")) "{'ph':'E','ts':5}," EVENT(
                     "e", "Source", 9, IN("Source")) "]",
                 "a 5\n", NULL);
    assert_trace("[" CALL("a", 0, 10) EVENT("B", "k", 1, IN("kernel") ON(1, 2)) "]", "a 10\n",
                 NULL);
}

#define INCLUDE(file, from, to)                                                                    \
    EVENT("b", "Source", from, IN("Source") ",'args':{'detail':'" file "'}")                       \
    EVENT("e", "Source", to, IN("Source"))

static void includes_turn_no_spans_over(void **state)
{
    const char *text = "[" INCLUDE("c.h", 1, 3) INCLUDE("b.h", 1, 3) INCLUDE("a.h", 1, 8)
        CALL("inner", 10, 5) CALL("outer", 10, 5) CALL("all", 0, 20);
    assert_trace(text, "all 15\nall;outer;inner 5\n", NULL);
    g_autoptr(Profile) includes = read_json(text, (ReadOptions){.metric = "includes"});
    assert_folded(includes, "Source a.h 5\nSource a.h;Source b.h;Source c.h 2\n");
}

#define ID(id) ",'cat':'net','id':" #id
#define FETCHES                                                                                    \
    EVENT("b", "fetch", 0, ID(1))                                                                  \
    EVENT("b", "fetch", 10, ID(2))                                                                 \
    EVENT("b", "dns", 20, ID(1))                                                                   \
    EVENT("e", "dns", 25, ID(1))                                                                   \
    EVENT("e", "fetch", 100, ID(1) ON(2, 2))                                                       \
    EVENT("e", "fetch", 60, ID(2)) EVENT("S", "load", 0, ID(1)) EVENT("F", "load", 7, ID(1))

static void asynchronous_events_nest_by_their_ids(void **state)
{
    const char *folded = "fetch 145\nfetch;dns 5\nload 7\n";
    assert_trace("[" FETCHES, folded, NULL);
    assert_trace("[" FETCHES CALL("parse", 0, 10), "parse 10\n", "--metric async");
    assert_trace("[" FETCHES CALL("parse", 0, 9000), "parse 9000\n", NULL);
    g_autoptr(Profile) chosen =
        read_json("[" FETCHES CALL("parse", 0, 10), (ReadOptions){.metric = "async"});
    assert_folded(chosen, folded);
#define LOCAL(pid) ",'id2':{'local':1}" ON(pid, 1)
    assert_trace("[" EVENT("b", "a", 0, LOCAL(1)) EVENT("b", "a", 1, LOCAL(2))
                     EVENT("e", "a", 4, LOCAL(1)) EVENT("e", "a", 5, LOCAL(2)),
                 "a 8\n", NULL);
}

static void the_work_of_a_device_counts_once(void **state)
{
#define ALL_STREAMS                                                                                \
    NAMED("process", "/device:GPU:0/stream:all Compute", ON(1, 0)) CALL_WITH("mul", 0, 5, ON(1, 0))
    assert_trace("[" ALL_STREAMS, "mul 5\n", NULL);
    assert_trace("[" ALL_STREAMS NAMED("process", "/device:GPU:0/stream:7 Compute", ON(2, 0))
                     NAMED("process", "/device:GPU:0/memcpy Compute", ON(3, 0))
                         CALL_WITH("mul", 0, 5, ON(2, 0)) CALL_WITH("copy", 6, 2, ON(2, 0))
                             CALL_WITH("copy", 6, 2, ON(3, 0)),
                 "copy 2\nmul 5\n", NULL);
    assert_trace("[" NAMED("thread", "Stream #7(Compute)", ON(1, 1))
                     NAMED("thread", "XLA Ops", ON(1, 2)) NAMED("thread", "Steps", ON(1, 3))
                         CALL_WITH("gemm", 1, 5, ON(1, 1)) CALL_WITH("dot", 1, 5, ON(1, 2))
                             CALL_WITH("0", 0, 9, ON(1, 3)),
                 "gemm 5\n", NULL);
}

static void each_finished_call_has_its_duration(void **state)
{
    const char *text = "[" CALL("a", 0, 2e6) CALL("b", 1, 0) CALL("b", 2, 30) BEGIN("b", 1e6)
        END("b", 1000500) BEGIN("b", 1.5e6);
    g_autoptr(Profile) plain = read_json(text, (ReadOptions){0});
    assert_null(plain->distributions);
    ReadOptions options = {.keeps_durations = true};
    g_autoptr(Profile) whole = read_json(text, options);
    assert_false(profile_is_distribution(whole));
    assert_string_equal(whole->distributions->unit, UNIT_MICROSECONDS);
    assert_near(durations_of(whole, "b")->count, 3, 0);
    assert_near(distribution_percentile(durations_of(whole, "b"), 50), 30, 0);
    options = window(0.5, 2);
    options.keeps_durations = true;
    g_autoptr(Profile) late = read_json(text, options);
    assert_int_equal(late->distributions->series->len, 1);
    assert_near(distribution_sum(durations_of(late, "b")), 500, 0);
}

static void the_timers_of_nodes_console_do_not_nest(void **state)
{
#define TIMER(phase, name, time)                                                                   \
    "{\"pid\":1,\"tid\":1,\"cat\":\"node,node.console\",\"id\":\"0x0\",\"ph\":\"" phase            \
    "\",\"name\":\"" name "\",\"ts\":" #time "}"
    g_autoptr(Profile) profile = read_text("[" TIMER("b", "query", 0) "," TIMER(
        "b", "render", 20) "," TIMER("e", "render", 220) "," TIMER("e", "query", 300) "]");
    assert_folded(profile, "query 300\nrender 200\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_nest_in_whatever_order_they_come),
        cmocka_unit_test(the_list_may_be_open_or_in_an_object),
        cmocka_unit_test(fractions_of_long_times_leave_neighbours_apart),
        cmocka_unit_test(of_two_calls_over_one_time_the_order_of_the_file_tells_the_caller),
        cmocka_unit_test(threads_of_one_name_share_a_root),
        cmocka_unit_test(time_counts_from_the_earliest_call_and_clips),
        cmocka_unit_test(faults_are_warnings_and_lose_no_time),
        cmocka_unit_test(clang_says_what_it_worked_on_and_its_totals_are_no_calls),
        cmocka_unit_test(newer_clang_has_its_includes_apart),
        cmocka_unit_test(what_covers_the_same_time_again_is_another_metric),
        cmocka_unit_test(chunks_make_a_profile_of_the_thread_that_started_it),
        cmocka_unit_test(two_profilers_of_one_thread_do_not_count_its_time_twice),
        cmocka_unit_test(weight_is_the_time_that_calls_cover),
        cmocka_unit_test(marks_of_another_metric_change_nothing),
        cmocka_unit_test(includes_turn_no_spans_over),
        cmocka_unit_test(asynchronous_events_nest_by_their_ids),
        cmocka_unit_test(the_work_of_a_device_counts_once),
        cmocka_unit_test(each_finished_call_has_its_duration),
        cmocka_unit_test(the_timers_of_nodes_console_do_not_nest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
