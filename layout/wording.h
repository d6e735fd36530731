/* The sentences that head a figure. */
#pragma once

#include "layout/chart.h"

/* The input's own title, else its name; for a comparison, which is which and how the total moved.
 */
char *wording_title(const Subject *subject);

/* What the weights are of: "CPU time", "waiting", "cycles". */
const char *wording_quantity(const Profile *profile);

/* `cpu-clock · 2,357 samples · 1.18 s` */
char *wording_measured(const Profile *profile);

/* The same for a subject, with how to read a comparison. Empty for several inputs. */
char *wording_subtitle(const Subject *subject, bool has_title);

/* Appends ` · part`, or just `part` to an empty line. A NULL or empty part adds nothing. */
void wording_append(GString *line, const char *part);
