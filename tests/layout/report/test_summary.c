/* The sentences that open a report. */
#include "layout/report/summary.h"
#include "tests/recording.h"

static void assert_summary(ChartInput input, const char *lead, const char *rest)
{
    g_auto(Summary) summary = summary_of(&input, &(ChartOptions){0}, true);
    assert_string_equal(summary.lead->str, lead);
    assert_string_equal(summary.rest->str, rest);
}

static void assert_summary_of(const char *text, const char *lead, const char *rest)
{
    g_autoptr(Profile) profile = read_text(text);
    assert_summary((ChartInput){(const Profile *[]){profile}, 1, NULL}, lead, rest);
}

static void assert_summary_of_stacks(const char *lines, Quantity quantity, const char *lead,
                                     const char *rest)
{
    g_autoptr(Profile) profile = stacks_of("in", NULL, lines);
    profile->metric.quantity = quantity;
    assert_summary((ChartInput){(const Profile *[]){profile}, 1, NULL}, lead, rest);
}

static void a_flat_server_has_a_split_and_no_hot_spot(void **state)
{
    assert_summary_of(
        "main;execute;scan 12\nmain;execute;update 11\nmain;execute;switch 7\n"
        "main;receive;read 13\nmain;receive;poll 6\nmain;receive;switch 6\n"
        "main;parse;lex 11\nmain;parse;yacc 9\nmain;commit;sync 8\nmain;commit;log 7\n"
        "main;send 10\n",
        "Of 100 samples, 30% is in execute, 25% in receive, 20% in parse and 15% in commit.",
        "Next comes send (10%).");
}

static void a_hot_spot_is_named_where_it_stands_out(void **state)
{
    assert_summary_of("main;complete;unmap 30\nmain;complete;unmap;irq 3\nmain;complete;end 17\n"
                      "main;submit;map 16\nmain;submit;queue 16\nmain;idle 18\n",
                      "Of 100 samples, 50% is in complete, 32% in submit and 18% in idle. The hot "
                      "spot is unmap, with 33% (30% in its own code).",
                      "");
}

static void neither_the_scheduler_nor_what_was_traced_is_a_hot_spot(void **state)
{
    assert_summary_of("main;poll;finish_task_switch 50\nmain;parse 25\nmain;send 25\n",
                      "Of 100 samples, 50% is in poll, 25% in parse and 25% in send.", "");
    assert_summary_of("main;load;malloc 60\nmain;index;malloc 40\n",
                      "Of 100 samples, 60% is in load and 40% in index.", "");
}

static void the_rest_of_a_function_comes_last(void **state)
{
    assert_summary_of_stacks(
        "main;execute 65\nmain;execute;concat 20\nmain;execute;collect 15\n", QUANTITY_CPU_TIME,
        "Of 100 s of CPU time, 20% is in concat, 15% in collect and 65% in the rest of execute. "
        "The hot spot is execute, with 65% in its own code.",
        "");
}

static void a_short_stall_is_told_beside_its_handler(void **state)
{
    g_autoptr(Profile) profile = recording_new("server", NULL);
    for (int ms = 0; ms < 20000; ms++) {
        const char *steady = ms % 2 ? "main;handle;get" : "main;reply";
        record(profile, ms % 2000 >= 1000 && ms % 2000 < 1060 ? "main;handle;keys" : steady,
               "server 1", (Sample){.weight = 0.001, .seconds = ms / 1e3});
    }
    const ChartInput input = {(const Profile *[]){finished(profile)}, 1, NULL};
    g_auto(Summary) summary = summary_of(&input, &(ChartOptions){0}, true);
    assert_contains(summary.rest->str, "keys takes over for 0.06 s of every 2 s");
    assert_true(summary.needs_timeline);
}

static void what_has_no_name_is_told(void **state)
{
    assert_summary_of("[unknown] 5\n", "No stack ends in a function with a name.",
                      "Code with no symbol takes 100%.");
    g_autoptr(Profile) profile = read_text("main;parse 10\n");
    profile->total = 100;
    assert_summary((ChartInput){(const Profile *[]){profile}, 1, NULL},
                   "Of 100 samples, 10% is in parse.", "For 90%, the input names no function.");
}

static void elapsed_time_is_split_by_the_calls_that_waited(void **state)
{
    assert_summary_of_stacks(
        "!a;work;back_off;usleep@libc;[asleep] 0.42\n"
        "!a;work;update;look_up_price;usleep@libc;[asleep] 0.3\n"
        "!a;work;parse 0.1\n!a;work;score 0.12\n!a;work;score;[waiting for a CPU] 0.06\n",
        QUANTITY_ELAPSED,
        "Of 1 s, 42% is asleep in back_off, 30% in look_up_price, 22% running and 6% waiting for a "
        "CPU.",
        "Of the whole, 12% is running in score and 10% in parse.");
    assert_summary_of_stacks(
        "!a;main;save;fsync@libc;[on disk] 6\n!a;main;save;usleep@libc;[asleep] 3\n!a;[asleep] 1\n",
        QUANTITY_WAITING,
        "Of 10 s of waiting, 60% is on disk in save, 30% asleep in save and 10% asleep.", "");
}

