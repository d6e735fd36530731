#include "layout/report/listing.h"

#include "layout/common/paragraph.h"

#include <math.h>

/* In ems. */
#define COLUMN_GAP 1.4
#define ROW_PADDING 0.14
#define GUTTER 2.5

/* Parts of the width. */
#define MAX_FOR_COLUMN 0.25
#define MAX_FOR_HEAD 0.14

/* Part of a page. */
#define MAX_KEPT_WHOLE 0.45

/* Fewer rows than this are not left alone at the foot or the head of a page. */
enum { MIN_ROWS_TOGETHER = 3 };

enum { MAX_LANES = 3, MIN_ROWS_IN_LANE = 8 };

typedef struct {
    const char *head;
    ColumnKind kind;
} Column;

typedef struct {
    const char *cells[LISTING_MAX_COLUMNS];
    bool is_highlighted;
} Row;

struct Listing {
    const Style *style;
    Column columns[LISTING_MAX_COLUMNS];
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
    g_assert(listing->column_count < LISTING_MAX_COLUMNS && listing->cell_count == 0);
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
    double widths[LISTING_MAX_COLUMNS];
    double tallest_row;
    size_t wrapped;   /* the column */
    bool is_squeezed; /* another column has less than its widest cell */
} Grid;

/* 0 for a column of empty cells, which is left out. */
static double natural_width(const Listing *listing, size_t column, double whole)
{
    const Style *style = listing->style;
    double width = 0;
    for (guint i = 0; i < listing->rows->len; i++)
        width = fmax(width, text_width(style, row_at(listing, i)->cells[column], FACE_REGULAR));
    const double head = text_width(style, listing->columns[column].head, FACE_BOLD);
    return width > 0
               ? fmax(width, fmin(head, fmax(MAX_FOR_HEAD * whole, 4 * style->font_size))) + 0.01
               : 0;
}

