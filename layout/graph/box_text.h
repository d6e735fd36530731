/* What a function's box says, and the room that this takes. */
#pragma once

#include "layout/chart.h"
#include "model/shortlist.h"

typedef struct {
    const char *label; /* lives as long as the labeler */
    NumberText figures;
    Face face;
    bool has_two_lines; /* the figures stand under the label, not beside it */
    double width;       /* of the box */
    double height;
} BoxText;

/* In ems, between a box's side and its text. */
#define BOX_PADDING 0.45

/* In ems. */
typedef struct {
    double label;
    double label_part; /* of the chart's width, which limits a label too */
    double line;       /* past this, figures go under their label */
} TextLimits;

/* One for each function of the shortlist. Free with g_free(). */
BoxText *box_texts_new(const ChartRequest *request, const Shortlist *shortlist, TextLimits limits);
