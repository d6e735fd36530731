/* What a function's box says, and the room that this takes. */
#pragma once

#include "layout/chart.h"

typedef struct {
    Label label;
    Face face;
    NumberText numbers;
    double width;      /* the least for its box */
    double line_width; /* the least in which the numbers stand beside the label, not under it */
    bool has_notable_self;
} BoxText;

/* In ems, between a box's side and its text. */
#define BOX_PADDING 0.45

/* In ems. */
typedef struct {
    double label;
    double label_part; /* of the chart's width, which limits a label too */
    double line;       /* past this, numbers go under their label */
} TextLimits;

/* One for each function of the shortlist. Free with g_free(). */
BoxText *box_texts_new(const ChartRequest *request, const Shortlist *shortlist, TextLimits limits);

/* The height of a function's row in a box of `width`. */
double box_text_height(const Style *style, const BoxText *text, double width);
