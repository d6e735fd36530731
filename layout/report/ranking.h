/* What the ranked lists of functions, rows and wait sites have in common. */
#pragma once

#include "layout/report/chapter.h"
#include "layout/report/listing.h"

enum { MAX_LISTED = 1000 };

/* The functions or rows as FunctionChange, whose `before` is empty where there is no baseline. */
GArray *ranking_entries(const Chapter *chapter, Ranking ranking);

/* Whether its self or total reaches MIN_LISTED_SHARE, on either side. */
bool ranking_includes(const Chapter *chapter, const FunctionChange *entry, Ranking ranking);

/* Each adds one cell. */
void ranking_add_share(Listing *listing, const Profile *profile, double weight);
void ranking_add_change(Listing *listing, const Comparison *comparison, double before,
                        double after);
void ranking_add_name(Listing *listing, const Chapter *chapter, const char *name);

/* Adds the section, unless `count` is 0. That is how many entries qualified, listed or not. */
void ranking_finish(const Chapter *chapter, const Listing *listing, const char *title,
                    const char *subtitle, size_t count);
