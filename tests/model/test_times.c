/* Times in bounded memory, and their steps. */
#include "analysis/time/time_series.h"
#include "export/table.h"
#include "tests/recording.h"

enum { MANY = 1500000, STACKS = 3000, SECONDS = 100 };

/* The stacks of the second half run only in odd seconds. */
static void thinning_keeps_each_stack_and_its_phases(void **state)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(7);
    g_autofree double *by_stack = g_new0(double, 2 * STACKS);
    double by_second[SECONDS] = {0};
    Times *times = times_new();
    guint most = 0;
    for (int i = 0; i < MANY; i++) {
        const int second = i / (MANY / SECONDS);
        const NodeId stack =
            (NodeId)(pow(g_rand_double(random), 3) * STACKS) + second % 2U * STACKS;
        const Sample sample = {stack, stack % 3, g_rand_int_range(random, 900, 1100), true,
                               .seconds = (i + 0.5) * SECONDS / MANY};
        times_add(times, &sample);
        by_stack[stack] += sample.weight;
        by_second[second] += sample.weight;
        most = MAX(most, times->samples->len);
    }
    assert_true(times->is_thinned);
    assert_in_range(most, 1, 300000);
    for (guint i = 0; i < times->samples->len; i++) {
        const Sample *sample = &g_array_index(times->samples, Sample, i);
        assert_int_equal(sample->stack / STACKS, (int)sample->seconds % 2);
        assert_int_equal(sample->thread, sample->stack % 3);
        by_stack[sample->stack] -= sample->weight;
        by_second[(int)sample->seconds] -= sample->weight;
    }
    for (int stack = 0; stack < 2 * STACKS; stack++)
        assert_near(by_stack[stack], 0, 0);
    for (int second = 0; second < SECONDS; second++)
        assert_near(by_second[second] / (1000.0 * MANY / SECONDS), 0, 0.03);
    times_free(times);
}

static void a_small_counter_is_not_lost_beside_a_large_one(void **state)
{
    Times *times = times_new();
    for (int i = 0; i < 400000; i++) {
        const int interval = i / 2;
        times_add(times, &(Sample){1 + i % 2U, NO_SYMBOL, i % 2 ? 1e9 : 1, true,
                                   .seconds = interval, .duration = 1});
    }
    assert_true(times->is_thinned);
    const Steps steps = steps_between(times->start, times->end, 1000);
    g_autofree double *small = g_new0(double, steps.count);
    for (g_auto(StepWalk) walk = step_walk(steps, times); step_walk_next(&walk);)
        small[walk.step] += walk.sample->stack == 1 ? walk.weight : 0;
    for (size_t step = 0; step < 200; step++)
        assert_near(small[step], 1000, 1e-6);
    times_free(times);
}

static void assert_steps(const Profile *profile, TableRequest request, const char *expected)
{
    g_autoptr(GString) out = g_string_new(NULL);
    request.profiles = &profile;
    request.count = 1;
    assert_true(export_rows(&request, out, NULL));
    assert_string_equal(out->str, expected);
}

static void a_call_is_shared_out_by_time(void **state)
{
    g_autoptr(Profile) profile = recording_new("trace", NULL);
    record(profile, "m;f;f", NULL, (Sample){.weight = 8, .seconds = 0.5, .duration = 2});
    record(profile, "m", NULL, (Sample){.weight = 1, .seconds = 2.5, .duration = 0.5});
    assert_steps(finished(profile), (TableRequest){.step = 1},
                 "name\tself\ttotal\tstart\nf\t2\t2\t0\nm\t0\t2\t0\nf\t4\t4\t1\nm\t0\t4\t1\n"
                 "f\t2\t2\t2\nm\t1\t3\t2\n");
    assert_steps(profile, (TableRequest){.step = 2, .top = 1},
                 "name\tself\ttotal\tstart\nf\t6\t6\t0\nf\t2\t2\t2\n");
}

