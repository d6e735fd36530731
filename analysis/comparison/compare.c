#include "analysis/comparison/compare.h"

#include "analysis/comparison/cause_list.h"
#include "analysis/comparison/moves.h"
#include "analysis/comparison/pairing.h"
#include "analysis/comparison/path_work.h"
#include "analysis/comparison/rows.h"
#include "analysis/comparison/verdict.h"
#include "analysis/comparison/verdict_text.h"
#include "analysis/comparison/waiting.h"
#include "analysis/runs/conversion.h"
#include "model/error.h"

#define DEFAULT_THRESHOLD 5

static bool check_comparable(const Profile *before, const Profile *after, bool normalize,
                             GError **error)
{
    if (before->metric.unit != after->metric.unit && !normalize) {
        return fail(error, ERROR_INPUT,
                    "%s is in %s and %s is in %s; compare their shares with --normalize",
                    before->input->name, before->metric.unit, after->input->name,
                    after->metric.unit);
    }
    if (profile_events_differ(before, after) && !normalize) {
        return fail(error, ERROR_INPUT,
                    "%s counts %s and %s counts %s; compare their shares with --normalize",
                    before->input->name, before->metric.name, after->input->name,
                    after->metric.name);
    }
    if (profile_has_rows(before) != profile_has_rows(after)) {
        return fail(error, ERROR_INPUT,
                    "one of %s and %s is a table and the other has stacks; compare two of a kind",
                    before->input->name, after->input->name);
    }
    if (normalize && !(before->total > 0 && after->total > 0)) {
        return fail(error, ERROR_INPUT, "%s has no total to take shares of; leave out --normalize",
                    before->total > 0 ? after->input->name : before->input->name);
    }
    return true;
}

/* A program that crashes at once is faster than any. */
static bool check_runs(const Profile *profile, GError **error)
{
    return !profile->input->has_failed_runs ||
           fail(error, ERROR_INPUT,
                "%s: some runs failed, so there is no verdict; mend them, and measure again",
                profile->input->name);
}

static void compare_stacks(Comparison *comparison, double level)
{
    const bool is_reversed = comparison->after->is_reversed;
    ChangeTests *tests = comparison->tests;
    tests->joint = joint_runs(comparison->before, comparison->after, comparison->node_before,
                              baseline_scale(comparison));
    tests->model = noise_model(&tests->joint, comparison->before, comparison->after,
                               baseline_scale(comparison), level);
    g_auto(FoundCauses) found =
        find_causes(&tests->joint, &tests->model, comparison->moves, !is_reversed);
    changes_prepare(comparison, found.unchanged, found.is_only_moved);
    list_causes(comparison, &found);
    test_waiting(comparison, level);
    if (comparison->finding == FINDING_PARALLELISM)
        list_missed_cause(comparison, comparison->parallelism.function);
    else if (comparison->finding == FINDING_NONE)
        list_missed_cause(comparison, place_of_missed_change(comparison));
}

/* All of a comparison but its `deciding_column`. */
static Comparison *compare_chosen(const Profile *before, const Profile *after,
                                  CompareOptions options, GError **error)
{
    g_assert(before->symbols == after->symbols);
    if (!check_comparable(before, after, options.normalize, error) ||
        !(options.lists_only || (check_runs(before, error) && check_runs(after, error))))
        return NULL;
    g_autoptr(Comparison) comparison = g_new(Comparison, 1);
    *comparison = (Comparison){
        .after = after,
        .normalized = options.normalize,
        .threshold = options.threshold > 0 ? options.threshold : DEFAULT_THRESHOLD,
        .moves = g_array_new(false, false, sizeof(Move)),
        .causes = g_array_new(false, false, sizeof(Cause)),
        .tests = g_new0(ChangeTests, 1),
    };
    comparison->tests->unsettled.function = NO_SYMBOL;
    const bool has_stacks = !profile_has_rows(after) && metric_adds_up(after->metric);
    if (profile_has_rows(after))
        comparison->before_copy = pair_rows(before, after);
    else if (has_stacks && !options.lists_only)
        comparison->before_copy = net_moved_work(before, after, comparison->moves);
    comparison->before = comparison->before_copy ? comparison->before_copy : before;
    comparison->node_before = pair_paths(comparison->before, after);
    comparison->gone = list_gone_paths(comparison->before, after, comparison->node_before);

    const double level = NOISE_LEVEL / (double)(options.siblings + 1);
    if (has_stacks) {
        compare_stacks(comparison, level);
    } else if (!compare_rows(comparison, level, options.tests_further_columns) &&
               !options.lists_only) {
        fail(error, ERROR_INPUT,
             "%s and %s have no row in common, so there is no verdict; rows pair by name and "
             "unit, and --rename can make names agree",
             before->input->name, after->input->name);
        return NULL;
    }
    decide_verdict(comparison);
    return g_steal_pointer(&comparison);
}

static Profile *copy_with_column(const Profile *profile, const char *column)
{
    Profile *copy = profile_copy(profile);
    copy->table->chosen = table_find_column(copy->table, column);
    copy->metric = *table_metric(copy->table, copy->table->chosen);
    profile_sum(copy);
    return copy;
}

/* Its rows stand out only as they do in `whole`, which allowed for all of its columns. */
static Comparison *compare_deciding_column(const Comparison *whole, const char *column)
{
    g_autoptr(Profile) before = copy_with_column(whole->before, column);
    g_autoptr(Profile) after = copy_with_column(whole->after, column);
    profile_convert_unit(before, after);
    Comparison *own = compare_chosen(
        before, after, (CompareOptions){.threshold = whole->threshold, .lists_only = true}, NULL);
    if (!own)
        return NULL;
    if (!own->before_copy)
        own->before_copy = g_steal_pointer(&before);
    own->after_copy = g_steal_pointer(&after);
    for (SymbolId id = 0; id < own->after->symbols->count; id++)
        own->tests->rows[id].stands_out = false;
    for (guint i = 0; i < whole->causes->len; i++) {
        const Cause *cause = &g_array_index(whole->causes, Cause, i);
        own->tests->rows[cause->function].stands_out |= cause->metric.name == column;
    }
    return own;
}

Comparison *compare(const Profile *before, const Profile *after, CompareOptions options,
                    GError **error)
{
    Comparison *comparison = compare_chosen(before, after, options, error);
    const Cause *cause =
        comparison && verdict_has_moved(comparison->verdict) ? verdict_cause(comparison) : NULL;
    if (cause && !cause_is_of_chosen_metric(comparison, cause))
        comparison->deciding_column = compare_deciding_column(comparison, cause->metric.name);
    return comparison;
}

static void free_own_parts(Comparison *comparison)
{
    change_tests_free(comparison->tests);
    g_array_unref(comparison->causes);
    g_array_unref(comparison->gone);
    g_free(comparison->node_before);
    g_array_unref(comparison->moves);
    profile_free(comparison->before_copy);
    profile_free(comparison->after_copy);
    g_free(comparison);
}

void comparison_free(Comparison *comparison)
{
    if (comparison->deciding_column)
        free_own_parts(comparison->deciding_column);
    free_own_parts(comparison);
}
