/* Adding profiles up, and comparing them. */
#include "analysis/comparison/comparison.h"
#include "analysis/runs/description.h"
#include "analysis/runs/merge.h"
#include "tests/support.h"

static Profile *named(const char *name, const char *text)
{
    Profile *profile = read_text(text);
    g_free(profile->input->name);
    profile->input->name = g_strdup(name);
    return profile;
}

/* One sample of a perf event. */
static Profile *recording(const char *event)
{
    g_autofree char *text = g_strdup_printf("sh 7 1.5: 1 %s:\n\t4a1 work (/bin/sh)\n\n", event);
    return read_text(text);
}

static void assert_not_addable(Profile *sum, Profile *other, const char *part)
{
    g_autoptr(GError) error = NULL;
    assert_false(input_merge(sum->input, other->input, &error));
    assert_contains(error->message, part);
}

static void merging_is_reading_one_after_the_other(void **state)
{
    for (uint32_t seed = 0; seed < 30; seed++) {
        g_autofree char *first = random_folded(seed, 50);
        g_autofree char *second = random_folded(seed + 13 + seed % 2, 50);
        g_autofree char *both = g_strconcat(first, second, NULL);
        g_autoptr(Profile) sum = read_text(first);
        g_autoptr(Profile) other = read_text(second);
        g_autoptr(Profile) whole = read_text(both);
        g_autofree char *folded = folded_text(whole);
        assert_true(input_merge(sum->input, other->input, NULL));
        assert_folded(sum, folded);
        assert_near(sum->total, whole->total, 0);
    }
}

static void different_things_are_never_added(void **state)
{
    g_autoptr(Profile) stacks = read_text("# unit: events\nm;a 1\n");
    g_autoptr(Profile) time = read_text("# unit: ms\nm;a 1\n");
    g_autoptr(Profile) rows = read_text("event,count\nread,3\nwrite,4\n");
    g_autoptr(Profile) shares = read_text("# unit: %\nm;a 1\n");
    assert_not_addable(stacks, time, "is in events and input is in ms");
    assert_not_addable(stacks, rows, "is a table");
    assert_not_addable(shares, shares, "only percentages");
}

static void events_that_share_only_their_unit_are_not_added_or_compared(void **state)
{
    g_autoptr(Profile) switches = recording("sched:sched_switch");
    g_autoptr(Profile) wakeups = recording("sched:sched_wakeup");
    assert_not_addable(switches, wakeups, "counts sched:sched_switch and input counts sched:");
    assert_null(compare_profiles(switches, wakeups, false));
    g_autoptr(Comparison) shares = compare_profiles(switches, wakeups, true);
    assert_non_null(shares);

    g_autoptr(Profile) sum = read_text("# unit: events\nsh;work 1\n");
    assert_true(input_merge(sum->input, switches->input, NULL));
    assert_folded(sum, "sh;work 2\n");
    assert_not_addable(sum, wakeups, "cannot be added");
}

static void a_sum_of_kindred_events_says_so(void **state)
{
    g_autoptr(Profile) sum = recording("cpu-clock");
    g_autoptr(Profile) other = recording("task-clock");
    assert_true(input_merge(sum->input, other->input, NULL));
    assert_null(sum->metric.name);
    assert_near(sum->samples, 2, 0);
    assert_non_null(find_note(sum, NOTE_SELECTION, "adds up cpu-clock and task-clock"));
}

static void a_sum_claims_only_what_holds_for_all(void **state)
{
    g_autoptr(Profile) sum = NULL;
    for (int i = 1; i <= 3; i++) {
        g_autoptr(Profile) part = named((const char *[]){"a", "b", "c"}[i - 1], "m;f 1\n");
        input_note(part->input, NOTE_LIMIT, 0, "No kernel frames.");
        input_note(part->input, NOTE_LIMIT, 0, "%d%% is lost.", i);
        input_add_fact(part->input, "Kernel", i < 3 ? SPAN("6.1") : SPAN("6.2"));
        input_add_fact(part->input, "CPUs", SPAN("8"));
        if (sum)
            assert_true(input_merge(sum->input, part->input, NULL));
        else
            sum = g_steal_pointer(&part);
    }
    description_finish(sum->input);
    static const char *const notes[] = {"No kernel frames.", "a, and 2 more alike: 1% is lost."};
    assert_int_equal(sum->input->notes->len, G_N_ELEMENTS(notes));
    for (guint i = 0; i < G_N_ELEMENTS(notes); i++)
        assert_string_equal(g_array_index(sum->input->notes, Note, i).text, notes[i]);
    assert_int_equal(sum->input->facts->len, 1);
    assert_string_equal(g_array_index(sum->input->facts, Fact, 0).label, "CPUs");
}

