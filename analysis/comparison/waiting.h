/* What a comparison of stacks says about the time by the clock. */
#pragma once

#include "analysis/comparison/changes.h"

/* Sets `run_length`, and a finding where the runs wait more, run fewer threads at once, or differ
 * only in waiting for a CPU. */
void test_waiting(Comparison *comparison, double level);

/* By symbol, for a profile of `elapsed`: each function's time on or off the critical path. NULL for
 * any other, or if the input was read without that. Free with g_free(). */
double *time_in_all_threads(const Profile *path);

/* Two threads each take 300 ms, and now the second ends 8 ms after the first, not 4 ms before. On
 * the critical path 300 ms are new and 300 ms are gone, while nothing got slower. This turns such
 * causes into moves: those whose time in all threads is as it was, unless the total followed. */
void set_aside_path_moves(Comparison *comparison);

/* Where the total moved by the threshold, and most of that is waiting under one of the program's
 * functions: the narrowest such one. Else NO_SYMBOL. The search for causes counts each wait as a
 * sample, so it misses thirty sleeps that went from 10 to 12 ms, although every run shows it. */
SymbolId place_of_changed_waits(const Comparison *comparison);
