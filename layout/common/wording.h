/* The sentences that head a figure, and the words and figures that all charts share. */
#pragma once

#include "layout/chart.h"

/* The input's own title, else its name; for a comparison, the verdict. */
char *wording_title(const ChartInput *input);

/* `cpu-clock · 2,357 samples · 1.18 s` */
char *wording_measured(const Profile *profile);

/* The same for all that is drawn; of a comparison, its evidence. */
char *wording_subtitle(const ChartInput *input, bool has_title);

/* How to read a comparison's figures. No option leaves these words out. */
const char *wording_change_meaning(const Comparison *comparison);

/* Appends ` · part`, or just `part` to an empty line. A NULL or empty part adds nothing. */
void wording_append(GString *line, const char *part);

/* Over a column of weights. Times print their own units, so theirs is "time". */
const char *wording_weight_head(const char *unit);
