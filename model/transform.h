/* Operations that make a new call tree from an old one. */
#pragma once

#include "model/tree.h"

typedef struct {
    CallTree *tree; /* summed */
    /* For each old node, the new one that took its self weight, or NO_NODE if that was dropped. */
    NodeId *moved_to;
} Transformed;

void transformed_clear(Transformed *transformed);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Transformed, transformed_clear)

/* `renamed` and `matches` are indexed by SymbolId. A frame renamed to NO_SYMBOL is hidden. */
Transformed transform_rename(const CallTree *tree, const SymbolId *renamed);

/* Keeps the stacks that pass through a match, or with `keep` false those that do not. */
Transformed transform_filter(const CallTree *tree, const bool *matches, bool keep);

/* Drops matching frames, whose weight goes to their callers. A stack with no frame left is lost. */
Transformed transform_hide(const CallTree *tree, const bool *matches, uint32_t symbol_count);

/* Starts each stack at its outermost match, and drops those with none. */
Transformed transform_root(const CallTree *tree, const bool *matches);

/* Makes one frame of a function that calls itself, directly or through others: a;f;g;f;h is a;f;h.
 */
Transformed transform_collapse_recursion(const CallTree *tree, uint32_t symbol_count);

/* Merges stacks from the leaf. A new path is followed only while it weighs at least `min_weight`,
 * which spares a chart the paths too thin to draw; with 0 the result is whole. */
Transformed transform_reverse(const CallTree *tree, double min_weight);

/* Sums the callees that weigh less than `min_weight` in one frame of `stand_in`. */
Transformed transform_prune(const CallTree *tree, double min_weight, SymbolId stand_in);

/* The node of `tree` with the frames of `path`, which are nodes of `source`. It is added if new. */
NodeId tree_copy_path(CallTree *tree, const CallTree *source, const GArray *path);
