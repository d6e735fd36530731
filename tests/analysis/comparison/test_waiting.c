/* The gate on the critical path, with schedules that are written by hand. */
#include "model/compare.h"
#include "tests/parsers/scheduler/steps.h"
#include "tests/program.h"

/* After 100 ms of setting up, main waits for two threads, which take so many milliseconds. */
typedef struct {
    double prices;
    double stock;
    bool is_serial; /* the second starts when the first has ended */
    /* They sleep thirty times, and run for a tenth of their time. Else they only sleep, twice, and
     * `wall` leaves them out. */
    bool is_busy;
} Fetches;

typedef struct {
    double time;
    char text[80];
} Step;

static void add_step(GArray *steps, double time, const char *thread, const char *what)
{
    Step step = {.time = time};
    g_snprintf(step.text, sizeof step.text, "%s %s", thread, what);
    g_array_append_val(steps, step);
}

static double add_sleeps(GArray *steps, double time, const char *thread, const char *stack,
                         double length, bool is_busy)
{
    const int count = is_busy ? 30 : 2;
    const double each = length / count;
    g_autofree char *out = g_strdup_printf("out S %s;k:do_nanosleep", stack);
    g_autofree char *sample =
        g_strdup_printf("sample %.*s;decode", (int)strcspn(stack, ";"), stack);
    for (int i = 0; i < count; i++) {
        if (is_busy)
            add_step(steps, time + each * (i + 0.05), thread, sample);
        add_step(steps, time + each * (i + 0.1 * is_busy) + 0.001, thread, out);
        add_step(steps, time + each * (i + 1), thread, "in");
    }
    return time + length;
}

/* Returns when it ends. */
static double add_thread(GArray *steps, double start, int tid, const char *stack, double length,
                         bool is_busy)
{
    const NumberText thread = number_printf("app %d", tid);
    add_step(steps, start, "app 10", number_printf("fork %d", tid).text);
    add_step(steps, start + 0.01, thread.text, "in");
    const double end = add_sleeps(steps, start + 0.01, thread.text, stack, length, is_busy) + 0.001;
    add_step(steps, end, thread.text, "exit");
    return end + 0.002;
}

static void add_join(GArray *steps, double from, double to)
{
    if (to <= from + 0.02)
        return;
    add_step(steps, from + 0.02, "app 10", "out S main;c:pthread_join;k:futex_wait");
    add_step(steps, to, "app 10", "in");
}

static int compare_steps(gconstpointer left, gconstpointer right)
{
    return COMPARE(((const Step *)left)->time, ((const Step *)right)->time);
}

static void write_run(const char *path, Fetches fetches, const char *const functions[2],
                      double jitter)
{
    g_autoptr(GArray) steps = g_array_new(false, false, sizeof(Step));
    add_step(steps, 0, "app 10", "exec");
    add_step(steps, 1, "app 10", "sample main");
    add_step(steps, 1.5, "app 10", "wake 99"); /* With no wake-up there is no path. */
    const double start = add_sleeps(steps, 2, "app 10", "main;set_up", 98 + jitter, true) + 0.01;
    const double first =
        add_thread(steps, start, 11, functions[0], fetches.prices, fetches.is_busy);
    const double second = add_thread(steps, fetches.is_serial ? first + 0.01 : start + 0.001, 12,
                                     functions[1], fetches.stock, fetches.is_busy);
    add_join(steps, start, first);
    add_join(steps, first, second);
    add_step(steps, fmax(first, second) + 0.1, "app 10", "exit");
    g_array_sort(steps, compare_steps);
    g_autoptr(GString) lines = g_string_new(NULL);
    for (guint i = 0; i < steps->len; i++)
        g_string_append_printf(lines, "%.3f %s\n", g_array_index(steps, Step, i).time,
                               g_array_index(steps, Step, i).text);
    g_autofree char *text = text_of_steps(lines->str);
    write_file(path, text);
}

static void write_runs(const char *folder, Fetches fetches, const char *const functions[2])
{
    g_mkdir(folder, 0700);
    for (int run = 0; run < 5; run++)
        write_run(number_printf("%s/%d", folder, run).text, fetches, functions, run);
}

static const char *const TWO_FETCHES[] = {"fetch_prices;c:poll", "fetch_stock;c:select"};

/* A saved baseline gives the same. */
static void assert_summary(Fetches before, Fetches after, int status, const char *part)
{
    write_runs("a", before, TWO_FETCHES);
    write_runs("b", after, TWO_FETCHES);
    static const char *const scripts[] = {
        "flamepress check --baseline a b",
        "flamepress save a -o a.pprof && flamepress check --baseline a.pprof b"};
    for (size_t i = 0; i < G_N_ELEMENTS(scripts); i++) {
        g_auto(Run) run = run_shell(scripts[i]);
        assert_contains(run.out, part);
        assert_null(strstr(run.out, "taken for"));
        assert_int_equal(run.status, status);
    }
}

