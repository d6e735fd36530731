#include "analysis/runs/runs.h"

#include "analysis/runs/description.h"
#include "analysis/runs/merge.h"
#include "analysis/runs/statistics.h"
#include "model/error.h"

#include <math.h>

double profile_sample_count(const Profile *profile)
{
    const bool counts_samples = g_str_equal(profile->metric.unit, UNIT_SAMPLES) &&
                                !profile_has_rows(profile) && profile->total > 0;
    return profile->samples > 0 || !counts_samples ? profile->samples : profile->total;
}

double profile_samples_of_all_runs(const Profile *profile)
{
    double samples = 0;
    for (guint i = 0; i < profile->runs->len; i++)
        samples += g_array_index(profile->runs, RunWeights, i).samples;
    return samples > 0 ? samples : profile_sample_count(profile);
}

size_t profile_runs_behind(const Profile *profile)
{
    double runs = (double)profile_run_count(profile);
    for (guint row = 0; profile_has_rows(profile) && row < profile->table->rows->len; row++)
        runs = fmax(runs, table_spread(profile->table, row, profile->table->chosen).runs);
    return (size_t)runs;
}

static void divide_other_amounts(Table *table, double divisor)
{
    for (size_t column = 0; column < table->columns->len; column++) {
        if (column == table->chosen || table_metric(table, column)->kind != METRIC_AMOUNT)
            continue;
        for (size_t row = 0; row < table->rows->len; row++)
            table_scale(table, row, column, 1 / divisor);
    }
}

void profile_divide(Profile *profile, double divisor)
{
    if (profile_has_rows(profile))
        divide_other_amounts(profile->table, divisor);
    profile_scale(profile, 1 / divisor);
    for (guint i = 0; i < profile->stated->len; i++)
        g_array_index(profile->stated, FunctionWeight, i).calls /= divisor;
    for (guint i = 0; i < profile->calls->len; i++)
        g_array_index(profile->calls, CallWeight, i).count /= divisor;
    for (guint i = 0; i < profile->waits->len; i++) {
        g_array_index(profile->waits, WaitSite, i).count /= divisor;
        g_array_index(profile->waits, WaitSite, i).total /= divisor;
    }
}

static void add_run(Profile *profile)
{
    const RunWeights run = {g_array_new(false, false, sizeof(StackWeight)), profile->total,
                            profile_sample_count(profile), profile->input->elapsed};
    for (NodeId node = 1; node < profile->tree->count; node++) {
        const StackWeight stack = {node, profile_node(profile, node)->self};
        if (stack.self > 0)
            g_array_append_val(run.stacks, stack);
    }
    g_array_append_val(profile->runs, run);
}

static bool average_stacks(Profile *mean, Profile *const *runs, size_t count, GError **error)
{
    g_autoptr(GArray) weights = g_array_new(false, false, sizeof(RunWeights));
    add_run(mean);
    for (size_t i = 1; i < count; i++) {
        if (!profile_make_addable(mean, runs[i], error))
            return false;
        add_run(runs[i]);
        profile_add_stacks(mean, runs[i]);
        g_array_append_vals(mean->runs, runs[i]->runs->data, 1);
        g_array_ref(g_array_index(runs[i]->runs, RunWeights, 0).stacks);
        profile_add_totals(mean, runs[i]);
    }
    /* The runs keep their own weights. */
    GArray *kept = g_steal_pointer(&mean->runs);
    mean->runs = weights;
    profile_divide(mean, (double)count);
    mean->lump *= (double)count; /* A sample weighs no less for there being more runs. */
    mean->runs = kept;
    return true;
}

/* Where rows add up to a total they are counts, and one that a run lacks did not occur in it. */
static void add_rows_as_run(Table *mean, const Profile *run)
{
    const Table *table = run->table;
    for (guint column = 0; column < table->columns->len; column++) {
        const size_t mean_column = table_column_like(mean, *table_metric(table, column));
        for (guint row = 0; row < mean->rows->len; row++) {
            const size_t own = table_find_row(table, table_row_at(mean, row)->name);
            if (own != NO_ROW || run->total > 0)
                table_add_run(mean, row, mean_column,
                              own == NO_ROW ? 0 : table_value(table, own, column));
        }
    }
}

static bool list_rows(Table *all, const Profile *run, GError **error)
{
    for (guint row = 0; row < run->table->rows->len; row++) {
        const TableRow *named = table_row_at(run->table, row);
        const guint known = all->rows->len;
        const size_t place = table_row(all, named->name);
        if (place < known && table_row_at(all, place)->unit != named->unit) {
            return fail(error, ERROR_INPUT,
                        "%s gives “%s” in another unit than the other runs; draw it apart",
                        run->input->name, profile_symbol(run, named->name)->name);
        }
        *table_row_at(all, place) = *named;
    }
    return true;
}

