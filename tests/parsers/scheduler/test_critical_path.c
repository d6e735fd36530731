#include "tests/parsers/scheduler/steps.h"

#define JOIN "main;c:pthread_join;k:futex_wait"
#define WAIT4 "main;c:wait4;k:do_wait"

/* The worker holds a lock through a sleep, and then does other work that nobody waits for. */
static const char LOCK[] = "0 app 10 exec\n"
                           "1 app 10 sample main;start\n"
                           "1 app 10 fork 11\n"
                           "2 worker 11 in\n"
                           "3 worker 11 sample work;prepare\n"
                           "3 worker 11 out S work;look_up;k:do_nanosleep\n"
                           "4 app 10 sample main;idle_work\n"
                           "4 app 10 out S main;lock;k:futex_wait\n"
                           "20 worker 11 in\n"
                           "21 worker 11 sample work;update\n"
                           "21 worker 11 wake 10\n"
                           "22 worker 11 sample work;tidy\n"
                           "22 worker 11 exit\n"
                           "23 app 10 in\n"
                           "25 app 10 sample main;finish\n"
                           "25 app 10 exit\n";

static const char LOCK_PATH[] = "app;main;finish 2\n"
                                "app;main;lock;futex_wait;[waiting for a CPU] 2\n"
                                "app;main;start 1\n"
                                "worker;[waiting for a CPU] 1\n"
                                "worker;work;look_up;do_nanosleep;[asleep] 17\n"
                                "worker;work;prepare 1\n"
                                "worker;work;update 1\n";

static void the_path_goes_on_in_the_waker_and_stays(void **state)
{
    g_autoptr(Profile) profile = read_steps(LOCK, (ReadOptions){0});
    assert_milliseconds(profile, LOCK_PATH);
    assert_string_equal(profile->metric.name, "elapsed");
    assert_int_equal(profile->metric.quantity, QUANTITY_ELAPSED);
    assert_string_equal(profile->metric.unit, "ns");
    assert_metrics(profile, "elapsed wall off-cpu cpu-clock sched:sched_switch sched:sched_waking");
    assert_near(profile->total, 25e6, 0);
    assert_near(profile->input->elapsed, 0.025, 1e-12);
    assert_near(profile->samples, 4 + 3, 0);
    assert_kind(profile, NAME_ASLEEP, KIND_ASLEEP);
    assert_false(profile_has_waits(profile));
    assert_null(find_note(profile, NOTE_DAMAGE, ""));
}

static void its_times_cover_the_run_once(void **state)
{
    g_autoptr(Profile) profile = read_steps(LOCK, (ReadOptions){.keeps_times = true});
    double end = 0.025;
    for (guint i = 0; i < profile->times->samples->len; i++) {
        const Sample *sample = &g_array_index(profile->times->samples, Sample, i);
        assert_near(sample->seconds + sample->duration, end, 1e-9);
        assert_string_equal(profile_symbol(profile, sample->thread)->name,
                            end > 0.0211 || end < 0.0011 ? "app" : "worker");
        end = sample->seconds;
    }
    assert_near(end, 0, 1e-9);
}

static void a_window_cuts_the_path(void **state)
{
    g_autoptr(Profile) profile = read_steps(LOCK, window(0.010, 0.022));
    assert_milliseconds(profile, "app;main;lock;futex_wait;[waiting for a CPU] 1\n"
                                 "worker;work;look_up;do_nanosleep;[asleep] 10\n"
                                 "worker;work;update 1\n");
    assert_near(profile->input->elapsed, 0.012, 1e-12);
}