static Grid grid_for(const Listing *listing, double width, double height)
{
    Grid grid = {listing, listing->style, width, .tallest_row = height / 3};
    const double most = fmin(MAX_FOR_COLUMN, 0.7 / (double)(listing->column_count - 1)) * width;
    double left = width;
    for (size_t column = 0; column < listing->column_count; column++) {
        if (listing->columns[column].kind == COLUMN_WRAPPED) {
            grid.wrapped = column;
            continue;
        }
        const double wanted = natural_width(listing, column, width);
        grid.is_squeezed |= wanted > most;
        grid.widths[column] = fmin(wanted, most);
        left -= wanted > 0 ? grid.widths[column] + COLUMN_GAP * grid.style->font_size : 0;
    }
    grid.widths[grid.wrapped] = fmax(left, grid.style->font_size);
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
    const double padding = style_snap(style, ROW_PADDING * style->font_size);
    Drawing *drawing = drawing_new();
    double height = style->line;
    Box box = {0, padding, 0, grid->tallest_row};
    for (size_t i = 0; i < grid->listing->column_count; i++) {
        if (grid->widths[i] == 0)
            continue;
        const Column *column = &grid->listing->columns[i];
        const bool is_quiet = column->kind == COLUMN_QUIET_FIGURE || column->kind == COLUMN_LABEL;
        Pen pen = {!row || is_quiet ? theme->muted : theme->ink,
                   .face = row ? FACE_REGULAR : FACE_BOLD};
        if (row && row->is_highlighted && column->kind == COLUMN_WRAPPED)
            pen = (Pen){theme->highlight, .face = FACE_BOLD};
        box.width = grid->widths[i];
        height = fmax(height, draw_cell(drawing, grid, box, column->kind, pen,
                                        row ? row->cells[i] : column->head));
        box.x += box.width + COLUMN_GAP * style->font_size;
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

/* As many lanes side by side as leave nearly all rows on one line. */
static Grid grid_in_lanes(const Listing *listing, const Document *document, size_t *lane_count)
{
    const double gutter = GUTTER * listing->style->font_size;
    for (*lane_count =
             CLAMP(listing->rows->len / MIN_ROWS_IN_LANE, 1, listing->has_header ? MAX_LANES : 1);
         ; --*lane_count) {
        const Grid grid = grid_for(
            listing, (document->width + gutter) / (double)*lane_count - gutter, document->height);
        size_t wrapping = 0;
        for (guint i = 0; i < listing->rows->len; i++)
            wrapping += text_width(grid.style, row_at(listing, i)->cells[grid.wrapped],
                                   FACE_REGULAR) > grid.widths[grid.wrapped];
        if (*lane_count == 1 || (!grid.is_squeezed && wrapping * 30 <= listing->rows->len))
            return grid;
    }
}

typedef struct {
    Grid grid;
    size_t lane_count;
    Drawing *header;
    GPtrArray *rows; /* Drawing * */
    guint next;
} Flow;

/* Sets rows from `flow->next` on, in lanes of `height` under what `part` holds, if that is not
 * NULL. Returns the first row that is left over. */
static guint fill_lanes(const Flow *flow, double height, Drawing *part)
{
    const double top = part ? part->height : 0;
    guint next = flow->next;
    for (size_t lane = 0; lane < flow->lane_count && next < flow->rows->len; lane++) {
        Point at = {(double)lane * (flow->grid.width + GUTTER * flow->grid.style->font_size), top};
        for (const Drawing *piece = flow->header;
             piece && at.y + piece->height <= top + height + 0.01;) {
            if (part)
                drawing_place(part, piece, at);
            at.y += piece->height;
            next += piece != flow->header;
            piece = next < flow->rows->len ? flow->rows->pdata[next] : NULL;
        }
    }
    return next;
}

/* The least height that takes all rows that are left. If `room` does not, it is used, less what
 * keeps a few rows from standing alone on the next page. */
static double height_for(const Flow *flow, double room)
{
    const double step = flow->grid.style->line;
    const guint left_over = flow->rows->len - fill_lanes(flow, room, NULL);
    if (left_over >= MIN_ROWS_TOGETHER)
        return room;
    if (left_over > 0)
        return room - (MIN_ROWS_TOGETHER - left_over) * step;
    double height = room;
    while (height > step && fill_lanes(flow, height - step / 2, NULL) == flow->rows->len)
        height -= step / 2;
    return height;
}

/* With no header to repeat, the end of a short listing would stand unexplained. */
static bool starts_well(const Flow *flow, double room, double page)
{
    const guint count = fill_lanes(flow, room, NULL);
    const bool is_short = fill_lanes(flow, MAX_KEPT_WHOLE * page, NULL) == flow->rows->len;
    const bool can_split = flow->grid.listing->has_header || !is_short;
    return count == flow->rows->len ||
           (can_split && count >= 2 * MIN_ROWS_TOGETHER * flow->lane_count);
}

void listing_add_to(const Listing *listing, Document *document, Drawing *heading,
                    const char *bookmark)
{
    g_autoptr(GPtrArray) rows = g_ptr_array_new_with_free_func((GDestroyNotify)drawing_free);
    Flow flow = {.rows = rows};
    flow.grid = grid_in_lanes(listing, document, &flow.lane_count);
    g_autoptr(Drawing) header = flow.header = with_header(&flow.grid, drawing_new());
    for (guint i = 0; i < listing->rows->len; i++)
        g_ptr_array_add(rows, draw_row(&flow.grid, row_at(listing, i)));
    if (!starts_well(&flow, document_room(document) - heading->height, document->height))
        document_break_page(document);

    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    double room = document_room(document) - heading->height;
    do {
        Drawing *part = parts->len == 0 ? heading : drawing_new();
        g_ptr_array_add(parts, part);
        flow.next = fill_lanes(&flow, height_for(&flow, room), part);
        room = document->height;
    } while (flow.next < rows->len);
    document_add_section(document, parts, bookmark);
}
