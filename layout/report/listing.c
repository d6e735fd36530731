#include "layout/report/listing.h"

#include "layout/common/columns.h"

#include <math.h>

/* In ems. */
#define COLUMN_GAP 1.4
#define ROW_PADDING 0.14
#define GUTTER 2.5

#define MAX_FOR_COLUMN 0.25 /* of the width */
#define MAX_KEPT_WHOLE 0.45 /* of a page */

/* Fewer rows than this are not left alone at the foot of a page. */
enum { MIN_ROWS_TOGETHER = 6 };

enum { MAX_LANES = 3, MIN_ROWS_IN_LANE = 8 };

struct Listing {
    const Style *style;
    Columns *columns;
    ListedKind kinds[LISTING_MAX_COLUMNS];
    double wanted[LISTING_MAX_COLUMNS]; /* the width of each column's widest cell */
    bool has_header;
    size_t cell_count;

    size_t row_count; /* of those that are kept */
    size_t lane_count;
    double lane_width;
};

Listing *listing_new(const Style *style)
{
    Listing *listing = g_new(Listing, 1);
    *listing = (Listing){style, columns_new(style, COLUMN_GAP * style->font_size), .lane_count = 1};
    listing->columns->head_face = FACE_BOLD;
    return listing;
}

void listing_free(Listing *listing)
{
    columns_free(listing->columns);
    g_free(listing);
}

void listing_add_column(Listing *listing, const char *head, ListedKind kind)
{
    g_assert(listing->columns->count < LISTING_MAX_COLUMNS && listing->cell_count == 0);
    const ColumnKind setting = kind == LISTED_TEXT    ? COLUMN_WRAPPED
                               : kind == LISTED_LABEL ? COLUMN_LEFT
                                                      : COLUMN_RIGHT;
    listing->kinds[listing->columns->count] = kind;
    columns_add(listing->columns, (Column){head, setting, .stretches = kind == LISTED_TEXT});
    listing->has_header |= head != NULL;
}

void listing_add_styled(Listing *listing, const char *text, Color color, Face face)
{
    const size_t column = listing->cell_count++ % listing->columns->count;
    columns_add_cell(listing->columns, &listing->columns->items[column], text ? text : "", color,
                     face);
    listing->wanted[column] = listing->columns->items[column].width;
    listing->row_count += column == 0;
}

void listing_add(Listing *listing, const char *text)
{
    const ListedKind kind = listing->kinds[listing->cell_count % listing->columns->count];
    const Theme *theme = listing->style->theme;
    listing_add_styled(listing, text,
                       kind == LISTED_MUTED_NUMBER || kind == LISTED_LABEL ? theme->muted
                                                                           : theme->ink,
                       FACE_REGULAR);
}

static double padding_of(const Style *style)
{
    return style_snap(style, ROW_PADDING * style->font_size);
}

static double header_height(const Listing *listing)
{
    return listing->has_header ? listing->style->line + 2 * padding_of(listing->style) : 0;
}

/* Returns whether nothing is cut and nearly all rows take one line. */
static bool place_columns(Listing *listing, double width, double height)
{
    const Style *style = listing->style;
    Columns *columns = listing->columns;
    const double max_width = fmin(MAX_FOR_COLUMN, 0.7 / (double)(columns->count - 1)) * width;
    bool is_cut = false;
    for (size_t i = 0; i < columns->count; i++) {
        columns->items[i].width = fmin(listing->wanted[i], max_width);
        is_cut |= listing->wanted[i] > max_width;
    }
    columns_place(columns, listing->lane_width = width);
    g_array_set_size(columns->heights, 0);
    size_t wrapping = 0;
    for (size_t row = 0; row < listing->row_count; row++) {
        const size_t lines =
            columns_line_count(columns, row, (size_t)fmax(height / 3 / style->line, 1));
        columns_add_row(columns, (double)lines * style->line + 2 * padding_of(style));
        wrapping += lines > 1;
    }
    return !is_cut && wrapping * 30 <= listing->row_count;
}

static void close_row(const Listing *listing, Drawing *lane, double height, Color rule)
{
    lane->height += height;
    if (listing->has_header)
        draw_horizontal_rule(lane, listing->style, 0, listing->lane_width,
                             lane->height - listing->style->hairline / 2, rule);
}