static void stated_figures_add_to_summed_ones(void **state)
{
    g_autoptr(Profile) sum = read_text("m;a 10\n");
    g_autoptr(Profile) other = read_text("m;b 4\nm;a 5\n");
    const FunctionWeight row = {weight_of(other, "a").symbol, 6, 8, 0};
    g_array_append_val(other->stated, row);
    assert_true(input_merge(sum->input, other->input, NULL));
    assert_near(weight_of(sum, "a").self, 16, 0);
    assert_near(weight_of(sum, "a").total, 18, 0);
    assert_near(weight_of(sum, "m").total, 19, 0);
}

static void rows_and_columns_are_matched_by_name(void **state)
{
    const ReadOptions options = {.metric = "count"};
    g_autoptr(Profile) sum = read_text_with("event,count,lost\nread,3,1\nwrite,4,0\n", options);
    g_autoptr(Profile) other = read_text_with("event,lost,count\nopen,9,5\nread,1,30\n", options);
    assert_true(input_merge(sum->input, other->input, NULL));
    assert_folded(sum, "open 5\nread 33\nwrite 4\n");
    assert_near(table_value(sum->table, 0, table_column(sum->table, "lost")), 2, 0);
}

static void a_change_includes_callees_and_is_of_the_total_before(void **state)
{
    g_autoptr(Profile) before = read_text("m;fault;zero 20\nm;send;tcp 32\nm;log 2\nm;idle 146\n");
    g_autoptr(Profile) after = read_text("m;fault;zero 80\nm;idle 146\nm;copy 174\n");
    g_autoptr(Comparison) comparison = compare_profiles(before, after, false);
    const NodeId fault = tree_find_child(after->tree, 1, weight_of(after, "fault").symbol);
    const NodeId copy = tree_find_child(after->tree, 1, weight_of(after, "copy").symbol);
    assert_near(comparison_total_before(comparison, fault), 20, 0);
    assert_near(comparison_total_before(comparison, copy), 0, 0);
    assert_near(comparison_change(comparison, 20, 80), 30, 1e-12);
    assert_int_equal(comparison->gone->len, 2);
    assert_string_equal(profile_frame(before, g_array_index(comparison->gone, NodeId, 0))->name,
                        "send");

    g_autoptr(Ranking) changes =
        ranking_new(&comparison->after, 1, comparison, (RankOptions){.by = RANK_BY_SELF});
    static const char *const largest_first[] = {"copy", "zero", "tcp", "log"};
    for (guint i = 0; i < G_N_ELEMENTS(largest_first); i++)
        assert_string_equal(changes->rows[i].name, largest_first[i]);

    g_autoptr(Comparison) shares = compare_profiles(before, after, true);
    assert_near(comparison_change(shares, 20, 80), 10, 1e-12);
    assert_near(comparison_difference(shares, 20, 80), 40, 1e-12);
}

static void equal_shares_of_different_totals_have_not_changed(void **state)
{
    g_autoptr(Profile) before = read_text("m;a 0.1\nm;b 0.2\n");
    g_autoptr(Profile) after = read_text("m;a 7\nm;b 14\n");
    g_autoptr(Comparison) comparison = compare_profiles(before, after, true);
    assert_near(comparison_difference(comparison, 0.1, 7), 0, 0);
}

static void a_command_matches_the_outermost_frame_of_its_folded_text(void **state)
{
    g_autoptr(Profile) before = read_text("# unit: ns\nsh;work 3\n");
    g_autoptr(Profile) after = recording("cpu-clock");
    g_autoptr(Comparison) comparison = compare_profiles(before, after, false);
    assert_int_equal(comparison->gone->len, 0);
    g_autoptr(Ranking) changes =
        ranking_new(&comparison->after, 1, comparison, (RankOptions){.by = RANK_BY_SELF});
    assert_int_equal(changes->count, 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(merging_is_reading_one_after_the_other),
        cmocka_unit_test(different_things_are_never_added),
        cmocka_unit_test(events_that_share_only_their_unit_are_not_added_or_compared),
        cmocka_unit_test(a_sum_of_kindred_events_says_so),
        cmocka_unit_test(a_sum_claims_only_what_holds_for_all),
        cmocka_unit_test(stated_figures_add_to_summed_ones),
        cmocka_unit_test(rows_and_columns_are_matched_by_name),
        cmocka_unit_test(a_change_includes_callees_and_is_of_the_total_before),
        cmocka_unit_test(equal_shares_of_different_totals_have_not_changed),
        cmocka_unit_test(a_command_matches_the_outermost_frame_of_its_folded_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
