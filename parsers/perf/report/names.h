/* A row and a chain may spell one function in different ways, and two functions alike. */
#pragma once

#include "parsers/perf/report/report.h"

/* The id of a frame's name, which is not empty. An address gets one spelling, and a source position
 * is dropped. */
SymbolId report_name(Report *report, Span name);

/* In rows, -t turns its separator into a full stop. This names such rows as chains do. */
void restore_separators(Report *report, char separator);

/* Sets `is_row_symbol` on every link. A row whose symbol was cut short, or is longer than a chain
 * can print, first takes the name that its chains have. */
void mark_row_symbols(Report *report);

/* With no symbol, a row's own time has its address within the file, where chains, and the rows that
 * only Children brings in, have the address in memory. Where a place has a row for each, this gives
 * both the name that chains use. */
void pair_address_rows(Report *report);

/* Chains name no modules, so a name in a chain is taken for the heaviest function of that name in
 * its command. For rows that do not overlap, this gives the others a name of their own, also at
 * the end of their chains. */
void separate_names_by_module(Report *report);
