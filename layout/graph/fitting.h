/* Decides how much of a shortlist the picture has room for. */
#pragma once

#include "layout/graph/diagram.h"

typedef struct {
    CallGraph *graph;
    BoxText *texts;
    Diagram *diagram; /* with its boxes in ranks */
} Fit;

void fit_clear(Fit *fit);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fit, fit_clear)

/* As many functions as fit in the request's width and height; at least one. */
Fit fit_graph(const ChartRequest *request, const Shortlist *shortlist);
