/* One event's section of a report: its rows, and the call chains printed under them.
 *
 * All shares and weights are in percent of the event's total. */
#pragma once

#include "model/pair_index.h"
#include "model/tree.h"

#include <math.h>

/* perf prints two decimals, so a share is off by at most this. */
#define ROUNDING 0.00501

/* Less weight than this is the noise of arithmetic. */
#define NO_WEIGHT 1e-9

#define INLINED_SUFFIX " (inlined)"

typedef uint32_t LinkId;
typedef uint32_t BranchId;
typedef uint32_t FunctionId;

/* A frame of a printed chain. A row's links are in the order of printing, so parents come first. */
typedef struct {
    LinkId parent;  /* a row's head is its own parent */
    SymbolId name;  /* NO_SYMBOL for a row's head, unless perf left out the frame that it is */
    double value;   /* as printed; NAN where the link just continues its parent */
    double weight;  /* set by weigh_chains() */
    double rest;    /* the part of `weight` that goes on to no further link */
    uint32_t forks; /* how many links have this one as their parent */
    bool is_row_symbol;
} Link;

/* Most links only continue their parent, so their numbers are stored once for each run of them. A
 * row's head is a branch by itself. */
typedef struct {
    LinkId parent; /* the last link of an earlier branch */
    LinkId first;
    LinkId last;
    uint32_t forks; /* of the last link */
    double value;   /* of the first */
    double weight;
    double rest; /* of the last */
} Branch;

/* What is stored for each link. */
typedef struct {
    SymbolId name;
    BranchId branch;
    bool is_row_symbol;
} StoredLink;

typedef struct {
    SymbolId command;    /* NO_SYMBOL with no such column */
    SymbolId name;       /* the symbol, else the last sort key */
    SymbolId module;     /* of Report.modules */
    FunctionId function; /* set by report_index() */
    size_t line;
    bool is_kernel;
    bool is_counted_twice; /* the Children of another row of this name hold its samples too */
    double children;       /* with no such column, the same as `self` */
    double self;
    double samples; /* 0 if not known */
    LinkId head;    /* stands for the row itself; its chains hang from it */
    LinkId end;     /* past the row's last link */
    BranchId head_branch;
    BranchId end_branch;
} ReportRow;

/* The rows of one name in one command, added up. */
typedef struct {
    SymbolId name;
    uint32_t command;   /* its place in Report.commands */
    uint32_t first_row; /* the heaviest */
    double self;
    double children;
} Function;

/* Stands for every name that has no row, and weighs nothing. */
#define NO_FUNCTION ((FunctionId)0)

typedef struct {
    SymbolId name; /* NO_SYMBOL with no such column */
    double self;   /* the sum of Self */
    double weight; /* what it is known to weigh: that, or its largest Children */
} Command;

typedef struct {
    Symbols *names;   /* as perf spells them, so `f (inlined)` is not `f` */
    Symbols *modules; /* as the rows spell them, which may be empty */
    SymbolId truncated;
    SymbolId not_listed; /* also stands for perf's `[...]` */
    GArray *rows;
    GArray *links; /* StoredLink */
    GArray *branches;
    size_t max_row_links;

    /* Filled by report_index(). */
    GArray *commands;
    GArray *functions;
    PairIndex *function_ids; /* by command and name */

    double total;        /* the event count, or 0 */
    double lost_samples; /* of the whole recording, and only in its first section */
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

/* Gives the row its head. */
void report_add_row(Report *report, ReportRow row);

/* Adds a link to the last row. `parent` is its head, its last link, or one that has forks. */
LinkId report_add_link(Report *report, LinkId parent, SymbolId name, double value);

/* Drops the rows from `count` on. */
void report_keep_rows(Report *report, size_t count);

/* Leaves each row with its head alone. */
void report_drop_chains(Report *report);

double report_sum_of_self(const Report *report);

/* Whether Self falls further short of 100 than rounding explains. */
bool report_lacks_rows(const Report *report);

void report_index(Report *report);

FunctionId report_find(const Report *report, SymbolId command, SymbolId name);

/* The node under which a command's frames go in `tree`. */
static inline NodeId command_node(CallTree *tree, SymbolId command)
{
    return command == NO_SYMBOL ? ROOT : tree_child(tree, ROOT, command);
}

static inline ReportRow *report_row(const Report *report, size_t row)
{
    return &g_array_index(report->rows, ReportRow, row);
}

static inline const Function *report_function(const Report *report, FunctionId function)
{
    return &g_array_index(report->functions, Function, function);
}

static inline const Command *report_command(const Report *report, size_t command)
{
    return &g_array_index(report->commands, Command, command);
}

static inline Branch *report_branch(const Report *report, BranchId branch)
{
    return &g_array_index(report->branches, Branch, branch);
}

static inline StoredLink *report_stored_link(const Report *report, LinkId link)
{
    return &g_array_index(report->links, StoredLink, link);
}

/* The branch that `branch` forks from; itself for a row's head. */
static inline BranchId report_parent_branch(const Report *report, BranchId branch)
{
    return report_stored_link(report, report_branch(report, branch)->parent)->branch;
}

static inline Link report_link(const Report *report, LinkId id)
{
    const StoredLink *link = report_stored_link(report, id);
    const Branch *branch = report_branch(report, link->branch);
    return (Link){
        .parent = id == branch->first ? branch->parent : id - 1,
        .name = link->name,
        .value = id == branch->first ? branch->value : (double)NAN,
        .weight = branch->weight,
        .rest = id == branch->last ? branch->rest : 0,
        .forks = id == branch->last ? branch->forks : 1,
        .is_row_symbol = link->is_row_symbol,
    };
}

static inline bool report_has_chains(const Report *report)
{
    return report->links->len > report->rows->len;
}

static inline bool row_has_chains(const ReportRow *row)
{
    return row->end > row->head + 1;
}

static inline bool report_is_inlined(const Report *report, SymbolId name)
{
    return report->names->items[name].is_inlined;
}

static inline bool report_starts_chain(const Report *report, const ReportRow *row, LinkId id)
{
    return id == row->head || report_link(report, report_link(report, id).parent).name == NO_SYMBOL;
}
