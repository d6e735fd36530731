#include "layout/bars/paints.h"

static const Theme *theme_of(const Board *board)
{
    return board->request->style->theme;
}

/* Greys tell series apart, so they cannot also fade. */
static Paint emphasized(const Board *board, const Entry *entry, Paint paint)
{
    const Theme *theme = theme_of(board);
    if (!entry || entry->is_match || !board->roster->has_matches)
        return paint;
    if (!theme->is_grey)
        return theme_muted(theme, paint);
    if (board->roster->series_count == 1)
        paint.fill = color_mix(paint.fill, theme->background, 0.45);
    return paint;
}

Paint paint_of_value(const Board *board, const Entry *entry, size_t series, Part part)
{
    const Roster *roster = board->roster;
    const Theme *theme = theme_of(board);
    if (roster->series_count > 1)
        return emphasized(board, entry, theme->series[series]);
    if (part == PART_WITH_CALLEES)
        return emphasized(board, entry, (Paint){.fill = theme->total});
    if (entry && entry->is_match)
        return (Paint){.fill = theme->highlight};
    const bool is_self = roster->kind == LISTS_FUNCTIONS;
    return emphasized(board, entry, is_self ? (Paint){.fill = theme->self} : theme->series[0]);
}

/* Length gives the size of a change, so colour gives only its direction. */
Paint paint_of_change(const Board *board, const Entry *entry, double change, Part part)
{
    const Theme *theme = theme_of(board);
    Paint paint = theme_change_paint(theme, change > 0 ? 100 : -100, 100);
    if (part == PART_WITH_CALLEES)
        paint.fill = color_mix(paint.fill, theme->background, 0.45);
    else if (board->roster->has_totals)
        paint = (Paint){.fill = change > 0 ? theme->grew_ink : theme->shrank_ink};
    return emphasized(board, entry, paint);
}

Color paint_of_range(const Board *board, const Entry *entry)
{
    return emphasized(board, entry, (Paint){.fill = theme_of(board)->self}).fill;
}

static void add_change_legend(const Board *board, Plot *plot)
{
    if (!board->roster->has_totals) {
        plot_add_legend(plot, "shrank", paint_of_change(board, NULL, -1, PART_OWN));
        plot_add_legend(plot, "grew", paint_of_change(board, NULL, 1, PART_OWN));
        return;
    }
    plot_add_legend(plot, "self shrank", paint_of_change(board, NULL, -1, PART_OWN));
    plot_add_legend(plot, "total shrank", paint_of_change(board, NULL, -1, PART_WITH_CALLEES));
    plot_add_legend(plot, "self grew", paint_of_change(board, NULL, 1, PART_OWN));
    plot_add_legend(plot, "total grew", paint_of_change(board, NULL, 1, PART_WITH_CALLEES));
}

/* A legend ignores a label that it has, so inputs of one name get their numbers. */
static char *series_label(const Roster *roster, size_t series)
{
    const Profile *profile = roster->series[series];
    GString *label = g_string_new(profile->name);
    for (size_t other = 0; other < series; other++) {
        if (g_str_equal(roster->series[other]->name, profile->name))
            g_string_printf(label, "%s #%zu", profile->name, series + 1);
    }
    if (roster->has_shares && !roster->comparison && !g_str_equal(profile->unit, UNIT_PERCENT))
        g_string_append_printf(label, " (%s)",
                               number_with_unit(profile->total, profile->unit).text);
    return g_string_free(label, false);
}

void paints_add_legend(const Board *board, Plot *plot)
{
    const Roster *roster = board->roster;
    if (board->marks == MARKS_CHANGES) {
        add_change_legend(board, plot);
    } else if (roster->series_count > 1) {
        for (size_t i = 0; i < roster->series_count; i++) {
            g_autofree char *label = series_label(roster, i);
            plot_add_legend(plot, label, paint_of_value(board, NULL, i, PART_OWN));
        }
    } else if (roster->has_totals) {
        plot_add_legend(plot, "self", paint_of_value(board, NULL, 0, PART_OWN));
        plot_add_legend(plot, "total, with callees",
                        paint_of_value(board, NULL, 0, PART_WITH_CALLEES));
    }
}
