/* A thin timeline for each thread, where threads differ. */
#pragma once

#include "layout/timeline/step_area.h"

typedef struct {
    char *name;
    double start;
    TimeSeries *series;
    TimeSeries *path; /* its time on the critical path, in the first part; or NULL */
} Lane;

/* An array of Lane. */
GArray *lanes_new(void);

/* In the order in which they start, and those that start in the same step by name. */
void lanes_sort(GArray *lanes, double step);

/* Lanes of categories: at most `room`. Threads that differ only in a number share one if they do
 * the same at the same times, or if there are too many. There are none where all threads are alike.
 * `left_out` gets how many busy threads have none although others do. */
GArray *lanes_of_categories(const Profile *profile, const Groups *categories, double step,
                            size_t room, size_t *left_out);
