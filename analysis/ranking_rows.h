/* Which rows a ranking has, and their values. analysis/ranking.c puts them in order. */
#pragma once

#include "analysis/ranking.h"

/* Fills `rows` and `sums`. `members` are the symbols of the inputs before any grouping. */
void ranking_gather_rows(Ranking *ranking, const Symbols *members);