static void a_sample_at_a_round_time_starts_its_step(void **state)
{
    g_autoptr(Profile) profile = recording_new("run", NULL);
    record(profile, "a", "t 1", (Sample){.weight = 1, .seconds = 0.3});
    record(profile, "a", "t 2", (Sample){.weight = 2, .seconds = 0.7});
    assert_steps(finished(profile),
                 (TableRequest){.step = 0.1, .grouping = {.by = GROUP_BY_THREAD}},
                 "name\tself\ttotal\tstart\nt 1\t1\t1\t0.3\nt 2\t2\t2\t0.7\n");
}

static void snapshots_are_never_added(void **state)
{
    static const double heap[][2] = {{0, 5}, {0.4, 9}, {0.8, 2}, {2.5, 4}};
    g_autoptr(Profile) profile = recording_new("heap", NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(heap); i++)
        record(profile, "grow", NULL,
               (Sample){.weight = heap[i][1], .is_snapshot = true, .seconds = heap[i][0]});
    assert_steps(finished(profile), (TableRequest){.step = 1},
                 "name\tself\ttotal\tstart\ngrow\t9\t9\t0\ngrow\t2\t2\t1\ngrow\t4\t4\t2\n");
}

static void of_equal_snapshots_the_one_with_stacks_counts(void **state)
{
    g_autoptr(Profile) profile = recording_new("heap", NULL);
    record(profile, "[not listed]", NULL, (Sample){.weight = 3, .is_snapshot = true, .seconds = 1});
    record(profile, "a", NULL, (Sample){.weight = 2, .is_snapshot = true, .seconds = 2});
    record(profile, "b", NULL, (Sample){.weight = 1, .is_snapshot = true, .seconds = 2});
    assert_steps(finished(profile), (TableRequest){.step = 5},
                 "name\tself\ttotal\tstart\na\t2\t2\t0\nb\t1\t1\t0\n");
}

static void a_series_conserves_weight_and_has_no_sliver(void **state)
{
    for (uint32_t seed = 0; seed < 200; seed++) {
        g_autoptr(GRand) random = g_rand_new_with_seed(seed);
        g_autoptr(Profile) profile = recording_new("run", NULL);
        for (int i = g_rand_int_range(random, 1, 20); i > 0; i--) {
            record(profile, i % 2 ? "a" : "b", NULL,
                   (Sample){.weight = i,
                            .seconds = g_rand_int_range(random, 0, 300) / 100.0,
                            .duration = seed % 2 * g_rand_double(random)});
        }
        const Profile *only = finished(profile);
        g_autoptr(Groups) categories = categories_new(&only, 1, (Grouping){0}, 0, 0);
        g_autoptr(TimeSeries) series = time_series_of(only, categories, 0.1 * (1 + seed % 23));
        assert_near(category_weights_sum(&series->sum), profile->total, 1e-9);
        for (size_t step = 0; step < series->count; step++)
            assert_true(series->edges[step + 1] - series->edges[step] >
                        (series->count > 2 ? 0.049 : 0));
    }
}

static void too_many_steps_are_refused(void **state)
{
    g_autoptr(Profile) profile = server_with_phases();
    g_autoptr(GError) error = NULL;
    assert_false(steps_check(profile, 1e-9, "", &error));
    assert_contains(error->message, "give a longer --step");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(thinning_keeps_each_stack_and_its_phases),
        cmocka_unit_test(a_small_counter_is_not_lost_beside_a_large_one),
        cmocka_unit_test(a_call_is_shared_out_by_time),
        cmocka_unit_test(a_sample_at_a_round_time_starts_its_step),
        cmocka_unit_test(snapshots_are_never_added),
        cmocka_unit_test(of_equal_snapshots_the_one_with_stacks_counts),
        cmocka_unit_test(a_series_conserves_weight_and_has_no_sliver),
        cmocka_unit_test(too_many_steps_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