static Drawing *draw_lane(const Listing *listing, size_t first, size_t end)
{
    const Style *style = listing->style;
    const double middle = padding_of(style) + style->line / 2;
    Drawing *lane = drawing_new();
    if (listing->has_header)
        columns_draw_head(listing->columns, lane, middle);
    close_row(listing, lane, header_height(listing), style->theme->rule);
    for (size_t row = first; row < end; row++) {
        columns_draw_row(listing->columns, lane, row, lane->height + middle);
        close_row(listing, lane, columns_height(listing->columns, row, row + 1),
                  style->theme->grid);
    }
    return lane;
}

static size_t lane_end(const Listing *listing, size_t first, double height)
{
    height -= header_height(listing);
    size_t end = first;
    while (end < listing->row_count &&
           (height -= columns_height(listing->columns, end, end + 1)) >= -0.01)
        end++;
    return end;
}

Drawing *listing_draw(Listing *listing, double width, double height)
{
    place_columns(listing, width, height);
    return draw_lane(listing, 0, lane_end(listing, 0, height));
}

/* Sets rows from `first` on in lanes of `height`, under what `part` holds if that is not NULL.
 * Returns the first row that is left over. */
static size_t fill_lanes(const Listing *listing, size_t first, double height, Drawing *part)
{
    const double top = part ? part->height : 0;
    for (size_t lane = 0; lane < listing->lane_count && first < listing->row_count; lane++) {
        const size_t end = lane_end(listing, first, height);
        g_autoptr(Drawing) drawn = part && end > first ? draw_lane(listing, first, end) : NULL;
        if (drawn)
            drawing_place(
                part, drawn,
                (Point){(double)lane * (listing->lane_width + GUTTER * listing->style->font_size),
                        top});
        first = end;
    }
    return first;
}

size_t listing_fit(Listing *listing, const Document *document, double height)
{
    const double gutter = GUTTER * listing->style->font_size;
    size_t lanes =
        CLAMP(listing->row_count / MIN_ROWS_IN_LANE, 1, listing->has_header ? MAX_LANES : 1);
    while (!place_columns(listing, (document->width + gutter) / (double)lanes - gutter,
                          document->height) &&
           lanes > 1)
        lanes--;
    listing->lane_count = lanes;
    return listing->row_count = fill_lanes(listing, 0, height, NULL);
}

/* The least height that takes all rows that are left, so that the lanes end level. If `room` does
 * not, it is used, less what keeps a few rows from standing alone on the next page. */
static double height_for(const Listing *listing, size_t first, double room)
{
    const double step = listing->style->line;
    const size_t left_over = listing->row_count - fill_lanes(listing, first, room, NULL);
    if (left_over > 0)
        return left_over < MIN_ROWS_TOGETHER / 2 ? room - 2 * step : room;
    double height = room;
    while (height > step &&
           fill_lanes(listing, first, height - step / 2, NULL) == listing->row_count)
        height -= step / 2;
    return height;
}

/* With no header to repeat, the end of a short listing would stand unexplained. */
static bool starts_well(const Listing *listing, double room, double page)
{
    const size_t count = fill_lanes(listing, 0, room, NULL);
    const bool is_short = fill_lanes(listing, 0, MAX_KEPT_WHOLE * page, NULL) == listing->row_count;
    return count == listing->row_count ||
           ((listing->has_header || !is_short) && count >= MIN_ROWS_TOGETHER * listing->lane_count);
}

void listing_add_to(const Listing *listing, Document *document, Drawing *heading,
                    const char *bookmark)
{
    if (!starts_well(listing, document_room(document) - heading->height, document->height))
        document_break_page(document);
    g_autoptr(GPtrArray) parts = g_ptr_array_new();
    double room = document_room(document) - heading->height;
    size_t next = 0;
    do {
        Drawing *part = parts->len == 0 ? heading : drawing_new();
        g_ptr_array_add(parts, part);
        next = fill_lanes(listing, next, height_for(listing, next, room), part);
        room = document->height;
    } while (next < listing->row_count);
    document_add_section(document, parts, bookmark);
}
