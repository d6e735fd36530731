/* Fills a roster from tables, stacks or waits. */
#pragma once

#include "layout/bars/roster.h"

/* Grouped as the options ask, and ranked. */
Roster *gather_roster(const ChartInput *input, const ChartOptions *options);
