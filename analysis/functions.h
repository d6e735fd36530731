/* The weight of each function, wherever it is called from. */
#pragma once

#include "model/profile.h"

/* Self and total of every symbol, commands and placeholders too, indexed by SymbolId. Figures that
 * the input states are used where there are any. Free with g_free(). */
FunctionWeight *functions_by_symbol(const Profile *profile);

typedef enum {
    RANK_BY_SELF,
    RANK_BY_TOTAL,
} RankBy;

/* The call path in which a function weighs most; NO_NODE if it has no weight. */
NodeId heaviest_node_of(const Profile *profile, SymbolId function, RankBy by);

/* Sorts FunctionWeight by total, the largest first. */
int compare_function_totals(gconstpointer left, gconstpointer right);
