/* The columns of numbers at the left of a tree. */
#pragma once

#include "layout/tree/sheet.h"

typedef enum {
    FIGURE_WAITS,
    FIGURE_WEIGHT,
    FIGURE_TOTAL,
    FIGURE_CHANGE,
    FIGURE_SELF,
    FIGURE_SELF_CHANGE,
} FigureKind;

enum { FIGURE_KINDS = FIGURE_SELF_CHANGE + 1 };

typedef struct {
    double rights[FIGURE_KINDS]; /* where each column ends; 0 for one that is left out */
    double right;
    double *waits; /* by NodeId: how many there were in and under it; or NULL */
} Figures;

/* Chooses the columns that suit the profile and the width. */
Figures figures_new(const Sheet *sheet);
void figures_clear(Figures *figures);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Figures, figures_clear)

void figures_draw_heads(const Figures *figures, const Sheet *sheet, Line line);
void figures_draw(const Figures *figures, const Sheet *sheet, Line line);
