/* Cuts a line of CSV, TSV or Markdown into cells. */
#pragma once

#include "model/span.h"

#include <glib.h>

enum {
    SEPARATOR_MARKDOWN = '|',
    SEPARATOR_ALIGNED = ' ', /* two or more blanks */
};

typedef struct {
    GArray *items;    /* Span: trimmed and unquoted; valid while the line is, until the next cut */
    GString *storage; /* for the cells that had quotes or escapes */
    bool is_unclosed; /* the line ends inside a quoted cell */
} Cells;

void cells_init(Cells *cells);
void cells_clear(Cells *cells);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Cells, cells_clear)

/* Empty cells at the end are dropped. No more than one cell past LIMIT_METRICS is cut. */
void cells_cut(Cells *cells, Span line, char separator);

/* Empty past the last cell. */
static inline Span cell_at(const Cells *cells, size_t index)
{
    return index < cells->items->len ? g_array_index(cells->items, Span, index) : SPAN("");
}

/* Whether a cell is empty or says that there is no value, as `n/a` does. */
bool cell_is_missing(Span cell);

/* A line such as `|---|--:|` or `+====+`. */
bool line_is_rule(Span line);
