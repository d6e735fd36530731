#include "analysis/ranking.h"

#include "analysis/comparison/compare.h"
#include "analysis/groups/regroup.h"
#include "analysis/names/plumbing.h"
#include "analysis/ranking_rows.h"
#include "model/compare.h"

#include <math.h>

static void describe_series(Ranking *ranking, const Profile *profile)
{
    ranking->has_shares &= profile->total > 0;
    ranking->can_be_summed &= !profile_why_no_sum(profile);
    /* A chart shows wait sites, unless the scheduler's stacks give a comparison causes to show. A
     * list needs them only for the longest waits, which do not add up by function. */
    const bool has_causes = ranking->comparison && ranking->has_waits;

    const bool has_sites = ranking->options.is_for_chart && !has_causes
                               ? profile_has_waits(profile)
                               : profile_has_longest_waits(profile);
    if (!has_sites)
        ranking->kind = profile_has_rows(profile) ? RANKS_TABLE_ROWS : RANKS_FUNCTIONS;
    if (!profile_has_rows(profile))
        return;
    ranking->has_mixed_units |= table_has_mixed_units(profile->table);
    ranking->keeps_order |=
        profile->table->ordered ||
        (ranking->has_mixed_units && !ranking->comparison && ranking->options.is_for_chart);
}

/* Of the baseline's total, or where there is none of the row's own value. */
static double percent_of_change(const Ranking *ranking, const RankedRow *row, RankBy by)
{
    const SeriesValue before = row->values[BEFORE];
    const SeriesValue after = row->values[AFTER];
    if (ranking->has_shares)
        return comparison_change(ranking->comparison, series_weight(before, by),
                                 series_weight(after, by));
    if (!before.is_listed || !after.is_listed || before.unit != after.unit)
        return NAN;
    if (before.value == 0 && after.value != 0)
        return INFINITY;
    return before.value == after.value ? 0 : (after.value / before.value - 1) * 100;
}

Change ranking_change(const Ranking *ranking, const RankedRow *row)
{
    if (row->cause)
        return row->cause->change;
    Change change = {row->values[BEFORE].value, row->values[AFTER].value,
                     percent_of_change(ranking, row, RANK_BY_SELF), .low = NAN, .high = NAN};
    if (row->is_sum || (row->wait_kind != KIND_UNSTATED && !ranking->groups) ||
        (isnan(change.percent) && !ranking->comparison->suite))
        return change;
    if (row->symbol != NO_SYMBOL)
        return comparison_of_function(ranking->comparison, row->symbol, RANK_BY_SELF);
    change.stands_out = (row->values[AFTER].is_listed ? comparison_of_node : comparison_of_gone)(
                            ranking->comparison, row->waits.node)
                            .stands_out;
    return change;
}

/* -1 puts a row after those that are zero: one that was not counted, "other", and a counter that
 * only one side has. A change with no percentage, as from nothing to something, ranks as +100%. */
static double sort_key(const Ranking *ranking, const RankedRow *row)
{
    if (ranking->comparison) {
        const double percent = percent_of_change(ranking, row, ranking->options.by);
        const bool is_something = row->values[BEFORE].value + row->values[AFTER].value > 0;
        if (isnan(percent))
            return is_something && !ranking->has_mixed_units ? 100 : -1;
        return isinf(percent) ? 100 : fabs(percent);
    }
    if (ranking->options.is_for_chart && ranking->groups && !ranking->groups->follows_leaf &&
        row->symbol == ranking->groups->rest)
        return -1;
    double key = -1;
    for (size_t i = 0; i < ranking->series_count; i++) {
        const double value = series_weight(row->values[i], ranking->options.by);
        key = fmax(key, ranking->is_normalized ? profile_share(ranking->series[i], value) : value);
    }
    return ranking->has_mixed_units && ranking->options.is_for_chart ? fmin(key, 0) : key;
}

int ranked_row_compare_names(const RankedRow *a, const RankedRow *b)
{
    const int by_name = strcmp(a->name, b->name);
    return by_name ? by_name : COMPARE(a->position, b->position);
}

static int compare_keys(const void *left, const void *right)
{
    const RankedRow *a = left;
    const RankedRow *b = right;
    if (a->cause != b->cause)
        return !b->cause || (a->cause && a->cause < b->cause) ? -1 : 1;
    if (a->decides != b->decides)
        return a->decides ? -1 : 1;
    if (a->stands_out != b->stands_out)
        return a->stands_out ? -1 : 1;
    const size_t key = a->sort_keys[0] == b->sort_keys[0];
    return COMPARE(b->sort_keys[key], a->sort_keys[key]);
}

static int compare_names(const void *left, const void *right)
{
    return ranked_row_compare_names(left, right);
}

/* By the keys first, and then each run of ties by name. In one sort, every tie among a million
 * rows would fetch two names from far apart in memory. */
static void sort_rows(Ranking *ranking)
{
    RankedRow *rows = ranking->rows;
    qsort(rows, ranking->count, sizeof *rows, compare_keys);
    for (size_t start = 0, end = 1; end <= ranking->count; end++) {
        if (end < ranking->count && compare_keys(&rows[start], &rows[end]) == 0)
            continue;
        qsort(rows + start, end - start, sizeof *rows, compare_names);
        start = end;
    }
    for (uint32_t i = 0; i < ranking->count && !ranking->keeps_order; i++)
        rows[i].position = i;
}

