/* One event's section of a report: its rows, and the call chains printed under them.
 *
 * All shares and weights are in percent of the event's total. */
#pragma once

#include "model/tree.h"

/* perf prints two decimals, so a share is off by at most this. */
#define ROUNDING 0.00501

#define INLINED_SUFFIX " (inlined)"

typedef uint32_t LinkId;

/* A frame of a printed chain. A row's links are in the order of printing, so parents come first. */
typedef struct {
    LinkId parent;
    SymbolId name;   /* NO_SYMBOL for a row's head, unless perf left out the frame that it is */
    double value;    /* as printed; NAN where the link just continues its parent */
    double weight;   /* set by weigh_chains() */
    double rest;     /* the part of `weight` that goes on to no further link */
    uint32_t forks;  /* how many links have this one as their parent */
    bool is_subject; /* it is the row's own symbol */
} Link;

typedef struct {
    SymbolId command; /* NO_SYMBOL with no such column */
    SymbolId name;    /* the symbol, else the last sort key */
    size_t line;
    Span module;
    bool is_kernel;
    bool is_counted_twice; /* the Children of another row of this name hold its samples too */
    double children;       /* with no such column, the same as `self` */
    double self;
    double samples; /* 0 if not known */
    LinkId head;    /* stands for the row itself; its chains hang from it */
    LinkId end;     /* past the row's last link */
} Row;

typedef struct {
    Symbols *names; /* as perf spells them, so `f (inlined)` is not `f` */
    SymbolId truncated;
    SymbolId not_listed; /* also stands for perf's `[...]` */
    GArray *rows;
    GArray *links;
    /* A node for each command and under it one for each name that has a row, with Self and Children
     * as `self` and `total`. A command's `self` is the sum of Self, and its `total` what it is
     * known to weigh. Filled by report_index(). */
    CallTree *index;

    double total; /* the event count, or 0 */
    double samples;
    double samples_step; /* 1000 where they are given as `71K`, which drops the rest */

    bool has_children;
    bool has_symbols;
    bool symbol_is_first_key;
    bool has_trees; /* chains fork, where flat and folded ones are each listed whole */
    bool has_flat_chains;
    bool has_counts; /* the values of chains are counts or periods */
    size_t cut_line; /* where a chain breaks off, or 0 */
} Report;

Report *report_new(void);
void report_free(Report *report);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Report, report_free)

/* Sets the row's `head` and `end`. */
void report_add_row(Report *report, Row row);

/* Adds a link to the last row. */
LinkId report_add_link(Report *report, LinkId parent, SymbolId name, double value);

/* Leaves each row with its head alone. */
void report_drop_chains(Report *report);

double report_sum_of_self(const Report *report);

/* Whether Self falls further short of 100 than rounding explains. */
bool report_lacks_rows(const Report *report);

void report_index(Report *report);

/* The node in `index` of a name's rows in one command, or NULL. */
const Node *report_find(const Report *report, SymbolId command, SymbolId name);

/* The node under which a command's frames go in `tree`. */
static inline NodeId command_node(CallTree *tree, SymbolId command)
{
    return command == NO_SYMBOL ? ROOT : tree_child(tree, ROOT, command);
}

static inline Row *report_row(const Report *report, size_t row)
{
    return &g_array_index(report->rows, Row, row);
}

static inline Link *report_link(const Report *report, LinkId link)
{
    return &g_array_index(report->links, Link, link);
}

static inline bool row_has_chains(const Row *row)
{
    return row->end > row->head + 1;
}

static inline bool report_is_inlined(const Report *report, SymbolId name)
{
    return report->names->items[name].is_inlined;
}
