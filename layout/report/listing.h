/* A table of text, in which one column wraps and nothing is cut short. */
#pragma once

#include "layout/report/document.h"

enum { LISTING_MAX_COLUMNS = 8 };

typedef enum {
    COLUMN_FIGURE,       /* right-aligned */
    COLUMN_QUIET_FIGURE, /* the same, muted */
    COLUMN_LABEL,        /* muted words, which may lose their end */
    COLUMN_WRAPPED,      /* takes the width that the others leave; a listing has one */
} ColumnKind;

typedef struct Listing Listing;

Listing *listing_new(const Style *style);
void listing_free(Listing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Listing, listing_free)

/* All columns come before any cell. If no column has a head, there is no header. A column of empty
 * cells is left out. */
void listing_add_column(Listing *listing, const char *head, ColumnKind kind);

/* Cells fill the rows from left to right. The text is copied; NULL is an empty cell. */
void listing_add(Listing *listing, const char *text);

/* Leaves the rest of this row empty. */
void listing_end_row(Listing *listing);

/* Sets the row that is being filled, or was filled last, in the highlight's colour. */
void listing_highlight_row(Listing *listing);

/* The whole of it in one piece, less the rows that would pass `height`. */
Drawing *listing_draw(const Listing *listing, double width, double height);

/* Adds it under `heading`, which is taken over, on as many pages as it needs. A long and narrow
 * listing is set in lanes side by side. */
void listing_add_to(const Listing *listing, Document *document, Drawing *heading,
                    const char *bookmark);
