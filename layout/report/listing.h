/* A list of text in which one column wraps. It sets the shared columns in
 * lanes side by side, and lets them flow through a document. */
#pragma once

#include "layout/report/document.h"

enum { LISTING_MAX_COLUMNS = 8 };

typedef enum {
    LISTED_NUMBER, /* right-aligned */
    LISTED_MUTED_NUMBER,
    LISTED_LABEL, /* muted words, which may lose their end */
    LISTED_TEXT,  /* wraps in the width that the others leave; a listing has one */
} ListedKind;

typedef struct Listing Listing;

Listing *listing_new(const Style *style);
void listing_free(Listing *listing);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Listing, listing_free)

/* All columns come before any cell. If no column has a head, there is no header. A column of empty
 * cells is left out. */
void listing_add_column(Listing *listing, const char *head, ListedKind kind);

/* Cells fill the rows from left to right. The text is copied; NULL is an empty cell. */
void listing_add(Listing *listing, const char *text);
void listing_add_styled(Listing *listing, const char *text, Color color, Face face);

/* The whole of it in one piece, less the rows that would pass `height`. */
Drawing *listing_draw(Listing *listing, double width, double height);

/* Sets it in as many lanes as suit it, and keeps the rows that fit in `height`. Returns how many.
 */
size_t listing_fit(Listing *listing, const Document *document, double height);

/* Adds what listing_fit() kept under `heading`, which is taken over, on as many pages as it needs.
 */
void listing_add_to(const Listing *listing, Document *document, Drawing *heading,
                    const char *bookmark);
