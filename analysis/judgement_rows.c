#include "analysis/judgement.h"

#include <math.h>

static bool counts_events(const Profile *profile, size_t row)
{
    const char *unit = profile_row_unit(profile, row);
    const double value =
        row != NO_ROW ? table_value(profile->table, row, profile->table->chosen) : 0;
    return !number_shows_unit(unit) && value == trunc(value);
}

/* Two timings of one command each are held against each other, whatever they are called. */
static size_t row_on_side(const Comparison *comparison, Side side, SymbolId name)
{
    const Table *before = comparison->before->table;
    const Table *after = comparison->after->table;
    const size_t row = table_find_row(after, name);
    const bool is_only_pair = row != NO_ROW && before->rows->len == 1 && after->rows->len == 1 &&
                              isnan(comparison->after->total);
    return side == AFTER ? row : is_only_pair ? 0 : table_find_row(before, name);
}

Change judge_row(const Comparison *comparison, SymbolId name)
{
    const Profile *const sides[SIDE_COUNT] = {comparison->before, comparison->after};
    double means[SIDE_COUNT];
    Spread spreads[SIDE_COUNT];
    const char *units[SIDE_COUNT];
    bool is_count = true;
    for (Side side = BEFORE; side < SIDE_COUNT; side++) {
        const Table *table = sides[side]->table;
        const size_t row = row_on_side(comparison, side, name);
        const double scale = side == BEFORE ? baseline_scale(comparison) : 1;
        /* With no total the rows are separate measurements, and a missing one is not nothing. */
        means[side] =
            row != NO_ROW ? table_value(table, row, table->chosen) * scale : sides[side]->total * 0;
        spreads[side] = row != NO_ROW ? table_spread(table, row, table->chosen) : (Spread){NAN, 0};
        spreads[side].deviation *= scale;
        units[side] = row != NO_ROW ? table_row_at(table, row)->unit : NULL;
        is_count &= counts_events(sides[side], row);
    }
    const double level = NOISE_LEVEL / MAX(comparison->after->table->rows->len, 1);
    Change change =
        change_of_evidence(comparison, noise_judge_row(means, spreads, is_count, level));
    const bool units_differ = units[BEFORE] && units[AFTER] && units[BEFORE] != units[AFTER];
    if (units_differ || (isnan(spreads[BEFORE].deviation) && isnan(spreads[AFTER].deviation)))
        change.low = change.high = NAN;
    if (units_differ || isnan(change.percent))
        change = (Change){change.before, change.after, NAN, NAN, NAN, NAN, false};
    return change;
}

static Spread spread_of_total(const Profile *profile, double scale)
{
    g_autofree double *totals = g_new(double, profile->runs->len + 1);
    for (guint i = 0; i < profile->runs->len; i++)
        totals[i] = g_array_index(profile->runs, RunWeights, i).total * scale;
    return (Spread){sqrt(estimate_mean(totals, profile->runs->len).variance * profile->runs->len),
                    profile->runs->len};
}

void judge_rows(Comparison *comparison)
{
    const Profile *before = comparison->before;
    const Profile *after = comparison->after;
    const double means[SIDE_COUNT] = {before->total * baseline_scale(comparison), after->total};
    const Spread spreads[SIDE_COUNT] = {spread_of_total(before, baseline_scale(comparison)),
                                        spread_of_total(after, 1)};
    comparison->total =
        change_of_evidence(comparison, noise_judge_row(means, spreads, false, NOISE_LEVEL));
    for (SymbolId name = 0; name < after->symbols->count; name++) {
        const size_t row = table_find_row(after->table, name);
        if (row == NO_ROW && table_find_row(before->table, name) == NO_ROW)
            continue;
        const Change change = judge_row(comparison, name);
        const Cause cause = {name,
                             NO_SYMBOL,
                             change,
                             tree_find_child((change.after > 0 ? after : before)->tree, ROOT, name),
                             .is_new = change.before == 0,
                             .is_gone = change.after == 0};
        if (change.stands_out)
            g_array_append_val(comparison->causes, cause);
    }
}
