/* Whether the work changes along time: a category that comes in stretches, and how often. */
#pragma once

#include "analysis/groups/categories.h"

typedef struct {
    SymbolId category;
    size_t count;    /* of its stretches */
    double duration; /* their mean, in seconds */
    double period;   /* from one to the next, or 0 if they are not regular */
    double first;    /* when the first begins */
    double last;     /* when the last ends */
    double from;     /* the heaviest one, in round numbers for --time */
    double to;
    double share;         /* of the weight within the stretches, in percent */
    double share_between; /* and of that between them */
    double weight;
} TimePattern;

/* TimePattern: those that repeat regularly first, and then the heaviest. It is empty for steady
 * work, for too few samples to tell, and for a profile that has no times or only snapshots. */
GArray *time_patterns_find(const Profile *profile, const Groups *categories);

/* "compact_log takes over for 0.25 s of every second", where `name` is the category's. */
char *time_pattern_sentence(const TimePattern *pattern, const Profile *profile, const char *name);

/* "--time 2,2.25". */
NumberText time_pattern_option(const TimePattern *pattern);