static void wall_and_the_cpu_come_beside_it(void **state)
{
    const ReadOptions asked[] = {{.keeps_related_metrics = true},
                                 {.keeps_related_metrics = true, .metric = "elapsed"}};
    for (size_t i = 0; i < G_N_ELEMENTS(asked); i++) {
        g_autofree char *text = text_of_steps(LOCK);
        g_autoptr(Input) input = read_input_from_memory(span_of(text), "in", &asked[i], NULL);
        assert_int_equal(input->profiles->len, 3);
        const Profile *wall = input->profiles->pdata[1];
        const Profile *cpu = input->profiles->pdata[2];
        assert_int_equal(wall->metric.quantity, QUANTITY_WALL_TIME);
        assert_near(wall->total, (25 + 21) * 1e6, 0);
        assert_int_equal(cpu->metric.quantity, QUANTITY_CPU_TIME);
        assert_near(cpu->total, 6e6, 0);
        assert_near(cpu->samples, 6, 0);
    }
}

static void an_interrupt_belongs_to_no_thread(void **state)
{
    static const char *const wakes[][2] = {
        {"k:poll", "work;k:asm_sysvec_apic_timer_interrupt;k:try_to_wake_up"},
        {"k:do_nanosleep", ""}, /* With no stack of the wake-up, that of the wait tells. */
    };
    for (size_t i = 0; i < G_N_ELEMENTS(wakes); i++) {
        g_autofree char *steps =
            g_strdup_printf("0 app 10 exec\n0 app 10 fork 11\n0 app 10 out S main;%s\n"
                            "0 worker 11 in\n5 worker 11 sample work\n"
                            "5 worker 11 wake 10 %s\n6 app 10 in\n6 app 10 exit\n",
                            wakes[i][0], wakes[i][1]);
        g_autoptr(Profile) profile = read_steps(steps, (ReadOptions){0});
        assert_near(weight_of(profile, "main").total, 6e6, 0);
    }
}

static void a_loopback_socket_wakes_in_the_true_waker(void **state)
{
    assert_steps_give("0 app 10 exec\n0 app 10 fork 20\n0 app 10 out S main;k:sk_wait_data\n"
                      "0 server 20 in\n5 server 20 sample serve\n"
                      "5 server 20 wake 10 serve;k:do_softirq;k:net_rx_action\n"
                      "5 app 10 in\n5 app 10 exit\n",
                      NULL, "server;serve 5\n");
}

/* A sibling's exit comes later, but wait4() is not for that. */
static void a_wait_for_a_child_ends_with_its_exit_however_long_before(void **state)
{
    assert_steps_give(
        "0 sh 10 exec\n0 sh 10 wake 5\n0 sh 10 fork 11\n0 sh 10 fork 20\n0 sh 10 out S " WAIT4 "\n"
        "0 cc 20 in\n0 helper 11 in\n6 cc 20 sample compile\n6 cc 20 exit\n"
        "7 helper 11 sample help\n7 helper 11 exit\n"
        "90 sh 10 in\n90 sh 10 exit\n",
        NULL, "cc;compile 6\nsh;main;wait4;do_wait;[waiting for a CPU] 84\n");
}

static void another_wait_ends_with_an_exit_just_before(void **state)
{
    const char *format =
        "0 make 10 exec\n0 make 10 wake 5\n0 make 10 fork 20\n0 make 10 out S main;%s\n"
        "0 cc 20 in\n6 cc 20 sample compile\n6 cc 20 exit\n"
        "%d make 10 in\n%d make 10 exit\n";
    g_autofree char *soon = g_strdup_printf(format, "k:do_select", 7, 7);
    assert_steps_give(soon, NULL, "cc;compile 6\nmake;main;do_select;[waiting for a CPU] 1\n");
    g_autofree char *late = g_strdup_printf(format, "k:do_select", 50, 50);
    assert_steps_give(late, NULL, "make;main;do_select;[asleep] 50\n");
    g_autofree char *timed = g_strdup_printf(format, "k:do_nanosleep", 7, 7);
    assert_steps_give(timed, NULL, "make;main;do_nanosleep;[asleep] 7\n");
}

