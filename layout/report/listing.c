#include "layout/report/listing.h"

#include "layout/paragraph.h"

#include <math.h>

/* In ems. */
#define COLUMN_GAP 1.4
#define ROW_PADDING 0.14

/* Parts of the width. */
#define MOST_FOR_LABEL 0.22
#define MOST_FOR_FIGURE 0.14

/* Fewer rows than this are not left alone at the foot or the head of a page. */
enum { LEAST_ROWS_TOGETHER = 4 };

typedef struct {
    const char *head;
    ColumnKind kind;
} Column;

typedef struct {
    const char *cells[LISTING_MOST_COLUMNS];
    bool is_highlighted;
} Row;

struct Listing {
    const Style *style;
    Column columns[LISTING_MOST_COLUMNS];
    size_t column_count;
    bool has_header;
    GArray *rows;
    size_t cell_count;
    GStringChunk *strings;
};

Listing *listing_new(const Style *style)
{
    Listing *listing = g_new(Listing, 1);
    *listing = (Listing){style, .rows = g_array_new(false, true, sizeof(Row)),
                         .strings = g_string_chunk_new(4096)};
    return listing;
}

void listing_free(Listing *listing)
{
    g_array_unref(listing->rows);
    g_string_chunk_free(listing->strings);
    g_free(listing);
}

static Row *row_at(const Listing *listing, size_t index)
{
    return &g_array_index(listing->rows, Row, index);
}

void listing_add_column(Listing *listing, const char *head, ColumnKind kind)
{
    g_assert(listing->column_count < LISTING_MOST_COLUMNS && listing->cell_count == 0);
    listing->columns[listing->column_count++] =
        (Column){g_string_chunk_insert(listing->strings, head ? head : ""), kind};
    listing->has_header |= head != NULL;
}

void listing_add(Listing *listing, const char *text)
{
    const size_t column = listing->cell_count++ % listing->column_count;
    if (column == 0)
        g_array_set_size(listing->rows, listing->rows->len + 1);
    row_at(listing, listing->rows->len - 1)->cells[column] =
        g_string_chunk_insert(listing->strings, text ? text : "");
}

void listing_end_row(Listing *listing)
{
    while (listing->cell_count % listing->column_count != 0)
        listing_add(listing, NULL);
}

void listing_highlight_row(Listing *listing)
{
    row_at(listing, listing->rows->len - 1)->is_highlighted = true;
}

typedef struct {
    const Listing *listing;
    const Style *style;
    double width;
    double widths[LISTING_MOST_COLUMNS];
    double tallest_row;
} Grid;

static double natural_width(const Listing *listing, size_t column, double whole)
{
    const Style *style = listing->style;
    const double head = text_width(style, listing->columns[column].head, FACE_BOLD);
    double width = fmin(head, MOST_FOR_FIGURE * whole);
    for (guint i = 0; i < listing->rows->len; i++)
        width = fmax(width, text_width(style, row_at(listing, i)->cells[column], FACE_REGULAR));
    return fmin(width, fmin(MOST_FOR_LABEL, 0.6 / (double)(listing->column_count - 1)) * whole) +
           0.01;
}

static Grid grid_for(const Listing *listing, double width, double height)
{
    Grid grid = {listing, listing->style, width, .tallest_row = height / 3};
    size_t wrapped = 0;
    double left = width;
    for (size_t column = 0; column < listing->column_count; column++) {
        if (listing->columns[column].kind == COLUMN_WRAPPED) {
            wrapped = column;
            continue;
        }
        grid.widths[column] = natural_width(listing, column, width);
        left -= grid.widths[column] + COLUMN_GAP * grid.style->type;
    }
    grid.widths[wrapped] = fmax(left, grid.style->type);
    return grid;
}

