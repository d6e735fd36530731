/* Fits names into widths, so that two different names never get the same label in one figure. */
#pragma once

#include "layout/common/draw.h"

typedef struct Labeler Labeler;

Labeler *labeler_new(const Style *style);
void labeler_free(Labeler *labeler);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Labeler, labeler_free)

/* No name of `symbols`, which is borrowed, will be the label of another. */
void labeler_protect(Labeler *labeler, const Symbols *symbols);

/* The most of a name that fits in `width`, or NULL if that is fewer than six of its characters.
 * Functions are first shortened as analysis/short_names.h says; anything may lose its middle.
 * Earlier calls get the first choice. The label lives as long as the labeler. */
const char *label_symbol(Labeler *labeler, const Symbol *symbol, Face face, double width);

/* The same for text that is no function's name, such as a table's row or a file. */
const char *label_text(Labeler *labeler, const char *text, Face face, double width);
