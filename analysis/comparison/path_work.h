/* A function's weight on the critical path changes when its work does, but also when another thread
 * becomes the last to end. Its time in all threads tells which it was. */
#pragma once

#include "analysis/comparison/changes.h"

/* By symbol, for a profile of `elapsed`: each function's time on or off the path. NULL for any
 * other, or if the input was read without that. Free with g_free(). */
double *time_in_all_threads(const Profile *path);

/* Beside a thread of 200 ms, one that went from 196 to 204 ms is new on the path, and so is one
 * that went from 100 to 300. This turns a cause like the first into a Move, and gives one like the
 * second its own earlier time. */
void settle_path_causes(Comparison *comparison);

/* The narrowest function with most of the total's change, if that is a place where the search for
 * causes is blind; else NO_SYMBOL. It counts each wait as one sample, and so misses thirty sleeps
 * that went from 10 to 12 ms. And it takes a thread that took over the path for the other's work,
 * moved. */
SymbolId place_of_missed_change(const Comparison *comparison);

/* For a total that stands out: sets FINDING_PARALLELISM if the work is as it was. */
void test_parallelism(Comparison *comparison);
