/* Frames with no symbol. A row's own time has its address within the file, where chains, and the
 * rows that only Children brings in, have the address in memory. */
#pragma once

#include "parsers/perf/report/report.h"

/* The id of an address, however it is spelled; NO_SYMBOL if `name` is none. */
SymbolId address_name(Report *report, Span name);

/* Whether two names can be the two addresses of one place. */
bool may_be_same_place(const Symbol *a, const Symbol *b);

/* Where a place has a row for each address, gives both rows the name that chains use. */
void pair_address_rows(Report *report);
