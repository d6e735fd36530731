#include "layout/bars/roster.h"

#include "model/waits.h"

#include <math.h>

static RosterKind kind_of(const Roster *roster)
{
    bool all_wait = true;
    for (size_t i = 0; i < roster->series_count; i++)
        all_wait &= roster->series[i]->waits->len > 0 || waits_are_rows(roster->series[i]);
    if (all_wait)
        return LISTS_WAITS;
    return roster->series[0]->table ? LISTS_ROWS : LISTS_FUNCTIONS;
}

static void take_traits(Roster *roster, const Profile *profile)
{
    roster->has_shares &= profile->total > 0;
    if (!profile->table)
        return;
    roster->has_own_units |= table_has_mixed_units(profile->table);
    roster->can_be_summed &= !profile->table->overlapping && !roster->has_own_units;
    roster->keeps_order |=
        profile->table->ordered || (roster->has_own_units && !roster->comparison);
}

Roster *roster_new(const ChartInput *input, const ChartOptions *options)
{
    Roster *roster = g_new(Roster, 1);
    *roster = (Roster){.comparison = input->comparison,
                       .has_shares = true,
                       .can_be_summed = true,
                       .names = symbols_new(),
                       .entries = g_array_new(false, false, sizeof(Entry)),
                       .readings = g_array_new(false, true, sizeof(Reading))};
    if (input->comparison)
        roster->series[roster->series_count++] = input->comparison->before;
    for (size_t i = 0; i < input->count && roster->series_count < SERIES_COUNT; i++)
        roster->series[roster->series_count++] = input->profiles[i];
    for (size_t i = 0; i < roster->series_count; i++)
        take_traits(roster, roster->series[i]);
    roster->kind = kind_of(roster);
    roster->is_normalized =
        roster->has_shares && roster->series_count > 1 &&
        (input->comparison ? input->comparison->normalized : options->normalize);
    return roster;
}

void roster_free(Roster *roster)
{
    g_array_unref(roster->readings);
    g_array_unref(roster->entries);
    symbols_free(roster->names);
    g_free(roster);
}

Entry *roster_add(Roster *roster, Span name, Symbol like)
{
    const SymbolId id = symbols_intern_like(roster->names, name, like);
    if (id == roster->entries->len) {
        const Entry entry = {.name = id, .position = id};
        g_array_append_val(roster->entries, entry);
        g_array_set_size(roster->readings, roster->readings->len + (guint)roster->series_count);
    }
    return roster_entry(roster, id);
}

Reading *roster_readings(const Roster *roster, const Entry *entry)
{
    return &g_array_index(roster->readings, Reading, entry->name * roster->series_count);
}

void roster_sum(const Roster *roster, Entry *sum, Reading *sums, const Entry *entry,
                const Reading *readings)
{
    sum->members++;
    sum->waits.count += entry->waits.count;
    sum->waits.total += entry->waits.total;
    sum->waits.longest = fmax(sum->waits.longest, entry->waits.longest);
    for (size_t i = 0; i < roster->series_count; i++) {
        if (!readings[i].is_listed)
            continue;
        if (!sums[i].is_listed || isnan(sums[i].value))
            sums[i] = (Reading){readings[i].value, NAN, true};
        else if (!isnan(readings[i].value))
            sums[i].value += readings[i].value;
    }
}

const char *roster_noun(const Roster *roster, size_t count)
{
    static const char *const nouns[][2] = {[LISTS_ROWS] = {"row", "rows"},
                                           [LISTS_FUNCTIONS] = {"function", "functions"},
                                           [LISTS_WAITS] = {"wait site", "wait sites"}};
    return nouns[roster->kind][count != 1];
}

double roster_change(const Roster *roster, const Entry *entry)
{
    const Reading before = entry->readings[BEFORE];
    const Reading after = entry->readings[AFTER];
    if (roster->has_shares)
        return comparison_change(roster->comparison, before.value, after.value);
    const double change = before.value == after.value ? 0 : (after.value / before.value - 1) * 100;
    return before.is_listed && after.is_listed && isfinite(change) ? change : (double)NAN;
}

double roster_total_change(const Roster *roster, const Entry *entry)
{
    return comparison_change(roster->comparison, entry->readings[BEFORE].total,
                             entry->readings[AFTER].total);
}

/* A change that has no percentage, as from nothing to something, ranks as a doubling. A counter
 * that only one side has did not change: it was not asked for. */
static double size_of_change(const Roster *roster, const Entry *entry)
{
    const double change = roster_change(roster, entry);
    if (!isnan(change))
        return fabs(change);
    const Reading *sides = entry->readings;
    if (roster->has_own_units && !(sides[BEFORE].is_listed && sides[AFTER].is_listed))
        return -1;
    return sides[BEFORE].value + sides[AFTER].value > 0 ? 100 : -1;
}

/* What was not counted comes after what is zero. */
static double claim_of(const Roster *roster, const Entry *entry)
{
    if (roster->comparison)
        return size_of_change(roster, entry);
    double claim = -1;
    for (size_t i = 0; i < roster->series_count; i++) {
        const double value = entry->readings[i].value;
        claim =
            fmax(claim, roster->is_normalized ? profile_share(roster->series[i], value) : value);
    }
    return roster->has_own_units ? fmin(claim, 0) : claim;
}

static double second_claim(const Roster *roster, const Entry *entry)
{
    if (roster->comparison && roster->has_totals)
        return fmax(fabs(roster_total_change(roster, entry)), 0);
    return fmax(entry->readings[roster->series_count - 1].total, 0);
}

static int compare_entries(gconstpointer left, gconstpointer right, gpointer data)
{
    const Roster *roster = data;
    const Entry *a = left;
    const Entry *b = right;
    if (a->claim != b->claim)
        return a->claim > b->claim ? -1 : 1;
    if (roster->keeps_order)
        return (a->position > b->position) - (a->position < b->position);
    if (second_claim(roster, a) != second_claim(roster, b))
        return second_claim(roster, a) > second_claim(roster, b) ? -1 : 1;
    const int by_name = strcmp(roster_symbol(roster, a)->name, roster_symbol(roster, b)->name);
    return by_name ? by_name : (a->name > b->name) - (a->name < b->name);
}

void roster_rank(Roster *roster)
{
    for (guint i = 0; i < roster->entries->len; i++) {
        Entry *entry = roster_entry(roster, i);
        entry->readings = roster_readings(roster, entry);
        entry->claim = claim_of(roster, entry);
        roster->has_matches |= entry->is_match;
    }
    g_array_sort_with_data(roster->entries, compare_entries, roster);
    for (guint i = 0; i < roster->entries->len && !roster->keeps_order; i++)
        roster_entry(roster, i)->position = i;
}
