#include "layout/common/columns.h"

#include "layout/common/paragraph.h"

#include <math.h>

/* In ems. */
#define MAX_HEAD_WIDTH 10.0
#define SWATCH_SIDE 0.7
#define SWATCH_GAP 0.35

/* Sums of widths and heights are not exact. */
#define SLACK 0.01

enum { MIN_ROWS_ON_LAST_PAGE = 3 };

typedef struct {
    const char *text;
    Color color;
    Face face;
} Cell;

Columns *columns_new(const Style *style, double gap)
{
    Columns *columns = g_new(Columns, 1);
    *columns = (Columns){style, gap, .heights = g_array_new(false, false, sizeof(double)),
                         .strings = g_string_chunk_new(4096)};
    return columns;
}

void columns_free(Columns *columns)
{
    for (size_t i = 0; i < columns->count; i++)
        g_array_unref(columns->items[i].cells);
    g_array_unref(columns->heights);
    g_string_chunk_free(columns->strings);
    g_free(columns);
}

Column *columns_add(Columns *columns, Column column)
{
    g_assert(columns->count < MAX_COLUMNS);
    column.head = g_string_chunk_insert(columns->strings, column.head ? column.head : "");
    column.cells = g_array_new(false, false, sizeof(Cell));
    columns->items[columns->count] = column;
    return &columns->items[columns->count++];
}

static double swatch_width(const Style *style, const Column *column)
{
    return column->has_swatch ? (SWATCH_SIDE + SWATCH_GAP) * style->font_size : 0;
}

static double head_width(const Columns *columns, const Column *column)
{
    const Style *style = columns->style;
    const double text = text_width(style, column->head, columns->head_face);
    return fmin(text, MAX_HEAD_WIDTH * style->font_size) + swatch_width(style, column);
}

void columns_add_cell(Columns *columns, Column *column, const char *text, Color color, Face face)
{
    const Cell cell = {g_string_chunk_insert(columns->strings, text), color, face};
    g_array_append_val(column->cells, cell);
    if (!*text || column->kind == COLUMN_WRAPPED)
        return;
    const double wanted = fmax(text_width(columns->style, text, face), head_width(columns, column));
    column->width =
        fmax(column->width, column->max_width > 0 ? fmin(wanted, column->max_width) : wanted);
}

bool column_is_shown(const Column *column)
{
    return column && !column->is_dropped && (column->width > 0 || column->stretches);
}

double columns_width(const Columns *columns, Priority priority)
{
    double width = -columns->gap;
    for (const Column *column = columns->items; column < columns->items + columns->count;
         column++) {
        if (column_is_shown(column) && column->priority >= priority)
            width += columns->gap + column->width;
    }
    return fmax(width, 0);
}

void columns_drop(Columns *columns, Priority highest, double width)
{
    for (Priority priority = PRIORITY_LOW;
         priority <= highest && columns_width(columns, PRIORITY_LOW) > width + SLACK; priority++) {
        for (size_t i = 0; i < columns->count; i++)
            columns->items[i].is_dropped |= columns->items[i].priority == priority;
    }
}

double columns_place(Columns *columns, double width)
{
    const double spare = fmax(width - columns_width(columns, PRIORITY_LOW), 0);
    double stretching = 0;
    for (size_t i = 0; i < columns->count; i++)
        stretching += column_is_shown(&columns->items[i]) && columns->items[i].stretches;
    double right = -columns->gap;
    for (Column *column = columns->items; column < columns->items + columns->count; column++) {
        if (!column_is_shown(column))
            continue;
        column->left = right + columns->gap;
        column->width += column->stretches ? spare / stretching : 0;
        right = column->left + column->width;
        if (column->scale) {
            column->scale->start = column->left + column->inset;
            column->scale->length = column->width - 2 * column->inset;
            column->scale->overhang = column->inset;
        }
    }
    return fmax(right, 0);
}

void columns_add_row(Columns *columns, double height)
{
    g_array_append_val(columns->heights, height);
}

