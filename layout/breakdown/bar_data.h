/* What a breakdown shows, before any of it is placed. */
#pragma once

#include "layout/common/categories.h"
#include "layout/common/scale.h"

/* For numbers that are printed with no unit. */
#define UNIT_PLAIN ""

typedef struct {
    const char *name;
    const char *unit;
    CategoryWeights weights;
    double sum;
    double margin; /* of the sum, or NAN */
    double whole;  /* of which its weights are shares */
} StackedBar;

typedef struct {
    GArray *bars; /* StackedBar: the inputs in their order, or the rows of a table */
    Palette parts;
    bool is_normalized;
    bool is_of_rows;
    double axis_max; /* what --axis-max asks for, in the unit of the bars; or 0 */
    /* All figures are written in one multiple of the unit, so that those inside a bar need none. */
    double multiple;
    NumberText suffix; /* after a total: " ms", " G", "%", or empty */

    /* One of these holds the names of the parts, and the other is NULL. */
    Groups *categories;
    GStrv column_names;
    int decimals; /* of the figures inside the bars */
} StackedBars;

/* Whether the rows of the only input are the bars, and its columns their parts. */
bool stacks_columns(const ChartInput *input, const ChartOptions *options);

StackedBars *stacked_bars_new(const ChartRequest *request);
void stacked_bars_free(StackedBars *bars);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(StackedBars, stacked_bars_free)

/* For bars that are the rows of `profile`: tells of a column in their unit that they lack, such as
 * `max_pool`, whose heading suggests a maximum. */
void stacked_bars_note_omissions(const StackedBars *bars, const Profile *profile, Plot *plot);

static inline const StackedBar *stacked_bar(const StackedBars *bars, size_t index)
{
    return &g_array_index(bars->bars, StackedBar, index);
}

/* A weight of the bar as the scale has it: as it is, or in percent. */
double stacked_value(const StackedBars *bars, const StackedBar *bar, double weight);

/* A scale that holds every bar with its interval, still to be given its place. */
Scale stacked_scale(const StackedBars *bars);

/* The parts of a bar, each with its value where that fits on a level bar, and the interval of its
 * sum along its middle. `across` is where the bar begins on the other axis. */
void stacked_bar_draw(const StackedBars *bars, const StackedBar *bar, const Scale *scale,
                      Drawing *drawing, const Style *style, double across, double thickness);
