/* The weight of each function, wherever it is called from. */
#pragma once

#include "model/profile.h"

/* Self and total of every symbol, commands and placeholders too, indexed by SymbolId. Figures that
 * the input states are used where there are any. Free with g_free(). */
FunctionWeight *functions_by_symbol(const Profile *profile);

typedef enum {
    RANK_BY_SELF,
    RANK_BY_TOTAL,
} Ranking;

/* The functions that have any weight, or all rows of a table (whose self and total are both the
 * chosen metric, and 0 where that was not counted), as FunctionWeight. Largest first, then by the
 * other figure, then by name; but an ordered table keeps its order. */
GArray *functions_rank(const Profile *profile, Ranking ranking);