static void a_thread_that_polls_counts_only_while_it_is_waited_for(void **state)
{
    assert_steps_give("0 app 10 exec\n0 app 10 wake 5\n0 app 10 fork 11\n0 metrics 11 in\n"
                      "0 metrics 11 out S poll;k:do_nanosleep\n"
                      "3 metrics 11 in\n3 metrics 11 out S poll;k:do_nanosleep\n"
                      "6 metrics 11 in\n6 metrics 11 out S poll;k:do_nanosleep\n"
                      "7 app 10 sample main;work\n7 app 10 out S " JOIN "\n"
                      "9 metrics 11 in\n9 metrics 11 exit\n9 app 10 in\n9 app 10 exit\n",
                      NULL, "app;main;work 7\nmetrics;poll;do_nanosleep;[asleep] 2\n");
}

static void a_thread_that_dies_with_its_process_did_not_hold_it_up(void **state)
{
    assert_steps_give("0 sh 10 exec\n0 sh 10 fork 20\n0 sh 10 out S " WAIT4 "\n"
                      "0 app 20 in\n0 app 20 fork 21\n0 beat 21 in\n"
                      "0 beat 21 out S beat;k:do_nanosleep\n"
                      "7 app 20 sample main;work\n7 app 20 wake 21\n7 app 20 exit\n"
                      "8 beat 21 in\n8 beat 21 exit\n8 sh 10 in\n8 sh 10 exit\n",
                      NULL, "app;main;work 7\nsh;main;wait4;do_wait;[waiting for a CPU] 1\n");
}

static void a_job_that_sleeps_once_is_followed_to_its_start(void **state)
{
    assert_steps_give("0 make 10 exec\n0 make 10 wake 5\n0 make 10 fork 20\n0 sleep 20 in\n"
                      "0 sleep 20 out S nap;k:do_nanosleep\n"
                      "7 make 10 sample main;plan\n7 make 10 out S " WAIT4 "\n"
                      "9 sleep 20 in\n9 sleep 20 exit\n9 make 10 in\n9 make 10 exit\n",
                      NULL, "sleep;nap;do_nanosleep;[asleep] 9\n");
}

static void a_recording_that_was_stopped_ends_in_the_last_to_run(void **state)
{
    assert_steps_give("0 sh 10 exec\n0 sh 10 wake 5\n0 sh 10 fork 20\n0 sh 10 out S " WAIT4 "\n"
                      "0 app 20 in\n0 app 20 fork 21\n0 app 20 out S " JOIN "\n"
                      "0 worker 21 in\n8 worker 21 sample work\n",
                      NULL, "worker;work 8\n");
}

static void time_with_no_samples_is_kept_but_not_placed(void **state)
{
    g_autoptr(Profile) profile =
        read_steps("0 app 10 exec\n0 app 10 wake 5\n1 app 10 sample main;a\n"
                   "1 app 10 out R main;a\n1 app 10 in\n"
                   "41 app 10 sample main;b\n41 app 10 exit\n",
                   (ReadOptions){0});
    assert_milliseconds(profile, "app;[not listed] 32\napp;main;a 1\napp;main;b 8\n");
    assert_non_null(find_note(profile, NOTE_DAMAGE, "78% of the time is not listed"));
}

static void a_container_has_ids_of_its_own(void **state)
{
    g_autofree char *plain = text_of_steps(LOCK);
    g_autoptr(GString) text = g_string_new(plain);
    g_string_replace(text, "pid=1", "pid=7701", 0);
    g_autoptr(Profile) profile = read_text(text->str);
    assert_milliseconds(profile, LOCK_PATH);
}

static void a_command_shows_without_its_task_records(void **state)
{
    g_autofree char *whole = text_of_steps(LOCK);
    g_autoptr(GString) text = g_string_new(whole);
    g_string_replace(text, "PERF_RECORD_FORK(10:11):(10:10)",
                     "sched:sched_wakeup_new: comm=app pid=11 prio=120", 1);
    g_autofree char *bare = without_lines(text->str, "PERF_RECORD_COMM|PERF_RECORD_EXIT");
    g_autoptr(Profile) profile = read_text(bare);
    assert_string_equal(profile->metric.name, "elapsed");
    assert_near(profile->total, 24e6, 0);
    assert_near(weight_of(profile, "look_up").total, 17e6, 0);
}

