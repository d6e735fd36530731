/* What a flame graph says about a frame: `name (1,234 samples, 5.67%)`. */
#pragma once

#include "model/span.h"

typedef struct {
    Span name;
    Span unit;
    double weight;
    double percent;  /* NAN if none is given */
    bool has_change; /* it ends as a differential graph's does: `5.67%; +1.20%)` */
} Tooltip;

/* False unless `text` ends with the figures. The spans point into it. */
bool tooltip_parse(Span text, Tooltip *tooltip);

/* Whether it has the name and the share of the frame that stands for the total. */
bool tooltip_is_total(const Tooltip *tooltip);

/* False for the titles that the tools give a picture when its author gives none. */
bool picture_title_is_chosen(Span title);
