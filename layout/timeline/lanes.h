/* A thin timeline for each busy thread. */
#pragma once

#include "layout/timeline/step_area.h"

typedef struct {
    char *name;
    TimeSeries *series;
} Lane;

/* Lane, in the order in which the threads start: at most `room`, and none for a single thread.
 * Where there are more, threads that differ only in a number share a lane. `left_out` gets how many
 * busy threads have none. */
GArray *lanes_new(const Profile *profile, const Categories *categories, double step, size_t room,
                  size_t *left_out);
