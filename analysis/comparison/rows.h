/* Compares what is tested one by one: the rows of tables, and longest waits. */
#pragma once

#include "analysis/comparison/changes.h"

/* Sets the comparison's total, its causes and the change of each row. All rows share `level`.
 * Returns false if there is no total and no row has a partner. */
bool compare_rows(Comparison *comparison, double level, bool tests_further_columns);

/* The names (SymbolId) of the rows that were measured on one side only, and so are not compared.
 * None where there is a total, since there a missing row did not occur. */
GArray *list_lone_rows(const Comparison *comparison, Side side);
