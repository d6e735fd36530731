/* Draws one part of a bar chart: its head, a run of entries, and at the end the sum of the rest. */
#pragma once

#include "layout/bars/board.h"

typedef struct {
    size_t first; /* among the picks */
    size_t count;
    double height; /* the most for the part */
} Run;

/* The least height of an entry. The head and the rest each take one of the style's rows. */
double rows_least_pitch(const Roster *roster, const Style *style);

void rows_draw(const Board *board, Run run, Drawing *drawing);
