/* Fits names into boxes, so that two different functions never get the same label in one figure.
 *
 * A function is shown as people write it, with its qualifier if it has one. To fit, it is shortened
 * as analysis/names/short_names.h says, then wrapped, and only then loses its middle. Earlier calls
 * get the first choice of a short form. Every label lives as long as the labeler. */
#pragma once

#include "layout/common/draw.h"

typedef struct Labeler Labeler;

Labeler *labeler_new(const Style *style);
void labeler_free(Labeler *labeler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Labeler, labeler_free)

/* No name of `symbols`, which is borrowed, will be the label of another. */
void labeler_protect(Labeler *labeler, const Symbols *symbols);

typedef struct {
    const char *text; /* for draw_text(), with newlines between its lines; NULL if nothing fits */
    unsigned line_count;
    double width;      /* of the longest line */
    double last_width; /* of the last */
} Label;

/* What the lines after the first add to the height of a row. */
static inline double label_extra_height(const Style *style, Label label)
{
    return label.line_count > 1 ? (label.line_count - 1) * style->label_line : 0;
}

/* The most of a name that fits, in as few lines as it can. Nothing fits if that is fewer than six
 * of its characters. */
Label label_wrapped(Labeler *labeler, const Symbol *symbol, Face face, double width,
                    unsigned max_lines);

/* The same, but nothing fits if a word would have to be split or a character cut. */
Label label_whole(Labeler *labeler, const Symbol *symbol, Face face, double width,
                  unsigned max_lines);

/* label_wrapped() for text that is no function's name, such as a table's row or a file. */
Label label_wrapped_text(Labeler *labeler, const char *text, Face face, double width,
                         unsigned max_lines);

/* The text of label_wrapped() and of label_wrapped_text() for a single line. */
const char *label_symbol(Labeler *labeler, const Symbol *symbol, Face face, double width);
const char *label_text(Labeler *labeler, const char *text, Face face, double width);
