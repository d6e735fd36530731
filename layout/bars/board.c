#include "layout/bars/board.h"

#include "model/waits.h"

#include <math.h>

/* In ems. */
#define LEAST_NAME 7.0
#define LEAST_DRAWING 7.0
#define LONGEST_HEAD 10.0
#define LONGEST_WAIT_NAME 22.0
#define PLAIN_TABLE 34.5

/* Parts of the whole width: what names keep before any figure gives way to them, and what bars keep
 * however long the names are. */
#define NAME_PART 0.42
#define BARS_PART 0.3

/* A name of more bytes is wider than any page, and is not worth measuring. */
enum { LONGEST_MEASURED = 2000 };

static double type_of(const Board *board)
{
    return board->request->style->type;
}

static double column_gap(const Board *board)
{
    return CLAMP(board->request->width / 50, 0.7 * type_of(board), 1.5 * type_of(board));
}

static Column *column_at(const Board *board, guint index)
{
    return &g_array_index(board->columns, Column, index);
}

const Column *board_column(const Board *board, ColumnKind kind)
{
    for (guint i = 0; i < board->columns->len; i++) {
        if (column_at(board, i)->kind == kind)
            return column_at(board, i);
    }
    return NULL;
}

char *board_rest_name(const Board *board)
{
    const uint32_t count = board->picks->rest.members;
    return g_strdup_printf("%s %s", number_grouped(count).text, count == 1 ? "other" : "others");
}

static double name_width(const Board *board, const Entry *entry)
{
    const Style *style = board->request->style;
    const Symbol *symbol = roster_symbol(board->roster, entry);
    if (symbol->length > LONGEST_MEASURED)
        return board->request->width;
    if (board->roster->kind != LISTS_WAITS)
        return text_width(style, symbol->name, entry_face(entry));
    const char *caller = wait_label_caller(symbol->name);
    g_autofree char *leaf = g_strndup(symbol->name, (size_t)(caller - symbol->name));
    return fmax(text_width(style, leaf, entry_face(entry)),
                text_width(style, caller, FACE_REGULAR));
}

static double widest_name(const Board *board)
{
    g_autofree char *rest = board_rest_name(board);
    double widest =
        board->picks->rest.members > 0 ? text_width(board->request->style, rest, FACE_REGULAR) : 0;
    for (guint i = 0; i < board->picks->shown->len; i++)
        widest = fmax(widest, name_width(board, picks_entry(board->picks, i)));
    return widest;
}

static double widest_figure(const Board *board, const Column *column)
{
    const Picks *picks = board->picks;
    double widest = 0;
    for (guint i = 0; i < picks->shown->len + (picks->rest.members > 0); i++) {
        const Entry *entry = i < picks->shown->len ? picks_entry(picks, i) : &picks->rest;
        const NumberText text = column_text(column, board->roster, entry);
        widest = fmax(widest, text_width(board->request->style, text.text, entry_face(entry)));
    }
    return widest;
}

/* The legend names the series, so their heads may be shortened to a swatch. */
static double head_width(const Board *board, const Column *column)
{
    const double whole = fmin(text_width(board->request->style, column->head, FACE_REGULAR),
                              LONGEST_HEAD * type_of(board));
    if (!column->has_swatch)
        return whole;
    const double allowed = 0.3 * board->request->width / (double)board->roster->series_count;
    const double swatch = SWATCH_ROOM * type_of(board);
    return swatch + whole <= allowed ? swatch + whole : swatch;
}

/* A column with nothing to say goes. */
static void measure_columns(const Board *board)
{
    for (guint i = board->columns->len; i-- > 0;) {
        Column *column = column_at(board, i);
        const double width =
            column_is_drawn(column) ? LEAST_DRAWING * type_of(board) : widest_figure(board, column);
        column->width = fmax(width, head_width(board, column));
        if (width == 0)
            g_array_remove_index(board->columns, i);
    }
}

/* Of the columns with at least that need, each with the gap before it. */
static double columns_width(const Board *board, Need need)
{
    double width = board->name_place == NAMES_ABOVE ? -column_gap(board) : 0;
    for (guint i = 0; i < board->columns->len; i++) {
        if (column_at(board, i)->need >= need)
            width += column_gap(board) + column_at(board, i)->width;
    }
    return width;
}

static NamePlace choose_name_place(const Board *board, double widest)
{
    if (board->roster->kind != LISTS_WAITS || board->roster->is_grouped)
        return board_column(board, COLUMN_BARS) ? NAMES_AGAINST_BARS : NAMES_AT_LEFT;
    const double beside = fmin(widest, LONGEST_WAIT_NAME * type_of(board));
    return beside + columns_width(board, NEED_FAIR) <= board->request->width ? NAMES_IN_TWO_LINES
                                                                             : NAMES_ABOVE;
}

static void drop_columns(const Board *board, double widest)
{
    const double width = board->request->width;
    for (Need need = NEED_SLIGHT; need <= NEED_UTMOST; need++) {
        const double kept = need < NEED_BARS ? NAME_PART * width : LEAST_NAME * type_of(board);
        if (fmin(widest, kept) + columns_width(board, need) <= width)
            return;
        for (guint i = board->columns->len; i-- > 0;) {
            if (column_at(board, i)->need == need)
                g_array_remove_index(board->columns, i);
        }
    }
}

/* Width that is left goes to the drawings. A table with none stays as narrow as is good to read. */
static void share_width(Board *board, double widest)
{
    const double whole = board->request->width;
    const double room = whole - columns_width(board, NEED_SLIGHT);
    const int drawings = !!board_column(board, COLUMN_BARS) + !!board_column(board, COLUMN_RANGE);
    const double owed = fmax(BARS_PART * whole - drawings * LEAST_DRAWING * type_of(board), 0);
    if (drawings > 0)
        board->name_width = fmin(widest, fmax(room - owed, fmin(room, NAME_PART * whole)));
    else
        board->name_width = fmin(room, fmax(widest, PLAIN_TABLE * type_of(board) - (whole - room)));
    board->width = board->name_place == NAMES_ABOVE ? -column_gap(board) : board->name_width;
    for (guint i = 0; i < board->columns->len; i++) {
        Column *column = column_at(board, i);
        column->left = board->width + column_gap(board);
        if (column->kind == COLUMN_BARS && board->name_place == NAMES_AGAINST_BARS) {
            const double closer = column_gap(board) - 0.6 * type_of(board);
            column->left -= closer;
            column->width += closer;
        }
        column->width += column_is_drawn(column) ? (room - board->name_width) / drawings : 0;
        board->width = column->left + column->width;
    }
}

void board_place_columns(Board *board)
{
    board->columns = columns_for(board->roster);
    measure_columns(board);
    const double widest = widest_name(board);
    board->name_place = choose_name_place(board, widest);
    if (board->name_place == NAMES_ABOVE && columns_width(board, NEED_BARS) > board->request->width)
        board->name_place = NAMES_IN_TWO_LINES;
    const double beside = board->name_place == NAMES_ABOVE ? 0 : widest;
    drop_columns(board, beside);
    share_width(board, beside);
}
