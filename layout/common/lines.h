/* Series as lines, with their dashes, markers, whiskers and bands: for distributions, curves and
 * counters.
 *
 * Add the lines, choose those that are shown, give them points, and draw them on two scales.
 * line_axes.h lays out such scales, and line_names.h says which line is which. */
#pragma once

#include "layout/chart.h"
#include "layout/common/scale.h"

/* In the units of the scales. */
typedef struct {
    double x;
    double y;      /* NAN for a gap in the line */
    double margin; /* from `y` to either end of its whisker; 0 or NAN for none */
} LinePoint;

typedef struct {
    Color color;
    Color ink; /* the same hue, legible as text */
    Stroke stroke;
    size_t marker;    /* which of SERIES_COUNT shapes */
    bool has_markers; /* a few along its way, where there are more lines than dashes */
    bool is_muted;    /* --highlight matches others */
} LineLook;

typedef struct {
    char *name;
    const Symbol *function; /* if the name is just that; else NULL */
    /* What it shows, numbered from 0, and of which input. Lines of one subject stand together and
     * share a hue. */
    size_t subject;
    size_t side;
    const void *source; /* for the chart's own use */

    GArray *points;    /* LinePoint */
    GArray *band;      /* Point: the outline of an area behind it, in the units of the scales */
    bool marks_points; /* each is a measurement of its own */

    LineLook look; /* from lines_choose() */
    Label label;   /* from lines_fit_names() */
} SeriesLine;

/* An array of SeriesLine. */
GArray *lines_new(void);

/* Copies the name. The line is valid until the next is added. */
SeriesLine *lines_add(GArray *lines, const char *name, size_t subject, size_t side);

static inline SeriesLine *line_at(const GArray *lines, size_t index)
{
    return &g_array_index(lines, SeriesLine, index);
}

static inline void line_add_point(SeriesLine *line, double x, double y)
{
    g_array_append_vals(line->points, &(LinePoint){x, y, 0}, 1);
}

/* Fails for more inputs than lines can tell apart, with `instead` as the advice. */
bool lines_check_count(const ChartInput *input, const char *instead, GError **error);

/* Keeps whole subjects: those that --highlight matches and then the first ones, as many as --top
 * allows and as have at most `max_lines` lines, but at least one. Gives the lines their looks.
 * Returns how many subjects it kept. */
size_t lines_choose(GArray *lines, const ChartRequest *request, size_t max_lines);

typedef struct {
    const ChartRequest *request;
    Scale across;
    Scale up;
} LineAxes;

/* The area between the ends of the scales. */
static inline Box line_axes_box(const LineAxes *axes)
{
    return (Box){axes->across.start, axes->up.start - axes->up.length, axes->across.length,
                 axes->up.length};
}

/* Where the line runs on the page (PathStep), as far as it is within the scales. */
GArray *line_trace(const LineAxes *axes, const SeriesLine *line);

/* The point of a trace that lies `part` of the way along it. The trace is not empty. */
Point trace_point_at(const GArray *trace, double part);

/* Shortens a segment to what lies in `box`. Returns false if nothing does. */
bool clip_segment(Point *from, Point *to, Box box);

/* Bands lie under the grid, and lines over it. */
void lines_draw_bands(Drawing *drawing, const LineAxes *axes, const GArray *lines);
void lines_draw(Drawing *drawing, const LineAxes *axes, const GArray *lines);

/* A short piece of a line, as a table or a legend shows it. `left` is the middle of its left end.
 */
double line_key_width(const Style *style);
void line_draw_key(Drawing *drawing, const Style *style, const SeriesLine *line, Point left);

void draw_marker(Drawing *drawing, const Style *style, const LineLook *look, Point center);
