/* A finished figure: one chart on its page or pages. */
#pragma once

#include "layout/chart.h"

/* What the user says around a chart. All text is clean; all zeros are the defaults. */
typedef struct {
    const char *title;
    const char *subtitle;
    const GPtrArray *notes; /* char *, or NULL */
    bool is_bare;
} Caption;

typedef struct {
    const Style *style;
    const Chart *chart;
    ChartInput input;
    ChartOptions options;
    Caption caption;
    bool has_pages; /* the output format can go on to further pages */
} Figure;

/* If `shown` is not NULL, it gets the call graph that the figure shows, or NULL. */
Scene *figure_layout(const Figure *figure, CallGraph **shown, GError **error);

/* Adds what a reader has to know before believing the figures (char *), with no advice on how to
 * record. The limits of the inputs go to `remarks`, which may be the same array. */
void figure_gather_notes(const Caption *caption, const ChartInput *input, GPtrArray *warnings,
                         GPtrArray *remarks);

/* Puts `footer` and `3 of 12` in the bottom margin of every page. */
void number_pages(Scene *scene, const Style *style, const char *footer);
