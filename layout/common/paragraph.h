/* Breaks running text and long names into lines. */
#pragma once

#include "layout/common/draw.h"

/* No glyph that takes room has more bytes for its width. So of a name of a megabyte, a line of 30
 * ems needs only the first 600 bytes measured. */
#define MAX_BYTES_PER_EM 20

/* The lines (char *) of `text` in `width`, broken at spaces. A word, or a number with its unit,
 * is split only where it is longer than a line. If there are more than `max_lines`, the last ends
 * in an ellipsis. */
GPtrArray *paragraph_wrap(const Style *style, Pen pen, const char *text, double width,
                          size_t max_lines);

/* Draws the lines down from the top of `box`, as many as its height takes but at least one. Returns
 * the height used. */
double draw_paragraph(Drawing *drawing, const Style *style, Box box, Pen pen, const char *text);

double paragraph_line_height(const Style *style, Pen pen);

/* Where a line of a name may end. Each allows the ones before it too. */
typedef enum {
    BREAK_AT_PART,    /* a space, or between a namespace, a class, a function and its arguments */
    BREAK_AT_WORD,    /* after an underscore or a hyphen */
    BREAK_AT_CAPITAL, /* inside camelCase */
    BREAK_ANYWHERE,
} BreakRule;

typedef struct {
    Face face;
    double width;
    unsigned max_lines;
    BreakRule loosest;
} LineLimits;

/* `name` with newlines, in the fewest lines and then by the strictest rule; NULL if it cannot keep
 * within the limits. A space at a break is dropped. */
char *wrap_name(const Style *style, const char *name, LineLimits limits);