static bool average_rows(Profile *mean, Profile *const *runs, size_t count, GError **error)
{
    g_autoptr(Table) table = table_new_like(mean->table);
    for (size_t i = 0; i < count; i++) {
        if ((i > 0 && !profile_make_addable(mean, runs[i], error)) ||
            !list_rows(table, runs[i], error))
            return false;
    }
    for (size_t i = 0; i < count; i++) {
        add_rows_as_run(table, runs[i]);
        const RunWeights run = {g_array_new(false, false, sizeof(StackWeight)), runs[i]->total,
                                runs[i]->samples, runs[i]->input->elapsed};
        g_array_append_val(mean->runs, run);
        if (i > 0)
            profile_add_totals(mean, runs[i]);
    }
    mean->total /= (double)count;
    table_free(mean->table);
    mean->table = g_steal_pointer(&table);
    profile_sum(mean);
    return true;
}

static bool average(Profile *const *runs, size_t count, GError **error)
{
    Profile *mean = runs[0];
    if (!(profile_has_rows(mean) ? average_rows : average_stacks)(mean, runs, count, error))
        return false;
    g_autoptr(Distributions) first = g_steal_pointer(&mean->distributions);
    if (first) {
        mean->distributions =
            distributions_new(first->unit_is_stated ? first->unit : NULL, first->are_primary);
        distributions_add(mean->distributions, first, true);
    }
    for (size_t i = 1; i < count; i++)
        profile_add_distributions(mean, runs[i], true);
    mean->samples = round(mean->samples / (double)count);
    /* The runs did not happen on one clock. */
    g_clear_pointer(&mean->times, times_free);
    const char *limit = profile_exceeded(mean);
    return !limit || fail(error, ERROR_INPUT, "%s; give fewer runs", limit);
}

Input *runs_mean(GPtrArray *runs, GError **error)
{
    Input *mean = runs->pdata[0];
    g_autofree Profile **partners = g_new(Profile *, runs->len);
    for (guint metric = mean->profiles->len; runs->len > 1 && metric-- > 0;) {
        guint count = 0;
        while (count < runs->len &&
               (partners[count] = input_partner(runs->pdata[count], mean->profiles->pdata[metric])))
            count++;
        if (count < runs->len)
            g_ptr_array_remove_index(mean->profiles, metric);
        else if (!average(partners, count, error))
            return NULL;
    }
    for (guint i = 1; i < runs->len; i++)
        description_add(mean, runs->pdata[i]);
    description_finish(mean);
    mean->elapsed /= runs->len;
    mean->summed_count = 0;
    return g_ptr_array_steal_index(runs, 0);
}

double margin_of_spread(Spread spread)
{
    if (spread.runs < 2)
        return spread.deviation;
    return estimate_margin(
        (Estimate){0, spread.deviation * spread.deviation / spread.runs, spread.runs - 1});
}

Spread spread_of_total(const Profile *profile)
{
    g_autofree double *totals = g_new0(double, profile->runs->len + 1);
    /* After a selection it is the kept part that is drawn. */
    const bool has_rows = profile_has_rows(profile);
    for (guint i = 0; i < profile->runs->len; i++) {
        const RunWeights *run = &g_array_index(profile->runs, RunWeights, i);
        totals[i] = has_rows ? run->total : 0;
        for (guint stack = 0; stack < run->stacks->len; stack++)
            totals[i] += g_array_index(run->stacks, StackWeight, stack).self;
    }
    return (Spread){sqrt(estimate_mean(totals, profile->runs->len).variance * profile->runs->len),
                    profile->runs->len};
}

/* The weight of each symbol in each run, at [symbol * runs + run]. */
static double *weigh_runs(const Profile *profile, RankBy by)
{
    const size_t runs = profile->runs->len;
    double *weights = g_new(double, profile->symbols->count *runs + 1);
    g_autoptr(Profile) single = profile_copy(profile);
    g_array_set_size(single->stated, 0);
    for (size_t run = 0; run < runs; run++) {
        const GArray *stacks = g_array_index(profile->runs, RunWeights, run).stacks;
        for (NodeId node = ROOT; node < single->tree->count; node++)
            single->tree->nodes[node].self = 0;
        for (guint i = 0; i < stacks->len; i++)
            tree_add(single->tree, g_array_index(stacks, StackWeight, i).node,
                     g_array_index(stacks, StackWeight, i).self);
        tree_sum(single->tree);
        g_autofree FunctionWeight *functions = functions_by_symbol(single);
        for (SymbolId id = 0; id < profile->symbols->count; id++)
            weights[id * runs + run] =
                by == RANK_BY_SELF ? functions[id].self : functions[id].total;
    }
    return weights;
}

double *margins_by_symbol(const Profile *profile, RankBy by)
{
    const size_t runs = profile->runs->len;
    double *margins = g_new(double, profile->symbols->count + 1);
    g_autofree double *weights =
        runs > 1 && !profile_has_rows(profile) ? weigh_runs(profile, by) : NULL;
    const double quantile = estimate_margin((Estimate){0, 1, (double)runs - 1});
    for (SymbolId id = 0; id < profile->symbols->count; id++)
        margins[id] = weights ? quantile * sqrt(estimate_mean(weights + id * runs, runs).variance)
                              : (double)NAN;
    const Table *table = profile->table;
    for (guint row = 0; profile_has_rows(profile) && row < table->rows->len; row++)
        margins[table_row_at(table, row)->name] =
            margin_of_spread(table_spread(table, row, table->chosen));
    return margins;
}
