#include "layout/bars/rows.h"

#include "layout/bars/marks.h"
#include "layout/bars/paints.h"
#include "model/waits.h"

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
    if (roster->kind == LISTS_WAITS && !roster->is_grouped)
        return 2 * style->row;
    const double lanes = roster->comparison ? 1 : (double)roster->series_count;
    return CLAMP(style_snap(style, (0.55 * lanes + 0.5) * style->type), style->row, 2 * style->row);
}

static void draw_column_head(const Board *board, Drawing *drawing, const Column *column, double y)
{
    const Style *style = board->request->style;
    const double swatch_room = column->has_swatch ? SWATCH_ROOM * style->type : 0;
    const double room = column->width - swatch_room + 0.01;
    const bool is_named =
        !column->has_swatch || text_width(style, column->head, FACE_REGULAR) <= room;
    const char *head =
        is_named ? label_text(board->request->labeler, column->head, FACE_REGULAR, room) : NULL;
    double left = column->left + column->width;
    if (head && *head) {
        draw_text(drawing, style, (Point){left, y},
                  (Pen){style->theme->muted, .align = ALIGN_RIGHT}, head);
        left -= text_width(style, head, FACE_REGULAR) + 0.35 * style->type;
    }
    const double side = style_snap(style, 0.7 * style->type);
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
            ruler_draw_numbers(ruler_of(board, column), drawing, style, style->line / 2);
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
        const NumberText text = column_text(column, board->roster, entry);
        const Pen pen = {column_ink(column, board->roster, entry, style->theme), entry_face(entry),
                         .align = ALIGN_RIGHT};
        if (*text.text)
            draw_text(drawing, style, (Point){column->left + column->width, y}, pen, text.text);
    }
}

/* A label is NULL where too little of its name would be left. */
static ItemId draw_label(const Board *board, Drawing *drawing, Point at, Pen pen, const char *label)
{
    if (board->name_place == NAMES_AGAINST_BARS) {
        pen.align = ALIGN_RIGHT;
        at.x = board->name_width;
    }
    const ItemId item = draw_text(drawing, board->request->style, at, pen, label ? label : "…");
    return label ? item : NO_ITEM;
}

/* It takes both texts to name a site, so neither is the label of its tooltip. */
static void draw_site_name(const Board *board, Drawing *drawing, const Entry *entry, double y)
{
    const Style *style = board->request->style;
    Labeler *labeler = board->request->labeler;
    const char *name = roster_symbol(board->roster, entry)->name;
    const char *caller = wait_label_caller(name);
    g_autofree char *leaf = g_strndup(name, (size_t)(caller - name));
    const bool is_above = board->name_place == NAMES_ABOVE;
    const double width = is_above ? board->request->width : board->name_width;
    const Pen pen = {style->theme->ink, .face = entry_face(entry)};
    const char *label = label_text(labeler, leaf, pen.face, is_above ? 0.55 * width : width);
    const double rise = is_above || !*caller ? 0 : 0.6 * style->type;
    draw_label(board, drawing, (Point){0, y - rise}, pen, label);
    if (!*caller)
        return;
    const double left =
        is_above ? pen_width(style, pen, label ? label : "…") + 0.3 * style->type : 0;
    draw_label(board, drawing, (Point){left, y + rise}, (Pen){.color = style->theme->muted},
               label_text(labeler, caller + 1, FACE_REGULAR, width - left));
}

static ItemId draw_name(const Board *board, Drawing *drawing, const Entry *entry, double y)
{
    if (board->name_place == NAMES_IN_TWO_LINES || board->name_place == NAMES_ABOVE) {
        draw_site_name(board, drawing, entry, y);
        return NO_ITEM;
    }
    const Roster *roster = board->roster;
    Labeler *labeler = board->request->labeler;
    const Symbol *symbol = roster_symbol(roster, entry);
    const Pen pen = {board->request->style->theme->ink, .face = entry_face(entry)};
    const bool is_function = roster->kind == LISTS_FUNCTIONS && !roster->is_grouped;
    return draw_label(board, drawing, (Point){0, y}, pen,
                      is_function ? label_symbol(labeler, symbol, pen.face, board->name_width)
                                  : label_text(labeler, symbol->name, pen.face, board->name_width));
}

static Box band_in(const Board *board, Box line)
{
    const Style *style = board->request->style;
    const bool has_lanes = board->roster->series_count > 1 && board->marks != MARKS_CHANGES;
    const double most = has_lanes ? line.height : 1.3 * style->type;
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
        line.height = style_snap(style, 1.25 * style->type);
        line.y = row.y + whole_pixels(style, row.height / 2);
        name_y = line.y - line.height / 2;
        draw_grid(board, drawing, line.y, line.y + line.height);
    }
    const ItemId label = draw_name(board, drawing, entry, name_y);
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
    const double room = board->name_place == NAMES_ABOVE ? board->ruler.width : board->name_width;
    g_autofree char *name = board_rest_name(board);
    drawing_add_rect(drawing, (Box){0, top, board->width, style->hairline}, style->theme->rule);
    draw_label(board, drawing, (Point){0, y}, (Pen){.color = style->theme->muted},
               label_text(board->request->labeler, name, FACE_REGULAR, room));
    draw_figures(board, drawing, &board->picks->rest, y);
}

static void draw_stripes(const Board *board, Drawing *drawing, Box first_row, size_t count)
{
    const Style *style = board->request->style;
    const bool is_needed = board->width > STRIPED_WIDTH * style->type ||
                           board->name_place == NAMES_AT_LEFT || board->name_place == NAMES_ABOVE;
    for (size_t i = 0; i < count && is_needed && count > 2; i += 2) {
        Box row = first_row;
        row.y += (double)i * row.height;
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
        fmax(board->request->fills ? 1.6 * least : easy, 0.6 * lanes * style->type);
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

    chart_begin_tooltips(drawing, "bars", board->request->subject.profiles[0]);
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
        const double gap = fmin(0.25 * style->type, run.height - bottom - style->row);
        const double top = bottom + whole_pixels(style, fmax(gap, 0));
        draw_rest(board, drawing, top);
        drawing->height = top + style->row;
    }
}