/* Random schedules. */

enum { MAX_THREADS = 8, STEP_COUNT = 300 };

typedef enum { UNBORN, RUNNING, WAITING, ENDED } RandomPhase;

static void add_random_step(GString *steps, GRand *random, RandomPhase *phases, int thread)
{
    static const char *const waits[] = {"S " JOIN,    "S " WAIT4,          "S a;k:do_nanosleep",
                                        "S b;k:poll", "D c;k:io_schedule", "R d"};
    const int other = g_rand_int_range(random, 0, MAX_THREADS);
    const int choice = g_rand_int_range(random, 0, 20);
    if (phases[thread] == WAITING) {
        g_string_append(steps, "in\n");
        phases[thread] = RUNNING;
    } else if (phases[other] == UNBORN) {
        g_string_append_printf(steps, "fork %d\n", 10 + 5 * other);
        phases[other] = WAITING;
    } else if (choice < 7) {
        g_string_append_printf(steps, "wake %d\n", 10 + 5 * other);
    } else if (choice < 14) {
        g_string_append_printf(steps, "out %s\n", waits[choice % (int)G_N_ELEMENTS(waits)]);
        phases[thread] = WAITING;
    } else if (choice == 14 && thread > 0) {
        g_string_append(steps, "exit\n");
        phases[thread] = ENDED;
    } else {
        g_string_append_printf(steps, "sample main;f%d\n", choice);
    }
}

/* It loses each step but the first and the last with the chance `loss`. Many share their time. */
static char *random_steps(uint32_t seed, double loss, int *milliseconds)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    RandomPhase phases[MAX_THREADS] = {RUNNING};
    GString *steps =
        g_string_new("0 t0 10 exec\n0 t0 10 wake 5\n0 t0 10 sample main\n0 t0 10 in\n");
    *milliseconds = 0;
    for (int i = 0; i < STEP_COUNT; i++) {
        const int thread = g_rand_int_range(random, 0, MAX_THREADS);
        const size_t length = steps->len;
        if (phases[thread] == UNBORN || phases[thread] == ENDED)
            continue;
        *milliseconds += g_rand_int_range(random, 0, 3);
        g_string_append_printf(steps, "%d t%d %d ", *milliseconds, thread, 10 + 5 * thread);
        add_random_step(steps, random, phases, thread);
        if (g_rand_double(random) < loss)
            g_string_truncate(steps, length);
    }
    *milliseconds += 1;
    g_string_append_printf(steps, "%d t0 10 in\n%d t0 10 exit\n", *milliseconds, *milliseconds);
    return g_string_free(steps, false);
}

static void the_total_is_the_runs_length_whatever_is_lost(void **state)
{
    for (uint32_t seed = 0; seed < 300; seed++) {
        int milliseconds = 0;
        g_autofree char *steps = random_steps(seed, seed % 5 * 0.2, &milliseconds);
        g_autoptr(Profile) profile =
            read_steps(steps, (ReadOptions){.metric = "elapsed", .keeps_times = true});
        assert_near(profile->total, milliseconds * 1e6, 0);
        double end = milliseconds / 1e3;
        for (guint i = 0; i < profile->times->samples->len; i++) {
            const Sample *sample = &g_array_index(profile->times->samples, Sample, i);
            assert_near(sample->seconds + sample->duration, end, 1e-9);
            end = sample->seconds;
        }
        g_autoptr(Profile) part = read_steps(steps, window(0, 0.0005 * milliseconds));
        assert_near(part->total, milliseconds * 0.5e6, 0);
    }
}

