/* `wall` and `off-cpu`, and which of the three metrics a recording has. */
#include "tests/parsers/scheduler/steps.h"

/* A server that was running before the recording. */
static const char SERVER[] =
    "0 db 10 in\n"
    "1 db 10 sample main;parse\n"
    "1 db 10 out D main;commit;c:fdatasync;k:io_schedule\n"
    "1 idle 11 in\n"
    "1 idle 11 out S c:start_thread;c:epoll_wait;k:ep_poll\n"
    "5 db 10 in\n"
    "6 db 10 sample main;parse\n"
    "6 db 10 out D main;commit;c:fdatasync;k:io_schedule\n"
    "14 db 10 in\n"
    "15 db 10 sample main;sort\n"
    "15 db 10 out R main;sort;k:asm_sysvec_reschedule_ipi;k:irqentry_exit\n"
    "17 idle 11 in\n"
    "17 idle 11 out S c:start_thread;c:epoll_wait;k:ep_poll\n"
    "18 db 10 in\n"
    "20 db 10 sample main;sort\n";

static void wall_leaves_out_idle_threads(void **state)
{
    g_autoptr(Profile) profile = read_steps(SERVER, (ReadOptions){0});
    assert_string_equal(profile->metric.name, "wall");
    assert_milliseconds(profile, "db;main;commit;fdatasync;io_schedule;[on disk] 12\n"
                                 "db;main;parse 2\n"
                                 "db;main;sort 3\n"
                                 "db;main;sort;[waiting for a CPU] 3\n");
    assert_non_null(find_note(profile, NOTE_LIMIT, "1 thread that ran for under 1%"));
    assert_near(profile->samples, 4 + 3, 0);
    g_autofree char *text = text_of_steps(SERVER);
    assert_refused(text, (ReadOptions){.metric = "elapsed"}, "lacks wake-ups");
}

static void wall_keeps_threads_where_all_are_idle(void **state)
{
    assert_steps_give("0 sleep 10 sample main\n0 sleep 10 out S main;nap\n900 sleep 10 in\n",
                      "wall", "sleep;main;nap;[asleep] 900\n");
}

static void off_cpu_has_counts_and_the_longest(void **state)
{
    g_autoptr(Profile) profile = read_steps(SERVER, (ReadOptions){.metric = "off-cpu"});
    assert_milliseconds(profile, "db;main;commit;fdatasync;io_schedule;[on disk] 12\n"
                                 "db;main;sort;[waiting for a CPU] 3\n"
                                 "idle;start_thread;epoll_wait;ep_poll;[asleep] 19\n");
    assert_int_equal(profile->metric.quantity, QUANTITY_WAITING);
    assert_near(profile->samples, 5, 0);
    assert_int_equal(profile->waits->len, 3);
    const WaitSite disk = g_array_index(profile->waits, WaitSite, 1);
    assert_int_equal(profile_frame(profile, disk.node)->kind, KIND_ON_DISK);
    assert_near(disk.count, 2, 0);
    assert_near(disk.total, 12000, 0);
    assert_near(disk.longest, 8000, 0);
}

static const Distribution *lengths_at(const Profile *profile, const char *name, bool is_command)
{
    const SymbolId place = symbols_find(profile->symbols, span_of(name), is_command);
    const Series *series = distributions_find(profile->distributions, place);
    assert_non_null(series);
    return series->values;
}

/* The idle thread's second wait has no end, and so no length. */
static void lengths_of_waits_go_to_their_places(void **state)
{
    const ReadOptions options = {.metric = "off-cpu", .keeps_durations = true};
    g_autoptr(Profile) profile = read_steps(SERVER, options);
    assert_false(profile_is_distribution(profile));
    assert_string_equal(profile->distributions->unit, "ns");
    assert_near(lengths_at(profile, "commit", false)->count, 2, 0);
    assert_near(distribution_percentile(lengths_at(profile, "commit", false), 100), 8e6, 0);
    assert_near(distribution_sum(lengths_at(profile, "epoll_wait", false)), 16e6, 0);
    g_autoptr(Profile) bare = read_steps("0 db 10 out S\n3 db 10 in\n", options);
    assert_near(distribution_sum(lengths_at(bare, "db", true)), 3e6, 0);
}