/* NULL where there is nothing to draw. */
static const Cell *cell_at(const Column *column, size_t row)
{
    const Cell *cell = row < column->cells->len ? &g_array_index(column->cells, Cell, row) : NULL;
    return cell && *cell->text && column_is_shown(column) ? cell : NULL;
}

size_t columns_line_count(const Columns *columns, size_t row, size_t max_lines)
{
    size_t count = 1;
    for (const Column *column = columns->items; column < columns->items + columns->count;
         column++) {
        const Cell *cell = column->kind == COLUMN_WRAPPED ? cell_at(column, row) : NULL;
        if (!cell)
            continue;
        g_autoptr(GPtrArray) lines = paragraph_wrap(columns->style, (Pen){.face = cell->face},
                                                    cell->text, column->width + SLACK, max_lines);
        count = MAX(count, lines->len);
    }
    return count;
}

double columns_height(const Columns *columns, size_t first, size_t end)
{
    double height = 0;
    for (size_t row = first; row < end; row++)
        height += g_array_index(columns->heights, double, row);
    return height;
}

size_t columns_page_end(const Columns *columns, size_t first, double height)
{
    const size_t count = columns->heights->len;
    size_t end = first;
    for (; end < count; end++) {
        height -= g_array_index(columns->heights, double, end);
        if (height < -SLACK && end > first)
            break;
    }
    const bool leaves_few = end < count && count - end < MIN_ROWS_ON_LAST_PAGE;
    return leaves_few && count - first > MIN_ROWS_ON_LAST_PAGE ? count - MIN_ROWS_ON_LAST_PAGE
                                                               : end;
}

/* `box.y` is the middle of the first line. */
static void draw_cell(const Style *style, Drawing *drawing, Box box, ColumnKind kind, Cell cell)
{
    const Pen pen = {cell.color, cell.face,
                     .align = kind == COLUMN_RIGHT ? ALIGN_RIGHT : ALIGN_LEFT};
    box.x += kind == COLUMN_RIGHT ? box.width : 0;
    box.y -= style->line / 2;
    box.width += SLACK;
    draw_paragraph(drawing, style, box, pen, cell.text);
}

static void draw_swatch(const Columns *columns, Drawing *drawing, const Column *column, double y)
{
    const double side = style_snap(columns->style, SWATCH_SIDE * columns->style->font_size);
    const double left = column->left + column->width - head_width(columns, column);
    draw_area(drawing, columns->style, (Box){left, y - side / 2, side, side}, column->swatch);
}

void columns_draw_head(const Columns *columns, Drawing *drawing, double y)
{
    const Style *style = columns->style;
    for (const Column *column = columns->items; column < columns->items + columns->count;
         column++) {
        if (!column_is_shown(column))
            continue;
        const double swatch = swatch_width(style, column);
        draw_cell(style, drawing, (Box){column->left + swatch, y, column->width - swatch, 0},
                  column->kind, (Cell){column->head, style->theme->muted, columns->head_face});
        if (column->has_swatch)
            draw_swatch(columns, drawing, column, y);
        if (column->scale)
            scale_draw_numbers(column->scale, drawing, style, y);
    }
}

void columns_draw_row(const Columns *columns, Drawing *drawing, size_t row, double y)
{
    for (const Column *column = columns->items; column < columns->items + columns->count;
         column++) {
        const Cell *cell = cell_at(column, row);
        const double height =
            column->kind == COLUMN_WRAPPED ? columns_height(columns, row, row + 1) : 0;
        if (cell)
            draw_cell(columns->style, drawing, (Box){column->left, y, column->width, height},
                      column->kind, *cell);
    }
}

void columns_draw_grid(const Columns *columns, Drawing *drawing, double top, double bottom)
{
    for (const Column *column = columns->items; column < columns->items + columns->count;
         column++) {
        if (column_is_shown(column) && column->scale)
            scale_draw_grid(column->scale, drawing, columns->style, top, bottom);
    }
}
