/* Linking the tokens under a row into its chains. */
#pragma once

#include "parsers/perf/report/report.h"
#include "parsers/perf/report/tokens.h"

typedef struct {
    Report *report;
    bool is_collapsed;
    GArray *open;          /* the branches from the row's head to the latest token */
    bool has_larger_forks; /* some value has exceeded its parent's, as in fractal mode */

    bool has_row;
    char name_separator; /* of the names of a folded chain */
    bool is_unfolded;    /* the browser shows the row's chains */
    bool is_indented;    /* so that columns say where a branch belongs; else its bars do */
    bool after_gap;
    bool lost_sibling; /* a `|--` promised a branch that never came */
} ChainReader;

void chain_reader_init(ChainReader *chains, Report *report, bool is_collapsed);
void chain_reader_clear(ChainReader *chains);

/* What follows belongs to the report's last row, which was read from `row`. `separator` is that of
 * -t, or 0. */
void chains_begin(ChainReader *chains, const Token *row, char separator);

/* What follows belongs to no row. False if the last row's chains broke off. */
bool chains_end(ChainReader *chains);

typedef enum {
    CHAIN_USED,
    CHAIN_PASSED, /* a gap, or text that belongs to no chain */
    CHAIN_BROKEN, /* part of a chain that has no place; nor has the rest of that row's chains */
} ChainResult;

/* Takes any token but a row or a comment. */
ChainResult chains_read(ChainReader *chains, const Token *token);
