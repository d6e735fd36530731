/* A bar chart with its decisions made: what is shown, and where each column lies. */
#pragma once

#include "layout/bars/columns.h"
#include "layout/bars/picks.h"
#include "layout/bars/ruler.h"

typedef enum {
    NAMES_AGAINST_BARS, /* one line, set to the right */
    NAMES_AT_LEFT,
    NAMES_IN_TWO_LINES, /* a wait site's leaf over its caller */
    NAMES_ABOVE,        /* a line of the whole width, over the bar and the figures */
} NamePlace;

typedef enum {
    MARKS_BARS,
    MARKS_DOTS,
    MARKS_CHANGES,  /* bars to either side of zero */
    MARKS_ROW_BARS, /* bars on a scale of the row's own */
} Marks;

typedef struct {
    const ChartRequest *request;
    const Roster *roster;
    const Picks *picks;

    NamePlace name_place;
    double name_width;
    GArray *columns; /* Column: those that have room */
    double width;    /* up to the end of the last */

    Marks marks;
    bool marks_shares; /* `ruler` is in percent of each series' total */
    Ruler ruler;
    Ruler wait_ruler; /* of COLUMN_RANGE */
} Board;

/* In ems: a series' colour in the head of its column, with the space after it. */
#define SWATCH_ROOM 1.1

/* Sets the fields from `name_place` to `width`. Unreference `columns` afterwards. */
void board_place_columns(Board *board);

/* NULL if the column had no room. */
const Column *board_column(const Board *board, ColumnKind kind);

static inline Face entry_face(const Entry *entry)
{
    return entry->is_match ? FACE_BOLD : FACE_REGULAR;
}
