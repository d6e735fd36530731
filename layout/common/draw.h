/* Text and shapes in a style. */
#pragma once

#include "layout/common/style.h"
#include "model/profile.h"

typedef enum {
    ALIGN_LEFT,
    ALIGN_CENTER,
    ALIGN_RIGHT,
} Align;

typedef struct {
    Color color;
    Face face;
    Align align;
    double size;     /* 0 for the style's font size */
    bool is_upright; /* it reads upwards, and further lines stand to the right */
} Pen;

double text_width(const Style *style, const char *text, Face face);
double pen_width(const Style *style, Pen pen, const char *text);

/* `at` is in the middle of the first line's height. Texts that are `style->line` apart never touch.
 * A newline in `text` starts a further line, `style->label_line` on. Returns the first line. */
ItemId draw_text(Drawing *drawing, const Style *style, Point at, Pen pen, const char *text);

/* The same on an area of that paint, whose hatching stops short of the text. */
ItemId draw_text_on(Drawing *drawing, const Style *style, Point at, Pen pen, const char *text,
                    Box area, Paint paint);

/* Where the longest line of a level text that was drawn ends. */
double text_right(const Drawing *drawing, ItemId text);

/* An area, with its hatching and, in a grey theme, its outline. */
void draw_area(Drawing *drawing, const Style *style, Box box, Paint paint);

/* Only the hatching, if the paint has any. It runs on across neighbours. */
void draw_hatching(Drawing *drawing, const Style *style, Box box, Paint paint);

/* A hairline along the inside of `box`. */
void draw_outline(Drawing *drawing, const Style *style, Box box, Color color);

/* Hairlines, centred on `y` or `x`. */
void draw_horizontal_rule(Drawing *drawing, const Style *style, double left, double right, double y,
                          Color color);
void draw_vertical_rule(Drawing *drawing, const Style *style, double x, double top, double bottom,
                        Color color);

void draw_dot(Drawing *drawing, Point center, double radius, Color color);

/* Adds the tooltip `name (1,234 unit, 5.67%)` for a weight of `profile`. */
void draw_tooltip(Drawing *drawing, const Profile *profile, const char *name, double weight,
                  Box box, ItemId label);

/* The same where the unit is the row's own; `share` is in percent, or NAN. */
void draw_tooltip_in_unit(Drawing *drawing, const char *name, double weight, const char *unit,
                          double share, Box box, ItemId label);

/* A path that grows: an array of PathStep. One of fewer than two steps draws nothing. */
void path_add(GArray *path, StepKind kind, Point to);
void draw_path(Drawing *drawing, const GArray *path, Stroke stroke, Color color);

/* The next corner of an outline, or its first. */
static inline void path_extend(GArray *path, Point to)
{
    path_add(path, path->len > 0 ? STEP_LINE : STEP_MOVE, to);
}
