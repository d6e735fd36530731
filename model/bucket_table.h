/* The rows of a profile that is a distribution, so that it can be listed and drawn as bars. */
#pragma once

#include "model/profile.h"

/* The ranges (Bucket) of rows that hold the values of all the profiles: one for each power of two,
 * such as [512, 1024), and one each for zeros and for an overflow. */
GArray *doubling_rows(const Profile *const *profiles, size_t count);

/* The same, but the histograms' own buckets; NULL unless those are few and do not overlap. */
GArray *histogram_rows(const Profile *const *profiles, size_t count);

/* Replaces the table by an ordered one of those rows. They count the values of all series in the
 * column `heading`, for runs as their mean; where there are several series, each also has a column.
 * A range of a histogram goes to the row of its upper end. The names end in `unit` unless it is
 * NULL. */
void profile_count_in_rows(Profile *profile, const GArray *rows, const char *heading,
                           const char *unit);

/* False once the rows count other values than the distributions have, or in another unit. */
bool profile_rows_match_values(const Profile *profile);
