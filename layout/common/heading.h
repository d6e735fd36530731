/* What stands over a chart: its title, the line that says what was measured, and the legend. */
#pragma once

#include "layout/chart.h"

typedef struct {
    const char *title; /* any of the three may be NULL or empty */
    const char *subtitle;
    const GArray *legend; /* LegendEntry */
    double title_scale;   /* times the style's font size */
} Heading;

/* Its height includes the space under it, and is 0 if there is nothing to say. */
Drawing *heading_draw(const Style *style, const Heading *heading, double width);

/* A bold `name` (or NULL) and a muted `detail`, in one line whose middle is `y`. */
void draw_panel_title(Drawing *drawing, const ChartRequest *request, double y, const char *name,
                      const char *detail);
