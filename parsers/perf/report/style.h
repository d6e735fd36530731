/* Stage 3: telling how perf printed the chains, which a report does not say. */
#pragma once

#include "parsers/perf/report/report.h"

typedef enum {
    MODE_NONE,
    MODE_LIST,    /* flat or folded: each chain whole, with its share of the total */
    MODE_GRAPH,   /* a tree, in shares of the total */
    MODE_FRACTAL, /* a tree, in shares of the parent's callees */
} ChainMode;

typedef enum {
    ORDER_CALLER, /* outermost frame first */
    ORDER_CALLEE,
} ChainOrder;

typedef struct {
    ChainMode mode;
    ChainOrder order;
    bool rows_overlap;      /* Children counts a sample in the row of each of its frames */
    bool omits_first_frame; /* perf does, where the symbol is the first sort key */
} Style;

/* Whether processes or threads are known to start in a function of this name. */
bool is_entry_point(const Symbol *name);

/* Needs report_index(), and shares in place of counts. */
Style detect_style(const Report *report);

/* The title of a column that the report lacks, and without which its chains cannot be put together;
 * else NULL. */
const char *column_that_chains_need(const Report *report, Style style);

/* Gives each row's head the name of the frame that perf left out there, if it did. */
void restore_first_frames(Report *report, Style style);
