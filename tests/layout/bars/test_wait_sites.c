#include "analysis/wait_sites.h"
#include "tests/layout/bars/reading.h"

#define HEAD "Latency Top version : v0.1\n"
#define MMAP "10 5000 2000 down_write vm_mmap SyS_mmap entry_SYSCALL_64\n"
#define MUNMAP "1234567 2469134 900 down_write SyS_munmap entry_SYSCALL_64\n"
#define PIPE "2 4100 4000 pipe_wait pipe_read SyS_read entry_SYSCALL_64\n"

static Scene *bars_by(const char *metric, const char *size_name, ChartOptions options)
{
    g_autoptr(Profile) profile =
        read_text_with(HEAD MMAP MUNMAP PIPE, (ReadOptions){.metric = metric});
    return layout_simply(&bars_chart, profile, size_name, options);
}

static void each_site_has_a_name_of_its_own(void **state)
{
    g_autoptr(Profile) profile =
        read_text(HEAD MMAP MUNMAP "1 7 7 down_write SyS_munmap do_syscall_64\n1 3 3 alone\n");
    static const char *const names[] = {"down_write from SyS_munmap", "down_write from SyS_mmap",
                                        "down_write from SyS_munmap via do_syscall_64", "alone"};
    g_autoptr(GArray) waits = waits_name(profile);
    assert_int_equal(waits->len, G_N_ELEMENTS(names));
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        const NamedWait *wait = &g_array_index(waits, NamedWait, i);
        g_autofree char *label =
            wait_label(profile_symbol(profile, wait->leaf)->name, wait->caller);
        assert_string_equal(label, names[i]);
    }
}

static void a_site_shows_total_count_mean_and_longest(void **state)
{
    g_autoptr(Scene) scene = bars_by(NULL, "screen", (ChartOptions){.top = 1});
    assert_says(scene, "down_write from SyS_munmap 2.47 s 99.6% 1,234,567 2 µs 900 µs "
                       "2 others 9.10 ms 0.4% 12 758 µs 4 ms");
}

static void a_column_keeps_all_four_figures(void **state)
{
    g_autoptr(Scene) scene = bars_by(NULL, "column", (ChartOptions){0});
    assert_says(scene, "down_write from SyS_mmap 5 ms 10 500 µs 2 ms");
}

static void the_metric_ranks_the_sites_and_sets_the_bars(void **state)
{
    g_autoptr(Scene) counts = bars_by("count", "screen", (ChartOptions){0});
    assert_near(bar_width(counts, "pipe_wait from SyS_read") /
                    bar_width(counts, "down_write from SyS_mmap"),
                0.2, 1e-6);
    g_autoptr(Scene) longest = bars_by("max", "screen", (ChartOptions){0});
    assert_says(longest,
                "pipe_wait from SyS_read 4 ms 4.10 ms 2 2.05 ms down_write from SyS_mmap 2 ms");
}

static void a_highlight_finds_any_frame_of_a_site(void **state)
{
    g_autoptr(GArray) highlight = patterns_new();
    patterns_add(highlight, "=pipe_read", NULL);
    g_autoptr(Scene) scene = bars_by(NULL, "screen", (ChartOptions){highlight, .top = 1});
    assert_int_equal(find_text(scene, "pipe_wait")->face, FACE_BOLD);
}

/* Alone in its file, each of these stacks would be “down_write from SyS_munmap”. */
static void sites_are_compared_by_stack_and_not_by_name(void **state)
{
    g_autoptr(Scene) scene =
        bars_of_change(HEAD "1 400 400 down_write SyS_munmap entry_SYSCALL_64\n",
                       HEAD "1 100 100 down_write SyS_munmap do_syscall_64\n", false);
    assert_says(scene, "from SyS_munmap gone 400 µs");
    assert_says(scene, "from SyS_munmap via do_syscall_64 new – 100 µs");
}

#define SLEEPS                                                                                     \
    "# unit: ms\nw1;work;back_off;usleep;[asleep] 300\nw2;work;back_off;usleep;[asleep] 200\n"     \
    "w1;work;save;fsync;[on disk] 250\nw1;work;sum 150\nw1;work;sum;[waiting for a CPU] 60\n"      \
    "w2;work;back_off;usleep;[waiting for a CPU] 40\n"

static void waits_rank_among_functions_by_the_call_that_waited(void **state)
{
    g_autoptr(Profile) profile = read_text(SLEEPS);
    g_autoptr(Scene) scene = layout_simply(&bars_chart, profile, "screen", (ChartOptions){0});
    assert_says(scene, "asleep in back_off 500 ms 50.0% on disk in save 250 ms 25.0% "
                       "sum 150 ms 15.0% waiting for a CPU 100 ms 10.0%");
}

static void the_schedulers_sites_are_the_programs_calls_in_any_thread(void **state)
{
    g_autoptr(Profile) profile = read_text(SLEEPS);
    for (NodeId id = 1; id < profile->tree->count; id++) {
        const double total = 1000 * profile_node(profile, id)->total;
        if (kind_is_wait(profile_frame(profile, id)->kind))
            g_array_append_vals(profile->waits, &(WaitSite){id, 1, total, total}, 1);
        if (profile_node(profile, id)->parent == ROOT)
            profile->symbols->items[profile_node(profile, id)->symbol].kind = KIND_COMMAND;
    }
    g_autoptr(Scene) scene = layout_simply(&bars_chart, profile, "screen", (ChartOptions){0});
    assert_says(scene, "back_off from work 500 ms 50.0% 2 250 ms 300 ms save from work 250 ms");
    assert_says(scene, "waiting for a CPU 100 ms 10.0% 2 50 ms 60 ms");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(waits_rank_among_functions_by_the_call_that_waited),
        cmocka_unit_test(the_schedulers_sites_are_the_programs_calls_in_any_thread),

        cmocka_unit_test(each_site_has_a_name_of_its_own),
        cmocka_unit_test(a_site_shows_total_count_mean_and_longest),
        cmocka_unit_test(a_column_keeps_all_four_figures),
        cmocka_unit_test(the_metric_ranks_the_sites_and_sets_the_bars),
        cmocka_unit_test(a_highlight_finds_any_frame_of_a_site),
        cmocka_unit_test(sites_are_compared_by_stack_and_not_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
