/* Decides how much of a shortlist the picture has room for. */
#pragma once

#include "layout/graph/layout.h"

typedef struct {
    CallGraph *graph;
    BoxText *texts;
    GraphLayout *layout; /* with its boxes in ranks */
} Fit;

void fit_clear(Fit *fit);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Fit, fit_clear)

/* As many functions as fit in the request's width and height; at least one. */
Fit fit_graph(const ChartRequest *request, const Shortlist *shortlist);

/* Gives every box and edge its place, once it is settled what is shown. `fills` is as for a chart.
 */
void layout_finish(GraphLayout *layout, double height, bool fills);
