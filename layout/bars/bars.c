/* Ranked bars: checks the request, decides how many rows fit, and calls the stages in turn. */
#include "layout/bars/gather.h"
#include "layout/bars/paints.h"
#include "layout/bars/remarks.h"
#include "layout/bars/rows.h"
#include "layout/bars/scales.h"
#include "model/error.h"

#include <math.h>

/* How many entries fit in `height` under the head, and over the rest if there is one. */
static size_t capacity(const ChartRequest *request, const Roster *roster, double height,
                       bool has_rest)
{
    const double room = height - request->style->row * (has_rest ? 2 : 1);
    return (size_t)fmax(room / rows_least_pitch(roster, request->style) + 1e-3, 1);
}

static bool can_continue(const ChartRequest *request, const Roster *roster)
{
    return request->continued_height >= 4 * request->style->row &&
           (request->options.top > 0 || roster->has_matches);
}

static Picks *pick(const ChartRequest *request, const Roster *roster)
{
    if (can_continue(request, roster))
        return picks_new(roster, &request->options, SIZE_MAX);
    const size_t room = capacity(request, roster, request->height, false);
    g_autoptr(Picks) picks =
        roster->entries->len <= room ? picks_new(roster, &request->options, room) : NULL;
    if (picks && picks->rest.members == 0)
        return g_steal_pointer(&picks);
    return picks_new(roster, &request->options, capacity(request, roster, request->height, true));
}

/* The last part keeps an entry, so that the rest never stands alone on a page. */
static void draw_parts(const Board *board, Plot *plot)
{
    const ChartRequest *request = board->request;
    const size_t count = board->picks->shown->len;
    const bool has_rest = board->picks->rest.members > 0;
    Run run = {.height = request->height};
    do {
        const size_t left = count - run.first;
        const bool is_last = left <= capacity(request, board->roster, run.height, has_rest);
        run.count =
            is_last ? left : MIN(left - 1, capacity(request, board->roster, run.height, false));
        rows_draw(board, run, plot_add_part(plot));
        run = (Run){run.first + run.count, .height = request->continued_height};
    } while (run.first < count);
}

static void draw_bars(const ChartRequest *request, Plot *plot)
{
    g_autoptr(Roster) roster = gather_roster(&request->input, &request->options);
    g_autoptr(Picks) picks = pick(request, roster);
    Board board = {request, roster, .picks = picks};
    board_place_columns(&board);
    scales_choose(&board);
    draw_parts(&board, plot);
    paints_add_legend(&board, plot);
    remarks_add(&board, plot);
    g_array_unref(board.columns);
}

static bool names_modules(const Profile *profile)
{
    for (SymbolId id = 0; id < profile->symbols->count; id++) {
        if (profile_symbol(profile, id)->module)
            return true;
    }
    return false;
}

static bool check_table(const Profile *profile, const ChartOptions *options, GError **error)
{
    const bool has_own_units = table_has_mixed_units(profile->table);
    if (has_own_units && (options->log || options->axis_max > 0)) {
        return fail(error, ERROR_INPUT,
                    "%s: its rows differ in unit and share no axis; draw `bars` without %s",
                    profile->name, options->log ? "--log" : "--axis-max");
    }
    if (options->group_by != GROUP_BY_NOTHING && (has_own_units || profile->table->overlapping)) {
        return fail(error, ERROR_INPUT,
                    "%s: its rows %s, so they cannot be summed; draw `bars` without --group-by",
                    profile->name, has_own_units ? "differ in unit" : "overlap");
    }
    return true;
}

static bool check_input(const Profile *profile, const ChartOptions *options, GError **error)
{
    if (profile->is_reversed) {
        return fail(error, ERROR_USAGE,
                    "%s: its stacks are reversed, which bars cannot show; draw it with `icicle`, "
                    "or leave out --reverse",
                    profile->name);
    }
    if (!(profile->total > 0) && (options->normalize || options->min_share > 0)) {
        return fail(error, ERROR_INPUT,
                    "%s: has no total to take shares of; draw `bars` without %s", profile->name,
                    options->normalize ? "--normalize" : "--min-share");
    }
    if (profile->table && !check_table(profile, options, error))
        return false;
    if (options->group_by == GROUP_BY_MODULE && !names_modules(profile)) {
        return fail(error, ERROR_INPUT, "%s: names no modules; draw `bars` with --group-by prefix",
                    profile->name);
    }
    return true;
}

static bool check_bars(const ChartInput *input, const ChartOptions *options, GError **error)
{
    const Profile *first = input->profiles[0];
    if (input->count > SERIES_COUNT) {
        return fail(error, ERROR_USAGE,
                    "%s: bars can tell at most %d inputs apart; add them up with --merge, or give "
                    "each a section with `report`",
                    input->profiles[SERIES_COUNT]->name, SERIES_COUNT);
    }
    for (size_t i = 0; i < input->count; i++) {
        const Profile *profile = input->profiles[i];
        if (!profile->table != !first->table) {
            return fail(error, ERROR_INPUT,
                        "%s: is a table and %s has stacks, so they share no rows; draw them with "
                        "`report`",
                        (profile->table ? profile : first)->name,
                        (profile->table ? first : profile)->name);
        }
        if (!check_input(profile, options, error))
            return false;
    }
    return !input->comparison || check_input(input->comparison->before, options, error);
}

const Chart bars_chart = {
    .name = "bars",
    .summary = "ranked bars of events, of the hottest functions, or of wait sites",
    .supported_options = SUPPORTS_GROUP_BY | SUPPORTS_LOG | SUPPORTS_AXIS_MAX | SUPPORTS_TOP,
    .takes_series = true,
    .check = check_bars,
    .draw = draw_bars,
};
