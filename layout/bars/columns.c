#include "layout/bars/columns.h"

#include <math.h>

static void add(GArray *columns, ColumnKind kind, Need need, const char *head, size_t series)
{
    const Column column = {kind, need, head, .series = series};
    g_array_append_val(columns, column);
}

/* Such figures carry their unit with them. */
static bool is_scaled(const char *unit)
{
    return unit_seconds(unit) > 0 || g_str_equal(unit, UNIT_BYTES) ||
           g_str_equal(unit, UNIT_PERCENT);
}

static bool share_says_more(const Roster *roster)
{
    const Profile *first = roster->series[0];
    return roster->has_shares &&
           !(g_str_equal(first->unit, UNIT_PERCENT) && fabs(first->total - 100) < 1);
}

static void add_for_rows(GArray *columns, const Roster *roster)
{
    const Profile *profile = roster->series[0];
    const char *head = profile->metric && profile->table && !profile->table->ordered
                           ? profile->metric
                           : profile->unit;
    add(columns, COLUMN_VALUE, NEED_UTMOST, g_ascii_strcasecmp(head, "count") ? head : "count", 0);
    if (share_says_more(roster))
        add(columns, COLUMN_SHARE, NEED_STRONG, "share", 0);
}

static void add_for_functions(GArray *columns, const Roster *roster)
{
    const bool has_totals = roster->has_totals;
    const bool has_both = share_says_more(roster);
    const ColumnKind share = roster->has_shares ? COLUMN_SHARE : COLUMN_VALUE;
    if (has_both)
        add(columns, COLUMN_VALUE, has_totals ? NEED_FAIR : NEED_STRONG, "self", 0);
    add(columns, share, NEED_UTMOST, has_totals ? "self %" : "share", 0);
    if (has_totals && has_both)
        add(columns, COLUMN_TOTAL, NEED_FAIR, "total", 0);
    if (has_totals)
        add(columns, COLUMN_TOTAL_SHARE, NEED_STRONG, "total %", 0);
}

/* The figure that the bars show comes first, whichever of the three it is. */
static void add_for_waits(GArray *columns, const Roster *roster)
{
    const Profile *profile = roster->series[0];
    const bool by_longest = profile->table != NULL;
    const bool by_count = unit_seconds(profile->unit) == 0;
    if (by_longest)
        add(columns, COLUMN_VALUE, NEED_UTMOST, "longest", 0);
    else
        add(columns, COLUMN_VALUE, NEED_UTMOST, by_count ? "waits" : "total", 0);
    if (roster->has_shares)
        add(columns, COLUMN_SHARE, NEED_SLIGHT, "share", 0);
    if (by_longest || by_count)
        add(columns, COLUMN_WAIT_TOTAL, NEED_STRONG, "total", 0);
    if (!by_count)
        add(columns, COLUMN_WAIT_COUNT, NEED_STRONG, "waits", 0);
    add(columns, COLUMN_WAIT_MEAN, NEED_STRONG, "mean", 0);
    add(columns, COLUMN_RANGE, NEED_FAIR, "", 0);
    if (!by_longest)
        add(columns, COLUMN_WAIT_LONGEST, NEED_STRONG, "longest", 0);
}

static void add_for_series(GArray *columns, const Roster *roster)
{
    const bool leads_with_share = roster->is_normalized;
    for (size_t i = 0; i < roster->series_count; i++) {
        add(columns, leads_with_share ? COLUMN_SHARE : COLUMN_VALUE, NEED_STRONG,
            roster->series[i]->name, i);
        g_array_index(columns, Column, columns->len - 1).has_swatch = true;
        if (share_says_more(roster) && !leads_with_share)
            add(columns, COLUMN_SHARE, NEED_SLIGHT, "share", i);
    }
}

static void add_for_comparison(GArray *columns, const Roster *roster)
{
    const bool has_totals = roster->has_totals;
    const ColumnKind side = roster->is_normalized ? COLUMN_SHARE : COLUMN_VALUE;
    add(columns, COLUMN_NEW_OR_GONE, NEED_UTMOST, "", 0);
    add(columns, side, NEED_FAIR, has_totals ? "self before" : "before", BEFORE);
    add(columns, side, NEED_FAIR, has_totals ? "self after" : "after", AFTER);
    if (!roster->is_normalized && !has_totals)
        add(columns, COLUMN_DIFFERENCE, NEED_SLIGHT, "difference", AFTER);
    add(columns, COLUMN_CHANGE, NEED_UTMOST, has_totals ? "Δ self" : "change", 0);
    if (has_totals)
        add(columns, COLUMN_TOTAL_CHANGE, NEED_STRONG, "Δ total", 0);
}

GArray *columns_for(const Roster *roster)
{
    GArray *columns = g_array_new(false, false, sizeof(Column));
    if (!roster->has_own_units || roster->series_count > 1)
        add(columns, COLUMN_BARS, NEED_BARS, "", 0);
    if (roster->is_grouped)
        add(columns, COLUMN_MEMBERS, NEED_SLIGHT, roster_noun(roster, 2), 0);
    if (roster->comparison)
        add_for_comparison(columns, roster);
    else if (roster->series_count > 1)
        add_for_series(columns, roster);
    else if (roster->kind == LISTS_WAITS)
        add_for_waits(columns, roster);
    else if (roster->kind == LISTS_FUNCTIONS)
        add_for_functions(columns, roster);
    else
        add_for_rows(columns, roster);
    return columns;
}

