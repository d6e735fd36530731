#include "layout/bars/cells.h"

#include "layout/common/wording.h"

#include <math.h>

static NumberText joined(const char *first, const char *second)
{
    NumberText text;
    g_snprintf(text.text, sizeof text.text, "%s%s", first, second);
    return text;
}

/* A counter is its own unit, and only a unit that its name does not give is written. */
static NumberText weight_text(const Roster *roster, const Entry *entry, size_t series,
                              double weight)
{
    const char *unit = roster_unit(roster, entry, series);
    if (roster->kind == LISTS_FUNCTIONS)
        return wording_weight(roster->series[series], weight);
    if (wording_shows_unit(unit))
        return number_in_column(weight, unit);
    if (entry->unit && !strstr(roster_symbol(roster, entry)->name, unit))
        return number_with_unit(weight, unit);
    return number_grouped(weight);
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

NumberText cell_text(const Column *column, const Roster *roster, const Entry *entry)
{
    const bool is_of_waits =
        column->kind >= COLUMN_WAIT_TOTAL && column->kind <= COLUMN_WAIT_LONGEST;
    const bool has_no_sum = entry->name == NO_SYMBOL && !roster->can_be_summed && !is_of_waits;
    if (column_is_drawn(column) || has_no_sum)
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

Color cell_ink(const Column *column, const Roster *roster, const Entry *entry, const Theme *theme)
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