static void threads_that_change_places_are_no_change(void **state)
{
    assert_summary((Fetches){300, 296, .is_busy = true}, (Fetches){300, 304, .is_busy = true}, 0,
                   "Unclear: no change");
    assert_summary((Fetches){.prices = 300, 296}, (Fetches){.prices = 300, 304}, 0,
                   "Unclear: no change");
}

static void a_thread_that_got_slower_and_took_the_path_is_the_cause(void **state)
{
    assert_summary((Fetches){.prices = 300, 250}, (Fetches){.prices = 300, 450}, 3,
                   "| 250 ms | 450 ms |");
    assert_summary((Fetches){.prices = 300, 296}, (Fetches){.prices = 300, 330}, 3,
                   "fetch_stock takes 11% longer");
}

static void sleeps_that_change_by_a_little_are_found(void **state)
{
    const Fetches quick = {200, 300, .is_busy = true};
    const Fetches slow = {200, 345, .is_busy = true};
    assert_summary(quick, slow, 3, "11.2% more elapsed time: fetch_stock takes 15% longer");
    assert_summary(slow, quick, 0, "10.1% less elapsed time: fetch_stock takes 13% less time");
}

static void workers_that_run_in_turn_are_fewer_threads_at_once(void **state)
{
    static const char *const workers[] = {"work;c:poll", "work;c:poll"};
    write_runs("a", (Fetches){300, 301, .is_busy = true}, workers);
    write_runs("b", (Fetches){300, 301, .is_serial = true, .is_busy = true}, workers);
    g_auto(Run) run = run_shell("flamepress check --baseline a b");
    assert_contains(run.out,
                    "the same work in work ran with fewer threads at once, 1.0 where it had 2.0");
    assert_contains(run.out, "| work | 301 ms | 601 ms |");
    assert_int_equal(run.status, 3);
}

static void one_slow_run_hides_no_longer_wait(void **state)
{
    write_runs("a", (Fetches){200, 300, .is_busy = true}, TWO_FETCHES);
    write_runs("b", (Fetches){200, 400, .is_busy = true}, TWO_FETCHES);
    write_run("b/0", (Fetches){200, 400, .is_busy = true}, TWO_FETCHES, 130);
    write_run("a/0", (Fetches){200, 300, .is_busy = true}, TWO_FETCHES, 200);
    g_auto(Run) run = run_shell("flamepress check --baseline a b");
    assert_contains(run.out, "### fetch_stock takes 33% longer");
    assert_int_equal(run.status, 3);
}

static void a_thread_that_got_faster_and_left_the_path_is_the_cause(void **state)
{
    assert_summary((Fetches){.prices = 300, 450}, (Fetches){.prices = 300, 225}, 0,
                   "less elapsed time: fetch_stock takes 50% less time");
    g_auto(Run) run = run_shell("flamepress report --baseline a b | pdftotext - -");
    assert_contains(run.out, "fetch_stock went from 450 ms to 225 ms");
    assert_contains(run.out, "Another thread is now the last to end");
}

static void a_call_that_both_threads_make_has_not_moved(void **state)
{
    static const char *const sleepers[] = {"back_off;c:usleep", "poll_db;c:usleep"};
    write_runs("a", (Fetches){.prices = 200, 100}, sleepers);
    write_runs("b", (Fetches){.prices = 200, 260}, sleepers);
    g_auto(Run) run = run_shell("flamepress check --baseline a b");
    assert_contains(run.out, "poll_db takes 2.6 times as long");
    assert_null(strstr(run.out, "only moved"));
}

static void unlike_threads_that_take_turns_are_no_new_work(void **state)
{
    /* 690 ms of work, in 400 ms or in 690. */
    const Fetches at_once = {.prices = 300, 290};
    const Fetches in_turn = {300, 290, .is_serial = true};
    assert_summary(at_once, in_turn, 3,
                   "the same work ran with fewer threads at once, 1.0 where it had 1.7");
    assert_summary(at_once, in_turn, 3,
                   "only joined or left the critical path counts as no change: fetch_stock");
    assert_summary(in_turn, at_once, 0,
                   "the same work ran with more threads at once, 1.7 where it had 1.0");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(threads_that_change_places_are_no_change),
        scratch_test(a_thread_that_got_slower_and_took_the_path_is_the_cause),
        scratch_test(sleeps_that_change_by_a_little_are_found),
        scratch_test(workers_that_run_in_turn_are_fewer_threads_at_once),
        scratch_test(one_slow_run_hides_no_longer_wait),
        scratch_test(a_thread_that_got_faster_and_left_the_path_is_the_cause),
        scratch_test(a_call_that_both_threads_make_has_not_moved),
        scratch_test(unlike_threads_that_take_turns_are_no_new_work),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