static void a_thread_that_runs_on_after_its_exit_is_still_followed(void **state)
{
    g_autofree char *steps = text_of_steps("0 app 10 exec\n"
                                           "0 app 10 fork 11\n"
                                           "0 app 10 out S " JOIN "\n"
                                           "0 worker 11 in\n"
                                           "0 worker 11 out S work;k:do_nanosleep\n"
                                           "20 worker 11 in\n"
                                           "20 worker 11 sample work\n"
                                           "20 worker 11 exit\n"
                                           "20 app 10 in\n"
                                           "21 app 10 out R main\n"
                                           "22 app 10 in\n"
                                           "22 app 10 wake 99\n"
                                           "22 app 10 exit\n");
    g_autoptr(GString) text = g_string_new(steps);
    g_string_replace(text, "R ==> next_comm=other next_pid=9", "R ==> next_comm=w next_pid=11", 1);
    g_autoptr(Profile) profile = read_text_with(text->str, (ReadOptions){.metric = "elapsed"});
    g_autofree char *folded = folded_text(profile);
    assert_contains(folded, "worker;work;do_nanosleep;[asleep] 20000000\n");
}

static void a_command_may_be_interrupted_before_its_exec_is_recorded(void **state)
{
    static const struct {
        const char *steps;
        const char *metric;
    } cases[] = {
        {"4.9 perf-exec 10 wake 9 k:asm_sysvec_apic_timer_interrupt\n", "elapsed"},
        {"4.9 perf-exec 10 sample k:begin_new_exec\n", "elapsed"},
        {"1 perf-exec 10 out R k:begin_new_exec\n4.9 perf-exec 10 in\n", "elapsed"},
        {"1 sh 10 out S main;nap\n4.9 sh 10 in\n", "wall"},
        {"4.9 perf 20 wake 10 main\n", "wall"},
        {"4.9 swapper 0 sample k:do_idle\n", "wall"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *steps =
            g_strconcat(cases[i].steps,
                        "5 app 10 exec\n6 app 10 sample main\n6 app 10 wake 9 main\n"
                        "6 app 10 out S main;nap\n9 app 10 in\n9 app 10 exit\n",
                        NULL);
        g_autoptr(Profile) profile = read_steps(steps, (ReadOptions){0});
        assert_string_equal(profile->metric.name, cases[i].metric);
        g_autoptr(Profile) path = read_steps(steps, (ReadOptions){.metric = "elapsed"});
        assert_near(path->total, 4e6, 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thread_that_runs_on_after_its_exit_is_still_followed),

        cmocka_unit_test(the_path_goes_on_in_the_waker_and_stays),
        cmocka_unit_test(its_times_cover_the_run_once),
        cmocka_unit_test(a_window_cuts_the_path),
        cmocka_unit_test(wall_and_the_cpu_come_beside_it),
        cmocka_unit_test(an_interrupt_belongs_to_no_thread),
        cmocka_unit_test(a_loopback_socket_wakes_in_the_true_waker),
        cmocka_unit_test(a_wait_for_a_child_ends_with_its_exit_however_long_before),
        cmocka_unit_test(another_wait_ends_with_an_exit_just_before),
        cmocka_unit_test(a_thread_that_polls_counts_only_while_it_is_waited_for),
        cmocka_unit_test(a_thread_that_dies_with_its_process_did_not_hold_it_up),
        cmocka_unit_test(a_job_that_sleeps_once_is_followed_to_its_start),
        cmocka_unit_test(a_recording_that_was_stopped_ends_in_the_last_to_run),
        cmocka_unit_test(time_with_no_samples_is_kept_but_not_placed),
        cmocka_unit_test(a_container_has_ids_of_its_own),
        cmocka_unit_test(a_command_shows_without_its_task_records),
        cmocka_unit_test(the_total_is_the_runs_length_whatever_is_lost),
        cmocka_unit_test(a_command_may_be_interrupted_before_its_exec_is_recorded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