/* Returns the height used. */
static double draw_cell(Drawing *drawing, const Grid *grid, Box box, ColumnKind kind, Pen pen,
                        const char *text)
{
    const bool is_figure = kind == COLUMN_FIGURE || kind == COLUMN_QUIET_FIGURE;
    if (kind != COLUMN_WRAPPED)
        box.height = 0;
    if (is_figure) {
        pen.align = ALIGN_RIGHT;
        box.x += box.width;
    }
    return draw_paragraph(drawing, grid->style, box, pen, text);
}

/* With no `row`, the header. */
static Drawing *draw_row(const Grid *grid, const Row *row)
{
    const Style *style = grid->style;
    const Theme *theme = style->theme;
    const double padding = style_snap(style, ROW_PADDING * style->type);
    Drawing *drawing = drawing_new();
    double height = style->line;
    Box box = {0, padding, 0, grid->tallest_row};
    for (size_t i = 0; i < grid->listing->column_count; i++) {
        const Column *column = &grid->listing->columns[i];
        const bool is_quiet = column->kind == COLUMN_QUIET_FIGURE || column->kind == COLUMN_LABEL;
        Pen pen = {!row || is_quiet ? theme->muted : theme->ink,
                   .face = row ? FACE_REGULAR : FACE_BOLD};
        if (row && row->is_highlighted && column->kind == COLUMN_WRAPPED)
            pen = (Pen){theme->highlight, .face = FACE_BOLD};
        box.width = grid->widths[i];
        height = fmax(height, draw_cell(drawing, grid, box, column->kind, pen,
                                        row ? row->cells[i] : column->head));
        box.x += box.width + COLUMN_GAP * style->type;
    }
    drawing->height = height + 2 * padding;
    if (grid->listing->has_header) {
        draw_horizontal_rule(drawing, style, 0, grid->width, drawing->height - style->hairline / 2,
                             row ? theme->grid : theme->rule);
    }
    return drawing;
}

static void append(Drawing *drawing, const Drawing *piece)
{
    drawing_place(drawing, piece, (Point){0, drawing->height});
}

static Drawing *with_header(const Grid *grid, Drawing *drawing)
{
    if (grid->listing->has_header) {
        g_autoptr(Drawing) header = draw_row(grid, NULL);
        append(drawing, header);
    }
    return drawing;
}

Drawing *listing_draw(const Listing *listing, double width, double height)
{
    const Grid grid = grid_for(listing, width, height);
    Drawing *drawing = with_header(&grid, drawing_new());
    for (guint i = 0; i < listing->rows->len; i++) {
        g_autoptr(Drawing) row = draw_row(&grid, row_at(listing, i));
        if (drawing->height + row->height > height)
            break;
        append(drawing, row);
    }
    return drawing;
}

/* The height of the rows from `first` that must share a page with it. */
static double height_kept_together(const GPtrArray *rows, guint first, double most)
{
    const bool is_at_end = first == 0 || rows->len - first == LEAST_ROWS_TOGETHER;
    const guint count = rows->len < 2 * LEAST_ROWS_TOGETHER ? (first == 0 ? rows->len : 1)
                        : is_at_end                         ? LEAST_ROWS_TOGETHER
                                                            : 1;
    double height = 0;
    for (guint i = first; i < first + count; i++)
        height += ((const Drawing *)rows->pdata[i])->height;
    return fmin(height, most);
}

void listing_add_to(const Listing *listing, Document *document, Drawing *heading,
                    const char *bookmark)
{
    const Grid grid = grid_for(listing, document->width, document->height);
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)drawing_free);
    for (guint i = 0; i < listing->rows->len; i++)
        g_ptr_array_add(rows, draw_row(&grid, row_at(listing, i)));

    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    Drawing *part = with_header(&grid, heading);
    g_ptr_array_add(parts, part);
    double room = document_room(document);
    for (guint i = 0; i < rows->len; i++) {
        if (part->height + height_kept_together(rows, i, document->height / 2) > room) {
            room = document->height;
            if (i == 0)
                document_break_page(document);
            else
                g_ptr_array_add(parts, part = with_header(&grid, drawing_new()));
        }
        append(part, rows->pdata[i]);
    }
    document_add_section(document, parts, bookmark);
}
