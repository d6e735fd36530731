#include "layout/bars/scales.h"

#include <math.h>

double scales_dot_radius(const Style *style)
{
    return 0.3 * style->font_size;
}

double scales_measure(const Board *board, size_t series, double weight)
{
    return board->marks_shares ? profile_share(board->roster->series[series], weight) : weight;
}

static void extend(Extent *extent, double value)
{
    if (!isfinite(value))
        return;
    extent->least = fmin(extent->least, value);
    extent->least_positive = fmin(extent->least_positive, value > 0 ? value : (double)INFINITY);
    extent->most = fmax(extent->most, value);
    extent->has_fractions |= value != trunc(value);
}

static const Extent NO_EXTENT = {.least = INFINITY, .least_positive = INFINITY};

Extent scales_extent(const Board *board)
{
    const Roster *roster = board->roster;
    Extent extent = NO_EXTENT;
    for (guint i = 0; i < board->picks->shown->len; i++) {
        const Entry *entry = picks_entry(board->picks, i);
        if (board->marks == MARKS_CHANGES) {
            extend(&extent, roster_change(roster, entry));
            extend(&extent, roster->has_totals ? roster_total_change(roster, entry) : 0);
            continue;
        }
        for (size_t series = 0; series < roster->series_count; series++)
            extend(&extent, scales_measure(board, series, entry->readings[series].value));
        if (roster->has_totals && !roster->comparison)
            extend(&extent, scales_measure(board, 0, entry->readings[0].total));
    }
    return extent;
}

static Ruler log_ruler(Extent extent, const char *unit)
{
    const double least = fmin(extent.least_positive, extent.most);
    return ruler_logarithmic(least > 0 ? least : 1, extent.most, unit);
}

static Ruler change_ruler(const Board *board, Extent extent)
{
    const double fixed =
        profile_share(board->roster->series[BEFORE], board->request->options.axis_max);
    Ruler ruler = {fmin(extent.least, 0), extent.most,
                   board->roster->is_normalized ? "points" : UNIT_PERCENT, .is_signed = true};
    if (fixed > 0 || ruler.high - ruler.low < 1e-6) {
        ruler.high = fixed > 0 ? fixed : 1;
        ruler.low = -ruler.high;
    }
    return ruler;
}

static Ruler value_ruler(const Board *board, Extent extent)
{
    const char *unit = board->marks_shares ? UNIT_PERCENT : board->roster->series[0]->unit;
    const double fixed = scales_measure(board, 0, board->request->options.axis_max);
    extent.most = fixed > 0 ? fixed : extent.most;
    if (board->marks == MARKS_DOTS)
        return log_ruler(extent, unit);
    return (Ruler){0, extent.most > 0 ? extent.most : 1, unit, .is_whole = !extent.has_fractions};
}

static Ruler wait_ruler(const Board *board)
{
    Extent extent = NO_EXTENT;
    for (guint i = 0; i < board->picks->shown->len; i++) {
        const WaitSite *waits = &picks_entry(board->picks, i)->waits;
        extend(&extent, waits->total / waits->count);
        extend(&extent, waits->longest);
    }
    return log_ruler(extent, UNIT_MICROSECONDS);
}

/* A dot at either end stays within the column. */
static Ruler laid_in(Ruler ruler, const Column *column, const Style *style)
{
    const double inset = ruler.is_log ? scales_dot_radius(style) + style->hairline : 0;
    ruler.left = column ? column->left + inset : 0;
    ruler.width = column ? column->width - 2 * inset : 0;
    return ruler;
}

static Marks marks_for(const Roster *roster, const ChartOptions *options)
{
    if (options->log && !roster->has_own_units)
        return MARKS_DOTS;
    if (roster->comparison)
        return MARKS_CHANGES;
    return roster->has_own_units ? MARKS_ROW_BARS : MARKS_BARS;
}

void scales_choose(Board *board)
{
    const Roster *roster = board->roster;
    const ChartRequest *request = board->request;
    board->marks = marks_for(roster, &request->options);
    board->marks_shares =
        roster->is_normalized || (roster->kind == LISTS_FUNCTIONS && roster->series_count == 1 &&
                                  roster->has_shares && request->options.axis_max == 0);
    const Extent extent = scales_extent(board);
    const Ruler ruler =
        board->marks == MARKS_CHANGES ? change_ruler(board, extent) : value_ruler(board, extent);
    board->ruler = laid_in(ruler, board_column(board, COLUMN_BARS), request->style);
    if (!ruler.is_log && request->options.axis_max == 0)
        ruler_round_ends(&board->ruler, request->style);
    board->wait_ruler =
        laid_in(wait_ruler(board), board_column(board, COLUMN_RANGE), request->style);
}
