/* A table of percentiles as a distribution. The values that lie between two listed ones count as
 * the higher, so each listed percentile comes back, and any other is an upper bound. */
#pragma once

#include "parsers/common/reader.h"

typedef struct {
    double rank; /* how many values are no greater */
    double value;
} RankedValue;

/* By nearest rank, as distribution_percentile() has it. */
double rank_of_percentile(double percent, double count);

/* Adds `ranked` (of RankedValue, which it sorts) to `distribution`. What is left of `count` goes to
 * an open bucket. */
void add_ranked_values(Distribution *distribution, GArray *ranked, double count);

void note_listed_percentiles(Reader *reader);
