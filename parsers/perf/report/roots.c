#include "parsers/perf/report/roots.h"

/* A root ends at least this part of what the heaviest root of its command ends. */
#define ROOT_PART 0.25
/* A report with branches this small was printed with no threshold. */
#define UNPRUNED_BRANCH 0.1

bool report_is_pruned(const Report *report, Style style)
{
    if (style.mode == MODE_FRACTAL)
        return false;
    bool has_small_branch = false;
    for (size_t i = 0; i < report->rows->len; i++) {
        const ReportRow *row = report_row(report, i);
        if (!row_has_chains(row) && row->children > UNPRUNED_BRANCH)
            return true;
        for (BranchId id = row->head_branch + 1; id < row->end_branch; id++)
            has_small_branch |= report_branch(report, id)->weight < UNPRUNED_BRANCH;
    }
    return !has_small_branch;
}

double min_printed_value(const Report *report)
{
    double smallest = 100;
    for (BranchId id = 0; id < report->branches->len; id++) {
        const Branch *branch = report_branch(report, id);
        if (report_stored_link(report, branch->first)->name != report->not_listed)
            smallest = fmin(smallest, branch->value);
    }
    return smallest;
}

/* What the chains in callee order say of one name in one command. */
typedef struct {
    uint32_t command; /* its place in Report.commands */
    double ending;    /* the weight of the chains that end at it */
    bool is_called;
} ChainEnds;

typedef struct {
    PairIndex *ids;        /* by command and name */
    GArray *ends;          /* ChainEnds */
    bool *is_called;       /* for each name: in some command */
    double *heaviest_root; /* for each command: the largest `ending` of a name with no caller */
} EndCounts;

/* A chain that gets no further than a sampled function says nothing, for that is how one with many
 * small callers looks. */
static void count_ends(const Report *report, EndCounts *counts)
{
    for (size_t i = 0; i < report->rows->len; i++) {
        const ReportRow *row = report_row(report, i);
        const Function *function = report_function(report, row->function);
        for (LinkId id = row->head; id < row->end; id++) {
            const Link link = report_link(report, id);
            if (link.name == NO_SYMBOL)
                continue;
            const uint32_t place =
                pair_index_add(counts->ids, row->command, link.name, counts->ends);
            ChainEnds *ends = &g_array_index(counts->ends, ChainEnds, place);
            ends->command = function->command;
            ends->ending += link.is_row_symbol && function->self > 0 ? 0 : link.rest;
            ends->is_called |= link.weight > link.rest;
            counts->is_called[link.name] |= ends->is_called;
        }
    }
    for (guint i = 0; i < counts->ends->len; i++) {
        const ChainEnds *ends = &g_array_index(counts->ends, ChainEnds, i);
        double *heaviest = &counts->heaviest_root[ends->command];
        *heaviest = ends->is_called ? *heaviest : fmax(*heaviest, ends->ending);
    }
}

static bool is_root(const Report *report, const EndCounts *counts, SymbolId command, SymbolId name)
{
    const ChainEnds *ends =
        &g_array_index(counts->ends, ChainEnds, pair_index_find(counts->ids, command, name));
    if (ends->is_called)
        return false;
    return is_entry_point(&report->names->items[name]) ||
           (!counts->is_called[name] && ends->ending >= MIN_UNPROVEN_ROOT &&
            ends->ending >= ROOT_PART * counts->heaviest_root[ends->command]);
}

/* A pruned tree does not mark where it was pruned. But a root never has a caller, and many stacks
 * end in it. */
static void find_roots_of_pruned(const Report *report, bool *is_outermost)
{
    g_autoptr(PairIndex) ids = pair_index_new();
    g_autoptr(GArray) ends = g_array_new(false, true, sizeof(ChainEnds));
    g_autofree bool *is_called = g_new0(bool, report->names->count);
    g_autofree double *heaviest_root = g_new0(double, report->commands->len);
    EndCounts counts = {ids, ends, is_called, heaviest_root};
    count_ends(report, &counts);
    for (size_t i = 0; i < report->rows->len; i++) {
        const ReportRow *row = report_row(report, i);
        for (BranchId id = row->head_branch; id < row->end_branch; id++) {
            const SymbolId name = report_stored_link(report, report_branch(report, id)->last)->name;
            is_outermost[id] = name != NO_SYMBOL && is_root(report, &counts, row->command, name);
        }
    }
}

/* At a row's first fork, `[...]` holds both the callers too small to print and the stacks that end
 * there. Where a single sample would have been printed, it is only the latter. */
static bool is_never_pruned(const Report *report, Link link, double min_value)
{
    const double samples = report_link(report, link.parent).weight / 100 * report->samples;
    return samples > 0 && 100 / samples >= min_value;
}

static void find_roots_of_marked(const Report *report, Style style, bool *is_outermost)
{
    const double min_value = min_printed_value(report);
    for (BranchId id = 0; id < report->branches->len; id++) {
        const Link link = report_link(report, report_branch(report, id)->last);
        if (link.name == report->not_listed)
            is_outermost[id] =
                style.mode == MODE_FRACTAL && is_never_pruned(report, link, min_value);
        else
            is_outermost[id] =
                link.name != NO_SYMBOL && (link.forks == 0 || style.mode == MODE_GRAPH);
    }
}

/* Nothing marks a cut between two names. So where rows are missing, the last name of all is a root
 * only if it is known as one, or ends another chain too. */
static bool last_chain_may_be_cut(const Report *report)
{
    const LinkId last = report->links->len - 1;
    const SymbolId name = report_link(report, last).name;
    for (LinkId id = 0; id < last; id++) {
        if (report_link(report, id).name == name && report_link(report, id).forks == 0)
            return false;
    }
    if (name == NO_SYMBOL || is_entry_point(&report->names->items[name]) ||
        span_is(symbol_name(&report->names->items[name]), "main"))
        return false;
    return report->cut_line || report_lacks_rows(report);
}

bool *find_outermost_branches(const Report *report, Style style)
{
    bool *is_outermost = g_new0(bool, report->branches->len);
    if (style.mode == MODE_GRAPH && report_is_pruned(report, style))
        find_roots_of_pruned(report, is_outermost);
    else
        find_roots_of_marked(report, style, is_outermost);
    if (last_chain_may_be_cut(report))
        is_outermost[report->branches->len - 1] = false;
    return is_outermost;
}
