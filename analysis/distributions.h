/* Which distributions are shown, and the numbers that they are compared by. */
#pragma once

#include "model/profile.h"

/* One line of a chart, or one row of percentiles. */
typedef struct {
    char *name;             /* of the input, of its call, or of both */
    const Symbol *function; /* if the name is just that; else NULL */
    const Profile *profile;
    const Series *series;
} NamedSeries;

/* Fails if the profile has no values, or has them in a unit that differs from `first`'s. The
 * message advises how to run `command`. */
bool distributions_check(const Profile *profile, const Profile *first, const char *command,
                         GError **error);

/* NamedSeries of all inputs, at most `max_count` unless there are more inputs. Of the durations of
 * calls they are those that take most time, and the same calls for each input. */
GArray *choose_series(const Profile *const *profiles, size_t count, size_t max_count);

/* Counts the rows of buckets anew if a selection of series, or a change of unit, has made those of
 * any profile untrue. They then all have the same rows. Fails if no series is left. */
bool recount_bucket_rows(Profile *const *profiles, size_t count, GError **error);

/* Replaces the table of a distribution by one of its median and its tail: p99, or for a rate p1.
 * They are readings that vary over its runs. A row is `p50`, or with `names_series` `read p50`. */
void tabulate_percentiles(Profile *profile, bool names_series);

/* After that, adds a row `throughput` for each series that states one. Its latencies alone may not
 * show a fall: fio's are those of completion, and stay as they were if submitting gets slow. */
void tabulate_throughput(Profile *profile, bool names_series);
