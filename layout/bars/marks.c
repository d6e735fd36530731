#include "layout/bars/marks.h"

#include "layout/bars/paints.h"
#include "layout/bars/scales.h"

#include <math.h>

/* One entry being drawn. */
typedef struct {
    const Board *board;
    const Style *style;
    Drawing *drawing;
    const Entry *entry;
    Ruler ruler;
    ItemId label;
} Marker;

static double middle_of(Box box)
{
    return box.y + box.height / 2;
}

/* A break near the end of a bar that is longer than its axis. */
static void draw_break(const Marker *marker, Box bar, bool at_right)
{
    const double depth = fmin(bar.height / 2, bar.width) * (at_right ? -1 : 1);
    const double end = (at_right ? bar.x + bar.width : bar.x) + depth;
    const PathStep steps[] = {{STEP_MOVE, .to = {end + depth, bar.y}},
                              {STEP_LINE, .to = {end, middle_of(bar)}},
                              {STEP_LINE, .to = {end + depth, bar.y + bar.height}}};
    drawing_add_path(marker->drawing, steps, G_N_ELEMENTS(steps),
                     (Stroke){.width = 0.15 * marker->style->font_size},
                     marker->style->theme->background);
}

/* Returns its exact box. What is more than nothing is drawn at least as a hairline. */
static Box draw_bar(const Marker *marker, Box lane, double value, Paint paint)
{
    const Ruler *ruler = &marker->ruler;
    const double zero = ruler_x(ruler, 0);
    const double end = isnan(value) ? zero : ruler_x(ruler, value);
    const Box bar = {fmin(zero, end), lane.y, fabs(end - zero), lane.height};
    if (value > 0 || (value < 0 && ruler->is_signed)) {
        const double width = fmax(bar.width, marker->style->hairline);
        draw_area(marker->drawing, marker->style,
                  (Box){value > 0 ? zero : zero - width, bar.y, width, bar.height}, paint);
    }
    if (fabs(value) > ruler->high * (1 + 1e-9) && (value > 0 || value < ruler->low * (1 + 1e-9)))
        draw_break(marker, bar, value > 0);
    return bar;
}

static Box draw_point(const Marker *marker, Box lane, double value, Paint paint)
{
    const Style *style = marker->style;
    const double radius = fmin(scales_dot_radius(style), lane.height / 2 + style->hairline);
    const Point center = {ruler_x(&marker->ruler, value), middle_of(lane)};
    if (value > 0 && value <= marker->ruler.high * (1 + 1e-9)) {
        if (style->theme->is_grey)
            draw_dot(marker->drawing, center, radius + style->hairline, style->theme->ink);
        draw_dot(marker->drawing, center, radius, paint.fill);
    }
    return (Box){center.x - radius, lane.y, 2 * radius, lane.height};
}

static void add_tooltip(const Marker *marker, size_t series, Part part, Box box)
{
    const Roster *roster = marker->board->roster;
    const Reading reading = marker->entry->readings[series];
    const double weight = part == PART_OWN ? reading.value : reading.total;
    const bool is_labelled = part == PART_OWN && (series == 0 || roster->comparison);
    g_autofree char *name = g_strconcat(roster_symbol(roster, marker->entry)->name,
                                        part == PART_OWN ? "" : " with callees", NULL);
    if (isnan(weight)) {
        g_autofree char *title = g_strconcat(name, " (not counted)", NULL);
        drawing_add_tooltip(marker->drawing, title, box, is_labelled ? marker->label : NO_ITEM);
        return;
    }
    draw_tooltip_in_unit(marker->drawing, name, weight, roster_unit(roster, marker->entry, series),
                         profile_share(roster->series[series], weight), box,
                         is_labelled ? marker->label : NO_ITEM);
}

static void draw_value(const Marker *marker, Box lane, size_t series, Part part)
{
    const Board *board = marker->board;
    const Reading reading = marker->entry->readings[series];
    const double value =
        scales_measure(board, series, part == PART_OWN ? reading.value : reading.total);
    const Paint paint = paint_of_value(board, marker->entry, series, part);
    add_tooltip(marker, series, part,
                board->marks == MARKS_DOTS ? draw_point(marker, lane, value, paint)
                                           : draw_bar(marker, lane, value, paint));
}