static void a_call_that_waits_for_many_gives_way_to_them(void **state)
{
    assert_summary_of_stacks(
        "main;receive;wait_event;poll@libc;[asleep] 5\nmain;lock_row;wait_event;poll@libc;[asleep] "
        "3\n"
        "main;nap;wait_event;poll@libc;[asleep] 2\n",
        QUANTITY_WAITING,
        "Of 10 s of waiting, 50% is asleep in receive, 30% in lock_row and 20% in nap.", "");
}

static void wait_sites_with_no_kinds_are_ranked(void **state)
{
    assert_summary_of("Latency Top version : v0.1\n4 8000 5000 pipe_wait pipe_read vfs_read\n"
                      "1 6000 6000 io_schedule sync_page\n",
                      "Tasks waited most in pipe_wait from pipe_read: 8 ms in 4 waits.",
                      "The longest single wait was 6 ms, in io_schedule from sync_page.");
}

static void amounts_have_shares_and_readings_a_range(void **state)
{
    assert_summary_of("event,count\nopen,10\nread,30\n", "Of 40 events, read has 75% and open 25%.",
                      "");
    assert_summary_of("config,speed (MB/s)\ntcp,300\nunix,500\npipe,400\n",
                      "The 3 rows range from 300 MB/s (tcp) to 500 MB/s (unix).",
                      "Higher is better.");
}

static void a_distribution_has_percentiles_and_no_largest_row(void **state)
{
    g_autoptr(GString) values = g_string_new("latency_us\n");
    repeat(repeat(repeat(values, "10\n", 150), "80\n", 49), "900\n", 1);
    assert_summary_of(
        values->str,
        "Of 200 values, half are at most 10 µs, 99% at most 80 µs and the largest is 900 µs.", "");
}

static void assert_comparison_says(const char *old_text, const char *new_text, const char *lead,
                                   const char *rest)
{
    g_autoptr(Profile) before = read_text(old_text);
    g_autoptr(Profile) after = read_text(new_text);
    g_autoptr(Comparison) comparison = compare_profiles(before, after, false);
    assert_summary((ChartInput){&comparison->after, 1, comparison}, lead, rest);
}

static void a_comparison_leads_with_its_cause(void **state)
{
    assert_comparison_says(
        "main;idle 1480\nmain;log 900\nmain;send 320\nmain;fill (a.py:3);zero_[k] 200\n",
        "main;idle 1480\nmain;log 900\nmain;fill (a.py:4);zero_[k] 1070\n",
        "fill, called from main, went from 200 samples to 1,070 samples: +30.0% of the total "
        "before.",
        "Of that, 100% lies in zero. Look at a.py:4. Also, main no longer spends 320 samples in "
        "send. In a single run a stall can look like this.");
    assert_comparison_says("main;idle 148\n", "main;idle 148\n",
                           "The total changed by 0.0%, and nothing says how much runs vary.", "");
}

static void counters_are_held_against_themselves(void **state)
{
    assert_comparison_says(
        " Performance counter stats for 'a':\n\n 9,000,000 cycles\n 1,000 page-faults\n",
        " Performance counter stats for 'a':\n\n 9,900,000 cycles\n 5,000 page-faults\n",
        "page-faults went from 1,000 page-faults to 5,000 page-faults.", "");
}

static void the_path_to_a_wait_ends_in_its_share(void **state)
{
    g_autoptr(Profile) profile =
        stacks_of("in", NULL, "main;loop;usleep@libc;[asleep] 7\nmain;loop 3\n");
    g_auto(Summary) summary =
        summary_of(&(ChartInput){(const Profile *[]){profile}, 1, NULL}, &(ChartOptions){0}, true);
    assert_near(profile_node(profile, summary.path)->total, 7, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_flat_server_has_a_split_and_no_hot_spot),
        cmocka_unit_test(a_hot_spot_is_named_where_it_stands_out),
        cmocka_unit_test(neither_the_scheduler_nor_what_was_traced_is_a_hot_spot),
        cmocka_unit_test(the_rest_of_a_function_comes_last),
        cmocka_unit_test(a_short_stall_is_told_beside_its_handler),
        cmocka_unit_test(what_has_no_name_is_told),
        cmocka_unit_test(elapsed_time_is_split_by_the_calls_that_waited),
        cmocka_unit_test(a_call_that_waits_for_many_gives_way_to_them),
        cmocka_unit_test(wait_sites_with_no_kinds_are_ranked),
        cmocka_unit_test(amounts_have_shares_and_readings_a_range),
        cmocka_unit_test(a_distribution_has_percentiles_and_no_largest_row),
        cmocka_unit_test(a_comparison_leads_with_its_cause),
        cmocka_unit_test(counters_are_held_against_themselves),
        cmocka_unit_test(the_path_to_a_wait_ends_in_its_share),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
