/* Maps values to positions, across or upwards, and draws the round numbers along the way.
 *
 *     Scale scale = {0, largest, unit, .start = left, .length = width};
 *     scale_round_near(&scale, style);
 *     scale_draw_axis(&scale, drawing, style, bottom, AXIS_AFTER);
 */
#pragma once

#include "layout/common/draw.h"

enum { MAX_TICKS = 32 };

typedef struct {
    double value;
    NumberText label; /* empty for a tick that has no number */
} Tick;

typedef struct {
    Tick items[MAX_TICKS + 1];
    size_t count;
} Ticks;

typedef struct {
    double low;
    double high;
    const char *unit;
    double start;  /* where `low` lies: the left end, or the bottom if it is upright */
    double length; /* in points */
    bool is_upright;
    bool is_log;
    bool is_signed;   /* of changes, whose numbers carry their sign */
    bool is_whole;    /* of counts, which have no tick between two whole numbers */
    bool labels_end;  /* `high` gets a number even if it is not round */
    double overhang;  /* how far a number may reach past either end */
    const char *noun; /* follows the last number, as in "2 CPUs"; or NULL */
    /* Of percentiles under 100, with the same room for each further nine: 0, 90, 99, 99.9. */
    bool is_tail;
    const Ticks *ticks; /* in rising order, to stand in place of the round numbers; or NULL */
} Scale;

/* Starts at the round number at or under `min`, which is above 0. */
Scale scale_logarithmic(double min, double max, const char *unit);

/* The same, but it ends at the nearest 1, 2 or 5 beyond either value, for lines that should fill
 * it.
 */
Scale scale_logarithmic_around(double min, double max, const char *unit);

/* Moves an end of a linear scale out to a tick that it nearly reaches. Needs the length. */
void scale_round_near(Scale *scale, const Style *style);

/* The x, or on an upright scale the y. A value beyond either end lies at that end. */
double scale_position(const Scale *scale, double value);
bool scale_contains(const Scale *scale, double value);

/* The same as if the scale went on past its ends. Zero on a logarithmic one is far, but finite. */
double scale_extrapolate(const Scale *scale, double value);

/* The value that lies `part` of the way along, from 0 to 1. */
double scale_value_at(const Scale *scale, double part);

/* The smallest round step that divides `span` into at most `max_steps`: 1, 2, 2.5 or 5 times a
 * power of ten, or for bytes a power of two. */
double scale_round_step(double span, const char *unit, double max_steps);

/* Below, `from`, `to` and `at` lie across the scale: they are y, or on an upright scale x. */

/* A line through each tick, darker at zero. */
void scale_draw_grid(const Scale *scale, Drawing *drawing, const Style *style, double from,
                     double to);

/* The numbers that have room. `at` is the middle of their line, or if upright their right edge. */
void scale_draw_numbers(const Scale *scale, Drawing *drawing, const Style *style, double at);

typedef enum {
    AXIS_BEFORE, /* above, or at the left */
    AXIS_AFTER,  /* below, or at the right */
} AxisSide;

/* A rule, ticks and numbers. They reach from `at` to that side, as far as the functions below say.
 */
void scale_draw_axis(const Scale *scale, Drawing *drawing, const Style *style, double at,
                     AxisSide side);
double scale_axis_height(const Style *style);
double scale_axis_width(const Scale *upright, const Style *style);

/* A 95% interval from `low` to `high`, as a line with two caps. Draws nothing if either is NAN. */
void scale_draw_interval(const Scale *scale, Drawing *drawing, const Style *style, double at,
                         double low, double high);

/* The same in the colour of a series. */
void scale_draw_whisker(const Scale *scale, Drawing *drawing, const Style *style, double at,
                        double low, double high, Color color);
