/* Cuts a line of CSV, TSV, Markdown or aligned columns into cells, and says what it looks like. */
#pragma once

#include "parsers/common/written_number.h"
#include "parsers/tables/aligned.h"

enum {
    SEPARATOR_MARKDOWN = '|',
    SEPARATOR_BLANKS = ' ',
};

/* How the lines of one table are cut. */
typedef struct {
    char separator;
    AlignedColumns aligned; /* for SEPARATOR_BLANKS; with none, two blanks end a cell */
} Dialect;

typedef struct {
    GArray *items;    /* Span: trimmed and unquoted; valid while the line is, until the next cut */
    GString *storage; /* for the cells that had quotes or escapes */
    bool is_unclosed; /* the line ends inside a quoted cell */
    AlignedFit fit;   /* ALIGNED_BY_POSITION, unless the dialect has aligned columns */
} Cells;

void cells_init(Cells *cells);
void cells_clear(Cells *cells);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cells, cells_clear)

/* Empty cells at the end are dropped. No more than one cell past LIMIT_METRICS is cut. */
void cells_cut(Cells *cells, Span line, const Dialect *dialect);

/* Empty past the last cell. */
static inline Span cell_at(const Cells *cells, size_t index)
{
    return index < cells->items->len ? g_array_index(cells->items, Span, index) : SPAN("");
}

/* Whether a cell is empty or says that there is no value, as `n/a` does. */
bool cell_is_missing(Span cell);

/* A line such as `|---|--:|` or `+====+`. */
bool line_is_rule(Span line);

typedef enum {
    SHAPE_NOTHING, /* empty cells or a rule */
    SHAPE_PROSE,   /* one cell, or a comment */
    SHAPE_WORDS,   /* several cells and no number, as in a header */
    SHAPE_ROW,
} LineShape;

/* Cuts `line` into `cells`, and says what it looks like. */
LineShape line_shape(Cells *cells, Span line, const Dialect *dialect);

/* Reads a line such as `Total count of all events: 1,234`, or pprof's. */
bool parse_total_line(Span line, WrittenNumber *total);

/* `Showing nodes accounting for 3s, 75% of 4s total`, above the largest rows of `pprof -top`. */
bool is_pprof_total_line(Span line);
