#include "layout/bars/columns.h"

#include <math.h>

static void add(GArray *columns, ColumnKind kind, Need need, const char *head, size_t series)
{
    const Column column = {kind, need, head, .series = series};
    g_array_append_val(columns, column);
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