/* A chart shows the most important of rows that keep their order, and sets them by `position`. */
static void rank_rows(Ranking *ranking)
{
    const RankBy other = ranking->options.by == RANK_BY_SELF ? RANK_BY_TOTAL : RANK_BY_SELF;
    for (RankedRow *row = ranking->rows; row < ranking->rows + ranking->count; row++) {
        const SeriesValue last = row->values[ranking->series_count - 1];
        row->sort_keys[0] = sort_key(ranking, row);
        row->sort_keys[1] =
            ranking->keeps_order ? -(double)row->position : fmax(series_weight(last, other), 0);
        ranking->has_matches |= row->is_match;
    }
    if (ranking->options.is_for_chart || !ranking->keeps_order)
        sort_rows(ranking);
}

void ranking_sort_by_series(Ranking *ranking, size_t series)
{
    if (ranking->keeps_order || ranking->series_count == 1)
        return;
    for (RankedRow *row = ranking->rows; row < ranking->rows + ranking->count; row++) {
        row->stands_out = row->decides = false;
        row->sort_keys[0] = fmax(row->values[series].value, 0);
        row->sort_keys[1] = fmax(row->values[series].total, 0);
    }
    sort_rows(ranking);
}

/* Replaces the series, and the comparison, by those of their groups. */
static void regroup_series(Ranking *ranking)
{
    const Comparison *comparison = ranking->comparison;
    const Profile **series = ranking->series;
    const Profile *later_first[] = {series[ranking->series_count - 1], series[0]};
    ranking->groups = groups_new(comparison ? later_first : series, ranking->series_count,
                                 ranking->options.grouping);
    if (ranking->groups->follows_leaf)
        ranking->members = groups_members(ranking->groups, series[0]->symbols);
    for (size_t i = 0; i < ranking->series_count; i++) {
        g_ptr_array_add(ranking->regrouped, profile_regroup(ranking->groups, series[i]));
        series[i] = ranking->regrouped->pdata[i];
    }
    if (comparison) {
        ranking->comparison = ranking->own_comparison = compare(
            series[BEFORE], series[AFTER],
            (CompareOptions){comparison->normalized, comparison->threshold, .lists_only = true},
            NULL);
    }
}

Ranking *ranking_new(const Profile *const *profiles, size_t count, const Comparison *comparison,
                     RankOptions options)
{
    Ranking *ranking = g_new(Ranking, 1);
    *ranking = (Ranking){
        RANKS_WAIT_SITES,
        options,
        .series = g_new(const Profile *, count + 1),
        .comparison = comparison,
        .has_shares = true,
        .can_be_summed = true,
        .keeps_order = options.keeps_order,
        .strings = g_string_chunk_new(4096),
        .regrouped = g_ptr_array_new_with_free_func((GDestroyNotify)profile_free),
    };
    if (comparison)
        ranking->series[ranking->series_count++] = comparison->before;
    for (size_t i = 0; i < count; i++)
        ranking->series[ranking->series_count++] = profiles[i];
    g_assert(count > 0);
    if (grouping_sums(options.grouping))
        regroup_series(ranking);
    for (size_t i = 0; i < ranking->series_count; i++)
        ranking->has_waits |= stacks_end_in_waits(ranking->series[i]);
    for (size_t i = 0; i < ranking->series_count; i++)
        describe_series(ranking, ranking->series[i]);
    ranking->is_normalized = ranking->has_shares && ranking->series_count > 1 &&
                             (comparison ? comparison->normalized : options.normalize);

    ranking_gather_rows(ranking, profiles[0]->symbols);
    rank_rows(ranking);
    return ranking;
}

void ranking_free(Ranking *ranking)
{
    g_string_chunk_free(ranking->strings);
    g_free(ranking->values);
    g_free(ranking->rows);
    g_clear_pointer(&ranking->own_comparison, comparison_free);
    g_ptr_array_unref(ranking->regrouped);
    g_clear_pointer(&ranking->groups, groups_free);
    g_free(ranking->members);
    g_free(ranking->series);
    g_free(ranking);
}

const char *ranking_noun(const Ranking *ranking, size_t count)
{
    static const char *const nouns[][2] = {[RANKS_TABLE_ROWS] = {"row", "rows"},
                                           [RANKS_FUNCTIONS] = {"function", "functions"},
                                           [RANKS_WAIT_SITES] = {"wait site", "wait sites"}};
    return nouns[ranking->kind][count != 1];
}

void series_value_add(SeriesValue *sum, double value)
{
    if (!sum->is_listed || isnan(sum->value))
        *sum = (SeriesValue){value, NAN, .is_listed = true};
    else if (!isnan(value))
        sum->value += value;
}

NumberText ranking_weight_text(const Ranking *ranking, const RankedRow *row, size_t series,
                               double weight, double margin)
{
    const char *unit = ranking_unit(ranking, row, series);
    const NumberText number = ranking->kind == RANKS_FUNCTIONS && !(margin > 0)
                                  ? number_weight(weight, unit, ranking->series[series]->total)
                                  : number_with_margin(weight, margin, unit);
    const bool needs_unit =
        row->values[series].unit && !number_shows_unit(unit) && !strstr(row->name, unit);
    return needs_unit ? number_printf("%s %s", number.text, unit) : number;
}
