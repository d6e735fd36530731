#include "layout/bars/rows.h"

#include "layout/bars/cells.h"
#include "layout/bars/marks.h"
#include "layout/bars/paints.h"
#include "layout/bars/tags.h"

#include <math.h>

/* Across more ems than this, the eye needs stripes to keep to a row. */
#define STRIPED_WIDTH 45

static double whole_pixels(const Style *style, double length)
{
    const double pixel = style_snap(style, 0);
    return floor(length / pixel + 0.01) * pixel;
}

/* Two rows at the most, so that one entry fits in the least height that a chart is given. */
double rows_least_pitch(const Roster *roster, const Style *style)
{
    if (roster_names_sites(roster))
        return 2 * style->row;
    const double lanes = roster->comparison ? 1 : (double)roster->series_count;
    return CLAMP(style_snap(style, (0.55 * lanes + 0.5) * style->font_size), style->row,
                 2 * style->row);
}

static void draw_column_head(const Board *board, Drawing *drawing, const Column *column, double y)
{
    const Style *style = board->request->style;
    const double swatch_room = column->has_swatch ? SWATCH_ROOM * style->font_size : 0;
    const double room = column->width - swatch_room + 0.01;
    const char *head = label_text(board->request->labeler, column->head, FACE_REGULAR, room);
    double left = column->left + column->width;
    if (head && *head) {
        draw_text(drawing, style, (Point){left, y},
                  (Pen){style->theme->muted, .align = ALIGN_RIGHT}, head);
        left -= text_width(style, head, FACE_REGULAR) + 0.35 * style->font_size;
    }
    const double side = style_snap(style, 0.7 * style->font_size);
    if (column->has_swatch) {
        draw_area(drawing, style, (Box){left - side, y - side / 2, side, side},
                  paint_of_value(board, NULL, column->series, PART_OWN));
    }
}

/* NULL for a column that has no axis. */
static const Ruler *ruler_of(const Board *board, const Column *column)
{
    if (column->kind == COLUMN_RANGE)
        return &board->wait_ruler;
    return column->kind == COLUMN_BARS && board->marks != MARKS_ROW_BARS ? &board->ruler : NULL;
}

static void draw_head(const Board *board, Drawing *drawing)
{
    const Style *style = board->request->style;
    for (guint i = 0; i < board->columns->len; i++) {
        const Column *column = &g_array_index(board->columns, Column, i);
        if (ruler_of(board, column))
            ruler_draw_numbers(ruler_of(board, column), drawing, style,
                               (Point){board->width, style->line / 2});
        else
            draw_column_head(board, drawing, column, style->line / 2);
    }
}

static void draw_grid(const Board *board, Drawing *drawing, double top, double bottom)
{
    for (guint i = 0; i < board->columns->len; i++) {
        const Ruler *ruler = ruler_of(board, &g_array_index(board->columns, Column, i));
        if (ruler)
            ruler_draw_grid(ruler, drawing, board->request->style, top, bottom);
    }
}

static void draw_figures(const Board *board, Drawing *drawing, const Entry *entry, double y)
{
    const Style *style = board->request->style;
    for (guint i = 0; i < board->columns->len; i++) {
        const Column *column = &g_array_index(board->columns, Column, i);
        const NumberText text = cell_text(column, board->roster, entry);
        const Pen pen = {cell_ink(column, board->roster, entry, style->theme), entry_face(entry),
                         .align = ALIGN_RIGHT};
        if (*text.text)
            draw_text(drawing, style, (Point){column->left + column->width, y}, pen, text.text);
    }
}

static Box band_in(const Board *board, Box line)
{
    const Style *style = board->request->style;
    const bool has_lanes = board->roster->series_count > 1 && board->marks != MARKS_CHANGES;
    const double most = has_lanes ? line.height : 1.3 * style->font_size;
    const double part = board->name_place == NAMES_ABOVE && !has_lanes ? 0.2 : 0.14;
    const double margin = style_snap(style, fmax(part * line.height, (line.height - most) / 2));
    return (Box){line.x, line.y + margin, line.width, line.height - 2 * margin};
}

