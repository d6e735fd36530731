/* The indents of a tree, and the lines that join a row to its caller. */
#pragma once

#include "layout/tree/sheet.h"

typedef struct {
    double left;
    double step;
    /* Where there is no room to indent every callee, one with no siblings stands straight under
     * its caller. */
    bool only_forks_indent;
} Branches;

/* How many forks on one path a figure of this width can always indent. */
size_t branches_most_forks(const ChartRequest *request);

Branches branches_new(const Sheet *sheet, double left);

/* Where a row's text starts. */
double branches_text_left(const Branches *branches, const Sheet *sheet, const Row *row);

/* For rows `first` up to `end`, the first of which starts at `top`. */
void branches_draw(const Branches *branches, const Sheet *sheet, Drawing *drawing, size_t first,
                   size_t end, double top);