static void a_lock_of_the_kernel_is_no_disk(void **state)
{
    assert_steps_give("0 sh 10 out D main;k:kernel_clone\n2 sh 10 in\n", NULL,
                      "sh;main;kernel_clone;[asleep] 2\n");
}

static void a_programs_own_schedule_stays(void **state)
{
    assert_steps_give("0 app 10 out R main;schedule\n2 app 10 in\n", NULL,
                      "app;main;schedule;[waiting for a CPU] 2\n");
}

static void frames_with_no_module_are_told_by_their_addresses(void **state)
{
    g_autoptr(Profile) profile =
        read_text_with("db 7 1.000000: sched:sched_switch: db:7 [120] D ==> kworker/0:1:12 [120]\n"
                       "\tffffffff81000020 __schedule\n\tffffffff81000010 io_schedule\n"
                       "\t           d57d7 fsync\n\n"
                       "db 7 1.002000: PERF_RECORD_SWITCH IN\n",
                       (ReadOptions){.keeps_durations = true});
    assert_milliseconds(profile, "db;fsync;io_schedule;[on disk] 2\n");
    assert_near(lengths_at(profile, "fsync", false)->count, 1, 0);
    assert_metrics(profile, "off-cpu sched:sched_switch");
}

static void an_ordinary_user_gets_waits_with_no_stacks(void **state)
{
    g_autoptr(Profile) profile =
        read_text("app 7 1.000000: PERF_RECORD_COMM exec: app:7/7\n"
                  "app 7 1.001000: 1000000 cpu-clock:u:\n\t10 main (/bin/app)\n\n"
                  "app 7 1.001000: PERF_RECORD_SWITCH OUT\n"
                  "app 7 1.005000: PERF_RECORD_SWITCH IN\n"
                  "app 7 1.005000: PERF_RECORD_SWITCH OUT preempt\n"
                  "app 7 1.006000: PERF_RECORD_SWITCH IN\n"
                  "app 7 1.010000: 1000000 cpu-clock:u:\n\t10 main (/bin/app)\n\n");
    assert_metrics(profile, "wall off-cpu cpu-clock:u");
    assert_milliseconds(
        profile, "app;[asleep] 4\napp;[not listed] 2\napp;[waiting for a CPU] 1\napp;main 3\n");
    assert_non_null(find_note(profile, NOTE_LIMIT, "Waits have no stacks"));
    assert_non_null(find_note(profile, NOTE_LIMIT, "the kernel's code was not sampled"));
}

static void without_switches_in_samples_give_an_estimate(void **state)
{
    g_autofree char *whole = text_of_steps(SERVER);
    g_autofree char *text = without_lines(whole, "PERF_RECORD_SWITCH");
    g_autoptr(Profile) plain = read_text(text);
    assert_string_equal(plain->metric.name, "cpu-clock");
    assert_non_null(find_note(plain, NOTE_LIMIT, "--show-switch-events"));
    g_autoptr(Profile) wall = read_text_with(text, (ReadOptions){.metric = "wall"});
    assert_near(weight_of(wall, "commit").total, 13e6, 0);
    assert_non_null(find_note(wall, NOTE_DAMAGE, "may be wrong by 1"));
}

/* From one switch out to the next would count the running between them as a wait. */
static void switches_out_alone_give_no_waits(void **state)
{
    g_autofree char *whole = text_of_steps("0 db 10 out S main;a\n9 db 10 out S main;b\n");
    g_autofree char *text = without_lines(whole, "PERF_RECORD_SWITCH");
    g_autoptr(Profile) profile = read_text(text);
    assert_metrics(profile, "sched:sched_switch");
    assert_refused(text, (ReadOptions){.metric = "off-cpu"}, "lacks the switches in");
}

static void a_wait_whose_end_was_lost_is_not_placed(void **state)
{
    g_autoptr(Profile) profile =
        read_steps("0 db 10 out S main;a\n9 db 10 out S main;b\n12 db 10 in\n", (ReadOptions){0});
    assert_milliseconds(profile, "db;[not listed] 9\ndb;main;b;[asleep] 3\n");
    assert_non_null(find_note(profile, NOTE_DAMAGE, "75% of the time is not listed"));
}

