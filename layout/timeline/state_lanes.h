/* Lanes that show each thread running and waiting, and where the critical path goes. */
#pragma once

#include "layout/timeline/lanes.h"

/* Whether its metric is elapsed or wall, from the scheduler's events. */
bool profile_has_thread_states(const Profile *profile);

/* The parts of such a lane: running, and the kinds of wait. */
Palette state_palette(const ChartRequest *request);

/* At most `room` lanes, which is 1 or more. Their weights are seconds. Where there are more
 * threads, those of one name that follow each other share a lane, as the jobs of a build do, and
 * the least important are together in the last. Adds notes on what is missing to `plot`. */
GArray *lanes_of_states(const Profile *profile, double step, size_t room, Plot *plot);
