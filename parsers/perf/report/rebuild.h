/* Stage 4: one call tree from the weighed chains of all rows.
 *
 * Its symbols are the report's names, and its `self` weights are in percent. */
#pragma once

#include "parsers/perf/report/style.h"

/* Less weight than this is the noise of arithmetic. */
#define NO_WEIGHT 1e-9

/* The caller checks `exceeded`. */
CallTree *rebuild_tree(const Report *report, Style style);

/* The three ways in which that is done, and what they share. */

/* Rows that do not overlap: every chain is added. */
void rebuild_disjoint(const Report *report, Style style, CallTree *tree);

/* Overlapping rows in caller order: the rows of the roots hold the tree. */
void rebuild_top_down(const Report *report, Style style, CallTree *tree);

/* Overlapping rows in callee order: each row gives the weight of the paths that end in it. */
void rebuild_bottom_up(const Report *report, Style style, CallTree *tree);

/* Counts a frame of a chain that is being turned round. Chains that share their start share nothing
 * once they are, so a small file can ask for endless work: past the limit this fails the tree. */
bool may_reverse_frame(CallTree *tree, size_t *frames_so_far);