static void a_sample_inside_a_switch_does_not_end_the_wait(void **state)
{
    assert_steps_give("0 db 10 out S main;a\n0.002 db 10 sample main;a\n5 db 10 sample main;a\n"
                      "5.001 db 10 in\n",
                      "off-cpu", "db;main;a;[asleep] 5\n");
}

static void process_ids_in_place_of_threads_are_noticed(void **state)
{
    g_autofree char *whole = text_of_steps(SERVER);
    g_autoptr(GString) text = g_string_new(whole);
    g_string_replace(text, "idle 11 ", "idle 10 ", 0);
    assert_refused(text->str, (ReadOptions){.metric = "wall"}, "the field tid");
}

static void doubtful_recordings_warn(void **state)
{
    static const char *const cases[][2] = {
        {"db 10 100.020000: PERF_RECORD_LOST lost 1\n", "events were lost"},
        {"db 10 90.000000: PERF_RECORD_SWITCH IN\n", "out of order"},
        {"db 10 100.020000: 40 sched:sched_waking: comm=a pid=3 prio=120\n", "Only some switches"},
    };
    g_autofree char *whole = text_of_steps(SERVER);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = g_strconcat(whole, cases[i][0], NULL);
        g_autoptr(Profile) profile = read_text_with(text, (ReadOptions){.metric = "wall"});
        assert_non_null(find_note(profile, NOTE_DAMAGE, cases[i][1]));
    }
}

/* More of them than are kept on trial, in many blocks. */
static void frequent_switches_bend_the_result(void **state)
{
    enum { SWITCHES = 25000 };
    g_autoptr(GString) steps = g_string_new(NULL);
    for (int i = 0; i < SWITCHES; i++)
        g_string_append_printf(steps, "%d.0 db 10 out S main;f%d\n%d.04 db 10 in\n", i, i % 2, i);
    for (unsigned jobs = 1; jobs <= 3; jobs += 2) {
        g_autoptr(Profile) profile = read_steps(steps->str, (ReadOptions){.jobs = jobs});
        assert_milliseconds(profile, "db;main;f0;[asleep] 500\ndb;main;f1;[asleep] 500\n");
        assert_non_null(find_note(profile, NOTE_DAMAGE, "recording itself may take 20%"));
    }
}

static void of_idle_threads_wall_keeps_the_child_and_not_its_shell(void **state)
{
    assert_steps_give("0 sh 10 exec\n1 sh 10 sample main\n2 sh 10 fork 20\n2 sh 10 out S "
                      "main;wait4\n2 app 20 in\n3 app 20 sample main\n3 app 20 out S main;nap\n"
                      "999 app 20 in\n999 app 20 exit\n1000 sh 10 in\n1000 sh 10 exit\n",
                      "wall", "app;main 1\napp;main;nap;[asleep] 996\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wall_leaves_out_idle_threads),
        cmocka_unit_test(wall_keeps_threads_where_all_are_idle),
        cmocka_unit_test(off_cpu_has_counts_and_the_longest),
        cmocka_unit_test(lengths_of_waits_go_to_their_places),
        cmocka_unit_test(a_lock_of_the_kernel_is_no_disk),
        cmocka_unit_test(a_programs_own_schedule_stays),
        cmocka_unit_test(frames_with_no_module_are_told_by_their_addresses),
        cmocka_unit_test(an_ordinary_user_gets_waits_with_no_stacks),
        cmocka_unit_test(without_switches_in_samples_give_an_estimate),
        cmocka_unit_test(switches_out_alone_give_no_waits),
        cmocka_unit_test(a_wait_whose_end_was_lost_is_not_placed),
        cmocka_unit_test(a_sample_inside_a_switch_does_not_end_the_wait),
        cmocka_unit_test(process_ids_in_place_of_threads_are_noticed),
        cmocka_unit_test(doubtful_recordings_warn),
        cmocka_unit_test(frequent_switches_bend_the_result),
        cmocka_unit_test(of_idle_threads_wall_keeps_the_child_and_not_its_shell),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