/* A box of `height` in the middle of `box`, on the pixel grid if `box` is. */
static Box narrowed(const Style *style, Box box, double height)
{
    const double pixel = style_snap(style, 0);
    const double above = fmax(floor((box.height - height) / 2 / pixel + 0.51), 0) * pixel;
    return (Box){box.x, box.y + above, box.width, height};
}

/* Leads the eye from a name to its dots. It runs the whole way, since a length would mislead. */
static void draw_guide(const Marker *marker, double y)
{
    const Column *column = board_column(marker->board, COLUMN_BARS);
    draw_horizontal_rule(marker->drawing, marker->style, column->left, column->left + column->width,
                         y, marker->style->theme->grid);
}

static void draw_series(const Marker *marker, Box band)
{
    const Roster *roster = marker->board->roster;
    const double count = (double)roster->series_count;
    const double pixel = style_snap(marker->style, 0);
    const double exact = band.height / count;
    const double each = exact >= pixel ? floor(exact / pixel + 0.01) * pixel : exact;
    Box lane = narrowed(marker->style, band, each * count);
    lane.height = each;
    if (marker->board->marks == MARKS_DOTS && roster->series_count == 1)
        draw_guide(marker, middle_of(band));
    if (roster->has_totals && !roster->comparison &&
        marker->entry->readings[0].total > marker->entry->readings[0].value)
        draw_value(marker, lane, 0, PART_WITH_CALLEES);
    for (size_t i = 0; i < roster->series_count; i++, lane.y += each) {
        if (marker->entry->readings[i].is_listed)
            draw_value(marker, lane, i, PART_OWN);
    }
}

/* Self may change by more than the total, or the other way, so its bar is thinner and hides none.
 */
static void draw_change(const Marker *marker, Box band)
{
    const Board *board = marker->board;
    const Entry *entry = marker->entry;
    if (board->roster->has_totals) {
        const double change = roster_total_change(board->roster, entry);
        const Paint paint = paint_of_change(board, entry, change, PART_WITH_CALLEES);
        add_tooltip(marker, AFTER, PART_WITH_CALLEES, draw_bar(marker, band, change, paint));
        band = narrowed(marker->style, band,
                        band.height - 2 * style_snap(marker->style, band.height / 4));
    }
    const double change = roster_change(board->roster, entry);
    add_tooltip(marker, AFTER, PART_OWN,
                draw_bar(marker, band, change, paint_of_change(board, entry, change, PART_OWN)));
}

static void draw_range(const Marker *marker, double y)
{
    const Style *style = marker->style;
    const WaitSite *waits = &marker->entry->waits;
    if (!(waits->longest > 0))
        return;
    const double mean = ruler_x(&marker->board->wait_ruler, waits->total / waits->count);
    const double longest = ruler_x(&marker->board->wait_ruler, waits->longest);
    const Color color = paint_of_range(marker->board, marker->entry);
    const double line = style_snap(style, 0.12 * style->font_size);
    const double radius = 0.85 * scales_dot_radius(style);
    drawing_add_rect(marker->drawing, (Box){mean, y - line / 2, fmax(longest - mean, 0), line},
                     color);
    drawing_add_rect(marker->drawing,
                     (Box){longest - line / 2, y - 1.4 * radius, line, 2.8 * radius}, color);
    draw_dot(marker->drawing, (Point){mean, y}, radius, color);
}

static Ruler ruler_of_row(const Board *board, const Entry *entry)
{
    Ruler ruler = board->ruler;
    ruler.high = 0;
    for (size_t i = 0; i < board->roster->series_count; i++)
        ruler.high = fmax(ruler.high, entry->readings[i].value);
    return ruler;
}

void marks_draw(const Board *board, Drawing *drawing, const Entry *entry, Box band, ItemId label)
{
    const Ruler ruler = board->marks == MARKS_ROW_BARS ? ruler_of_row(board, entry) : board->ruler;
    const Marker marker = {board, board->request->style, drawing, entry, ruler, label};
    if (!board_column(board, COLUMN_BARS))
        add_tooltip(&marker, board->roster->comparison ? AFTER : 0, PART_OWN, band);
    else if (board->marks == MARKS_CHANGES)
        draw_change(&marker, band);
    else
        draw_series(&marker, band);
    if (board_column(board, COLUMN_RANGE))
        draw_range(&marker, middle_of(band));
}
