#include "layout/bars/board.h"

#include "layout/bars/cells.h"
#include "layout/bars/tags.h"

#include <math.h>

/* In ems. */
#define MIN_NAME 7.0
#define MIN_DRAWING 7.0
#define EASE 4.0 /* what drawings get beyond their least before a slight column is kept */
#define LONGEST_HEAD 10.0
#define LONGEST_WAIT_NAME 22.0
#define PLAIN_TABLE 34.5

/* Parts of the whole width: what names keep before any figure gives way to them, and what bars keep
 * however long the names are. */
#define NAME_PART 0.42
#define BARS_PART 0.3

static double type_of(const Board *board)
{
    return board->request->style->font_size;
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

static double widest_figure(const Board *board, const Column *column)
{
    const Picks *picks = board->picks;
    double widest = 0;
    for (guint i = 0; i < picks->shown->len + (picks->rest.members > 0); i++) {
        const Entry *entry = i < picks->shown->len ? picks_entry(picks, i) : &picks->rest;
        const NumberText text = cell_text(column, board->roster, entry);
        widest = fmax(widest, text_width(board->request->style, text.text, entry_face(entry)));
    }
    return widest;
}

/* The legend names the series too, so their heads can all do with a swatch. */
static bool can_name_series(const Board *board)
{
    const Roster *roster = board->roster;
    double width = 0;
    for (size_t i = 0; i < roster->series_count; i++) {
        const double name =
            text_width(board->request->style, roster->series[i]->name, FACE_REGULAR);
        width += name > LONGEST_HEAD * type_of(board) ? (double)INFINITY : name;
    }
    return width <= 0.25 * board->request->width;
}

static double head_width(const Board *board, const Column *column)
{
    const double text = text_width(board->request->style, column->head, FACE_REGULAR);
    return fmin(text, LONGEST_HEAD * type_of(board)) +
           (column->has_swatch ? SWATCH_ROOM * type_of(board) : 0);
}

/* A column with nothing to say goes. */
static void measure_columns(const Board *board)
{
    for (guint i = board->columns->len; i-- > 0;) {
        Column *column = column_at(board, i);
        const double width =
            column_is_drawn(column) ? MIN_DRAWING * type_of(board) : widest_figure(board, column);
        if (column->has_swatch && !can_name_series(board))
            column->head = "";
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
    if (!roster_names_sites(board->roster))
        return board_column(board, COLUMN_BARS) ? NAMES_AGAINST_BARS : NAMES_AT_LEFT;
    const double beside = fmin(widest, LONGEST_WAIT_NAME * type_of(board));
    return beside + columns_width(board, NEED_FAIR) <= board->request->width ? NAMES_IN_TWO_LINES
                                                                             : NAMES_ABOVE;
}

static void drop_columns(const Board *board, double widest)
{
    const double width = board->request->width;
    for (Need need = NEED_SLIGHT; need <= NEED_UTMOST; need++) {
        const double kept = need < NEED_BARS ? NAME_PART * width : MIN_NAME * type_of(board);
        const double ease = need == NEED_SLIGHT ? EASE * type_of(board) : 0;
        if (fmin(widest, kept) + columns_width(board, need) + ease <= width)
            return;
        for (guint i = board->columns->len; i-- > 0;) {
            if (column_at(board, i)->need == need)
                g_array_remove_index(board->columns, i);
        }
    }
}

static int drawing_count(const Board *board)
{
    return (board_column(board, COLUMN_BARS) != NULL) + (board_column(board, COLUMN_RANGE) != NULL);
}

/* A table with no drawing stays as narrow as is good to read. */
static double choose_name_width(const Board *board, double widest)
{
    const double whole = board->request->width;
    const double room = whole - columns_width(board, NEED_SLIGHT);
    if (drawing_count(board) == 0)
        return fmin(room, fmax(widest, PLAIN_TABLE * type_of(board) - (whole - room)));
    const double owed =
        fmax(BARS_PART * whole - drawing_count(board) * MIN_DRAWING * type_of(board), 0);
    const double most = fmax(room - owed, fmin(room, NAME_PART * whole));
    if (widest > most && board->name_place == NAMES_AGAINST_BARS)
        return tags_widest_within(board, most);
    return fmin(widest, most);
}

/* Width that is left goes to the drawings. */
static void share_width(Board *board)
{
    const double spare =
        board->request->width - columns_width(board, NEED_SLIGHT) - board->name_width;
    board->width = board->name_place == NAMES_ABOVE ? -column_gap(board) : board->name_width;
    for (guint i = 0; i < board->columns->len; i++) {
        Column *column = column_at(board, i);
        column->left = board->width + column_gap(board);
        if (column->kind == COLUMN_BARS && board->name_place == NAMES_AGAINST_BARS) {
            const double closer = column_gap(board) - 0.6 * type_of(board);
            column->left -= closer;
            column->width += closer;
        }
        column->width += column_is_drawn(column) ? spare / drawing_count(board) : 0;
        board->width = column->left + column->width;
    }
}

void board_place_columns(Board *board)
{
    board->columns = columns_for(board->roster);
    measure_columns(board);
    const double widest = tags_widest(board);
    board->name_place = choose_name_place(board, widest);
    if (board->name_place == NAMES_ABOVE && columns_width(board, NEED_BARS) > board->request->width)
        board->name_place = NAMES_IN_TWO_LINES;
    const double beside = board->name_place == NAMES_ABOVE ? 0 : widest;
    drop_columns(board, beside);
    board->name_width = choose_name_width(board, beside);
    share_width(board);
}