static void draw_entry(const Board *board, Drawing *drawing, const Entry *entry, Box row)
{
    const Style *style = board->request->style;
    Box line = row;
    double name_y = row.y + row.height / 2;
    if (board->name_place == NAMES_ABOVE) {
        line.height = style_snap(style, 1.25 * style->font_size);
        line.y = row.y + whole_pixels(style, row.height / 2);
        name_y = line.y - line.height / 2;
        draw_grid(board, drawing, line.y, line.y + line.height);
    }
    const ItemId label = tags_draw(board, drawing, entry, name_y);
    marks_draw(board, drawing, entry, band_in(board, line), label);
    draw_figures(board, drawing, entry, line.y + line.height / 2);
}

static void draw_skip(const Board *board, Drawing *drawing, double y)
{
    const Style *style = board->request->style;
    const PathStep steps[] = {{STEP_MOVE, .to = {0, y}}, {STEP_LINE, .to = {board->width, y}}};
    drawing_add_path(drawing, steps, G_N_ELEMENTS(steps), (Stroke){1.2 * style->hairline, true},
                     style->theme->muted);
}

static void draw_rest(const Board *board, Drawing *drawing, double top)
{
    const Style *style = board->request->style;
    const double y = top + style->hairline + (style->row - style->hairline) / 2;

    drawing_add_rect(drawing, (Box){0, top, board->width, style->hairline}, style->theme->rule);
    tags_draw_rest(board, drawing, y);
    draw_figures(board, drawing, &board->picks->rest, y);
}

static void draw_stripes(const Board *board, Drawing *drawing, Box first_row, size_t count)
{
    const Style *style = board->request->style;
    const size_t lanes_told_apart = board->marks == MARKS_DOTS ? 1 : 2;
    const bool is_needed = board->roster->series_count > lanes_told_apart ||
                           board->width > STRIPED_WIDTH * style->font_size ||
                           board->name_place == NAMES_AT_LEFT || board->name_place == NAMES_ABOVE;
    const double bleed = fmin(style->size.margin, 0.4 * style->font_size);
    for (size_t i = 0; i < count && is_needed && count > 2; i += 2) {
        const Box row = {-bleed, first_row.y + (double)i * first_row.height,
                         first_row.width + 2 * bleed, first_row.height};
        drawing_add_rect(drawing, row,
                         color_mix(style->theme->background, style->theme->grid, 0.3));
    }
}

/* Rows open up a little where there is room; those of a long list keep one pitch on all pages. */
static double pitch_in(const Board *board, Run run, double room)
{
    const Style *style = board->request->style;
    const double least = rows_least_pitch(board->roster, style);
    if (run.count < board->picks->shown->len)
        return least;
    const double lanes = board->marks == MARKS_CHANGES ? 1 : (double)board->roster->series_count;
    const double easy = style->size.is_captioned || least > 1.5 * style->row ? least : 1.12 * least;
    const double wanted =
        fmax(board->request->fills ? 1.6 * least : easy, 0.6 * lanes * style->font_size);
    return fmax(whole_pixels(style, fmin(wanted, room / fmax((double)run.count, 1))), least);
}

void rows_draw(const Board *board, Run run, Drawing *drawing)
{
    const Style *style = board->request->style;
    const Picks *picks = board->picks;
    const bool has_rest = run.first + run.count == picks->shown->len && picks->rest.members > 0;
    const double room = run.height - style->row * (has_rest ? 2 : 1);
    Box row = {0, style->row, board->width, pitch_in(board, run, room)};
    const double bottom = row.y + (double)run.count * row.height;

    chart_begin_tooltips(drawing, "bars", board->request->input.profiles[0]);
    draw_head(board, drawing);
    draw_stripes(board, drawing, row, run.count);
    if (board->name_place != NAMES_ABOVE)
        draw_grid(board, drawing, row.y - (style->row - style->line), bottom);
    for (size_t i = run.first; i < run.first + run.count; i++, row.y += row.height) {
        if (picks_skip_before(picks, i))
            draw_skip(board, drawing, row.y);
        draw_entry(board, drawing, picks_entry(picks, i), row);
    }
    drawing->height = bottom;
    if (has_rest) {
        const double gap = fmin(0.25 * style->font_size, run.height - bottom - style->row);
        const double top = bottom + whole_pixels(style, fmax(gap, 0));
        draw_rest(board, drawing, top);
        drawing->height = top + style->row;
    }
}