static NumberText joined(const char *first, const char *second)
{
    NumberText text;
    g_snprintf(text.text, sizeof text.text, "%s%s", first, second);
    return text;
}

/* Sampled weights are estimates, of which ten digits would be a pretence. A counter is its own
 * unit, and only a unit that its name does not give is written. */
static NumberText weight_text(const Roster *roster, const Entry *entry, size_t series,
                              double weight)
{
    const char *unit = roster_unit(roster, entry, series);
    if (is_scaled(unit))
        return number_in_column(weight, unit);
    if (entry->unit && !strstr(roster_symbol(roster, entry)->name, unit))
        return number_with_unit(weight, unit);
    if (roster->kind != LISTS_FUNCTIONS || roster->series[series]->total < 1e8 || weight < 1e3)
        return number_grouped(weight);
    NumberText text = number_with_unit(weight, "");
    g_strchomp(text.text);
    return weight < 1e8 ? number_short(weight) : text;
}

static NumberText reading_text(const Column *column, const Roster *roster, const Entry *entry)
{
    const Reading reading = entry->readings[column->series];
    const bool is_total = column->kind == COLUMN_TOTAL || column->kind == COLUMN_TOTAL_SHARE;
    const double weight = is_total ? reading.total : reading.value;
    if (!reading.is_listed)
        return joined("–", "");
    if (isnan(weight))
        return joined(column->kind == COLUMN_VALUE ? "not counted" : "", "");
    if (column->kind == COLUMN_SHARE || column->kind == COLUMN_TOTAL_SHARE)
        return number_percent(profile_share(roster->series[column->series], weight));
    return weight_text(roster, entry, column->series, weight);
}

static NumberText difference_text(const Roster *roster, const Entry *entry)
{
    const Reading *sides = entry->readings;
    const double difference = sides[AFTER].value - sides[BEFORE].value;
    if (isnan(difference) || (entry->unit && !(sides[BEFORE].is_listed && sides[AFTER].is_listed)))
        return joined("", "");
    const char *sign = difference > 0 ? "+" : "−";
    return joined(difference == 0 ? "" : sign,
                  weight_text(roster, entry, AFTER, fabs(difference)).text);
}

static double change_in(const Column *column, const Roster *roster, const Entry *entry)
{
    if (column->kind != COLUMN_TOTAL_CHANGE)
        return roster_change(roster, entry);
    return entry->name == NO_SYMBOL ? (double)NAN : roster_total_change(roster, entry);
}

static NumberText change_text(const Column *column, const Roster *roster, const Entry *entry)
{
    const double change = change_in(column, roster, entry);
    if (!isfinite(change))
        return joined("", "");
    return joined(number_change(change).text, roster->is_normalized ? "" : "%");
}

static const char *new_or_gone(const Entry *entry)
{
    if (entry->name == NO_SYMBOL)
        return "";
    if (!entry->readings[BEFORE].is_listed)
        return "new";
    return entry->readings[AFTER].is_listed ? "" : "gone";
}

NumberText column_text(const Column *column, const Roster *roster, const Entry *entry)
{
    if (column_is_drawn(column) || (entry->name == NO_SYMBOL && !roster->can_be_summed))
        return joined("", "");
    switch (column->kind) {
    case COLUMN_MEMBERS:
        return entry->name == NO_SYMBOL ? joined("", "") : number_grouped(entry->members);
    case COLUMN_WAIT_TOTAL:
        return number_in_column(entry->waits.total, UNIT_MICROSECONDS);
    case COLUMN_WAIT_COUNT:
        return number_grouped(entry->waits.count);
    case COLUMN_WAIT_MEAN:
        return number_in_column(entry->waits.total / entry->waits.count, UNIT_MICROSECONDS);
    case COLUMN_WAIT_LONGEST:
        return number_in_column(entry->waits.longest, UNIT_MICROSECONDS);
    case COLUMN_NEW_OR_GONE:
        return joined(new_or_gone(entry), "");
    case COLUMN_DIFFERENCE:
        return difference_text(roster, entry);
    case COLUMN_CHANGE:
    case COLUMN_TOTAL_CHANGE:
        return change_text(column, roster, entry);
    default:
        return reading_text(column, roster, entry);
    }
}

Color column_ink(const Column *column, const Roster *roster, const Entry *entry, const Theme *theme)
{
    if (entry->name == NO_SYMBOL)
        return theme->muted;
    if (column->kind == COLUMN_NEW_OR_GONE)
        return entry->readings[AFTER].is_listed ? theme->grew_ink : theme->shrank_ink;
    if (column->kind == COLUMN_CHANGE || column->kind == COLUMN_TOTAL_CHANGE)
        return theme_change_ink(theme, change_in(column, roster, entry));
    const bool leads = column->need == NEED_UTMOST || column->has_swatch;
    return leads && !isnan(entry->readings[column->series].value) ? theme->ink : theme->muted;
}
