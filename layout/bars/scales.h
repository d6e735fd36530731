/* Chooses between bars and dots, and the rulers that they stand on. */
#pragma once

#include "layout/bars/board.h"

/* Sets the board's marks and rulers, once its columns are placed. */
void scales_choose(Board *board);

/* A weight of a series in the unit of the board's ruler. */
double scales_measure(const Board *board, size_t series, double weight);

/* The range of all that the marks of the shown entries stand for, in the same unit. */
typedef struct {
    double least;
    double least_positive;
    double most;
    bool has_fractions;
} Extent;

Extent scales_extent(const Board *board);

double scales_dot_radius(const Style *style);
