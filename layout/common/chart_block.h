/* A chart with its heading, legend and notes, within a given size. A figure is one block on its
 * pages, and a report is many. */
#pragma once

#include "layout/chart.h"

typedef struct {
    const Chart *chart;
    ChartRequest request; /* its heights are for the whole block */
    const char *title;    /* either may be NULL */
    const char *subtitle;
    double title_scale;
    bool shows_detail;   /* the chart may add to the subtitle */
    bool is_bare;        /* no notes of the chart's, and a legend only where colour is the data */
    GPtrArray *warnings; /* char *, or NULL: notes that come before the chart's own */
    GPtrArray
        *remarks; /* char *, or NULL: notes that come after them, and go first if room is short */
} ChartBlock;

/* A plot whose parts are complete, or NULL if the height is too small. */
Plot *chart_block_draw(const ChartBlock *block);
