#include "layout/bars/remarks.h"

#include "layout/bars/scales.h"
#include "layout/common/wording.h"

#include <math.h>

static Entry sum_of_all(const Roster *roster, Reading *sums)
{
    Entry all = {0};
    for (guint i = 0; i < roster->entries->len; i++) {
        const Entry *entry = roster_entry(roster, i);
        roster_sum(roster, &all, sums, entry, entry->readings);
    }
    return all;
}

static char *count_of_entries(const Board *board)
{
    const Roster *roster = board->roster;
    const guint count = roster->entries->len;
    const bool by_module = board->request->options.group_by == GROUP_BY_MODULE;
    const bool counts_events =
        g_str_equal(roster->series[0]->unit, "events") && !roster->keeps_order;
    const char *noun = counts_events && roster->kind == LISTS_ROWS && count != 1
                           ? "kinds of event"
                           : roster_noun(roster, count);
    if (roster->is_grouped)
        return g_strdup_printf("%s summed by %s", roster_noun(roster, 2),
                               by_module ? "module" : "prefix");
    return g_strdup_printf("%s %s", number_grouped(count).text, noun);
}

static char *detail_of(const Board *board, const Entry *all)
{
    const Roster *roster = board->roster;
    const Profile *first = roster->series[0];
    GString *detail = g_string_new(NULL);
    if (roster->comparison) {
        wording_append(detail, roster->has_shares ? NULL : "change in % of each row before");
        wording_append(detail, roster->has_totals ? "ranked by self" : NULL);
        return g_string_free(detail, false);
    }
    if (roster->series_count > 1) {
        const bool is_count = first->metric && g_ascii_strcasecmp(first->metric, "count") == 0;
        wording_append(detail, is_count ? NULL : first->metric);
        wording_append(detail, roster->kind == LISTS_FUNCTIONS ? "self weight" : NULL);
        wording_append(detail, roster->is_normalized ? "share of each input" : NULL);
    } else if (roster->kind == LISTS_WAITS && unit_seconds(first->unit) > 0) {
        wording_append(detail, number_with_unit(all->waits.count, "waits").text);
    }
    g_autofree char *count = count_of_entries(board);
    wording_append(detail, count);
    return g_string_free(detail, false);
}

static double weight_with_no_symbol(const Profile *profile)
{
    g_autofree FunctionWeight *weights = functions_by_symbol(profile);
    double weight = 0;
    for (SymbolId id = 0; id < profile->symbols->count; id++)
        weight += profile_symbol(profile, id)->kind == KIND_NO_SYMBOL ? weights[id].self : 0;
    return weight;
}

/* Says why the shares of a series do not add up to the whole. */
static void note_missing_weight(const Board *board, size_t series, double listed, Plot *plot)
{
    const Roster *roster = board->roster;
    const Profile *profile = roster->series[series];
    const bool omits_unnamed =
        roster->kind == LISTS_FUNCTIONS && board->request->options.group_by != GROUP_BY_MODULE;
    const double unnamed =
        omits_unnamed ? profile_share(profile, weight_with_no_symbol(profile)) : 0;
    const double missing = 100 - profile_share(profile, listed) - unnamed;
    g_autoptr(GString) parts = g_string_new(NULL);
    if (unnamed >= 0.5)
        g_string_printf(parts, "%s with no symbol", number_percent(unnamed).text);
    if (missing >= 1 && !wording_has_selection(profile)) {
        g_string_append_printf(parts, "%s%s that the input does not list",
                               parts->len > 0 ? " and " : "", number_percent(missing).text);
    }
    if (parts->len > 0 && roster->series_count > 1)
        plot_note(plot, "Not in the rows of %s: %s.", profile->name, parts->str);
    else if (parts->len > 0)
        plot_note(plot, "Not in these rows: %s.", parts->str);
}

static void note_left_out(const Board *board, Plot *plot)
{
    const Picks *picks = board->picks;
    const ChartOptions *options = &board->request->options;
    if (picks->lost_matches > 0)
        plot_note(plot, "No room for %s more highlighted.",
                  number_grouped((double)picks->lost_matches).text);
    else if (picks->is_cut_short && !board->request->fills)
        plot_note(plot, "Only %s of the top %s fit.", number_grouped(picks->shown->len).text,
                  number_grouped(fmin((double)options->top, board->roster->entries->len)).text);
    if (board->columns->len == 1 && board_column(board, COLUMN_BARS))
        plot_note(plot, "The figures need a wider size.");
    if (options->min_share > 0 && board->roster->has_shares && picks->rest.members > 0)
        plot_note(plot, "Rows under %s%% are among the others.",
                  number_grouped(options->min_share).text);
    for (guint i = 0; i < picks->shown->len; i++) {
        if (picks_skip_before(picks, i)) {
            plot_note(plot, "A dotted line stands for rows left out.");
            break;
        }
    }
}

/* Of the entries that are not shown, how many one side of a comparison lacks. */
static guint count_unseen_lacking(const Board *board, size_t side)
{
    guint count = 0;
    for (guint i = 0; i < board->roster->entries->len; i++)
        count += !roster_entry(board->roster, i)->readings[side].is_listed;
    for (guint i = 0; i < board->picks->shown->len; i++)
        count -= !picks_entry(board->picks, i)->readings[side].is_listed;
    return count;
}

static void note_new_and_gone(const Board *board, Plot *plot)
{
    const guint new_count = count_unseen_lacking(board, BEFORE);
    const guint gone_count = count_unseen_lacking(board, AFTER);
    if (new_count > 0 && gone_count > 0)
        plot_note(plot, "Among the others: %s new, %s gone.", number_grouped(new_count).text,
                  number_grouped(gone_count).text);
    else if (new_count + gone_count > 0)
        plot_note(plot, "Among the others: %s %s.", number_grouped(new_count + gone_count).text,
                  new_count > 0 ? "new" : "gone");
}

static void note_marks(const Board *board, Plot *plot)
{
    const Extent extent = scales_extent(board);
    if (board->marks == MARKS_ROW_BARS) {
        plot_note(plot, "Rows differ in unit, so %s.",
                  board_column(board, COLUMN_BARS) ? "each has its own scale"
                                                   : "they have no common axis or total");
        return;
    }
    const bool is_log = board->marks == MARKS_DOTS;
    if (is_log)
        plot_note(plot, "The axis is logarithmic%s.", extent.least <= 0 ? "; zero has no dot" : "");
    if (extent.most > board->ruler.high * (1 + 1e-9) ||
        (board->ruler.is_signed && extent.least < board->ruler.low * (1 + 1e-9)))
        plot_note(plot, is_log ? "What lies past its end has no dot."
                               : "A broken bar is longer than the axis.");
    if (board_column(board, COLUMN_RANGE))
        plot_note(plot, "Lines run from the mean wait (dot) to the longest, on a log axis.");
}

void remarks_add(const Board *board, Plot *plot)
{
    const Roster *roster = board->roster;
    Reading sums[SERIES_COUNT] = {0};
    const Entry all = sum_of_all(roster, sums);
    plot->detail = detail_of(board, &all);
    note_left_out(board, plot);
    if (roster->comparison)
        note_new_and_gone(board, plot);
    note_marks(board, plot);
    for (size_t i = 0; i < roster->series_count && roster->can_be_summed; i++)
        note_missing_weight(board, i, sums[i].value, plot);
}
