#include "parsers/perf/report/style.h"

#include "model/compare.h"
#include "parsers/common/scan.h"

/* Less weight than this is no evidence. */
#define MIN_EVIDENCE 0.05
/* Chains that outweigh their rows by less than this, in all, are taken to be damaged. */
#define MIN_HIDDEN_CHILDREN 5

bool is_entry_point(const Symbol *name)
{
    static const char *const entries[] = {"_start",
                                          "__libc_start_main",
                                          "__libc_start_call_main",
                                          "start_thread",
                                          "thread_start",
                                          "clone",
                                          "clone3",
                                          "__clone",
                                          "__clone3",
                                          "ret_from_fork",
                                          "ret_from_fork_asm",
                                          "kernel_thread_helper",
                                          "start_secondary",
                                          "secondary_start_kernel",
                                          "secondary_startup_64",
                                          "secondary_startup_64_no_verify",
                                          "common_startup_64",
                                          "x86_64_start_kernel",
                                          "runtime.goexit",
                                          "runtime.goexit.abi0",
                                          NULL};
    return span_is_any(symbol_name(name), entries);
}

static bool rows_overlap(const Report *report)
{
    for (size_t i = 0; i < report->rows->len; i++) {
        if (report_row(report, i)->children > report_row(report, i)->self + 2 * ROUNDING)
            return true;
    }
    return false;
}

static ChainMode detect_mode(const Report *report)
{
    if (!report_has_chains(report))
        return MODE_NONE;
    if (!report->has_trees)
        return MODE_LIST;
    const BranchId count = report->branches->len;
    g_autofree double *sums = g_new0(double, count);
    g_autofree double *shares = g_new0(double, count);
    for (size_t i = 0; i < report->rows->len; i++)
        shares[report_row(report, i)->head_branch] = report_row(report, i)->children;
    for (BranchId id = 0; id < count; id++) {
        const double value = report_branch(report, id)->value;
        const BranchId parent = report_parent_branch(report, id);
        shares[id] = isnan(value) ? shares[parent] : value;
        sums[parent] += fmax(value, 0);
    }
    size_t forks = 0;
    size_t too_large = 0;
    size_t whole = 0;
    for (BranchId id = 0; id < count; id++) {
        const double slack = (report_branch(report, id)->forks + 2) * ROUNDING;
        forks += sums[id] > 0;
        too_large += sums[id] > shares[id] + slack;
        whole += fabs(sums[id] - 100) <= slack;
    }
    /* The forks above a cut fall short in either mode. */
    for (BranchId id = count - 1; report->cut_line && report_parent_branch(report, id) != id;) {
        id = report_parent_branch(report, id);
        forks -= sums[id] > 0;
    }
    const bool is_fractal = too_large > 0 && MAX(whole, too_large) * 2 >= forks;
    return is_fractal && !report->has_counts ? MODE_FRACTAL : MODE_GRAPH;
}

/* The weight of a link that hangs from the head or the trunk, or else a rough one. */
static double rough_weight(const ReportRow *row, Link link, double above, ChainMode mode)
{
    if (isnan(link.value))
        return above;
    return mode == MODE_FRACTAL ? link.value / 100 * above : fmin(link.value, row->children);
}

static bool omits_first_frame(const Report *report)
{
    double with_symbol = 0;
    double without = 0;
    for (size_t i = 0; i < report->rows->len; i++) {
        const ReportRow *row = report_row(report, i);
        if (!row_has_chains(row))
            continue;
        const Link first = report_link(report, row->head + 1);
        if (isnan(first.value))
            *(first.is_row_symbol ? &with_symbol : &without) += 1;
    }
    return report->symbol_is_first_key && report->has_trees && without >= with_symbol;
}

/* For each kind of evidence: the weight that speaks for caller order, less that for callee order.
 */
typedef struct {
    double row_symbols; /* where the row's own symbol stands */
    double sizes;       /* a function's callers tend to have larger rows, and its callees smaller */
    double roots;       /* where names such as `_start` stand */
    double arrivals;    /* chains that start elsewhere and end at the row's symbol */
} Votes;

typedef struct {
    double weight;
    bool is_past_row_symbol; /* the chain started with the row's symbol, here or above */
    bool is_at_start;        /* nothing but inlined frames stands above or here */
    bool starts_elsewhere;
} ChainState;

static double vote_of_sizes(const Report *report, const ReportRow *row, SymbolId second,
                            double weight)
{
    const FunctionId other = report_find(report, row->command, second);
    const double children = report_function(report, other)->children;
    return other != NO_FUNCTION ? weight * (COMPARE(row->children, children)) : 0;
}

/* In callee order every chain starts at the row's symbol, and the frames after it have its own time
 * too. In caller order, chains with its own time start elsewhere and end at it. */
static void vote_on_row(const Report *report, const ReportRow *row, Style style, ChainState *states,
                        Votes *votes)
{
    double elsewhere = 0;
    double ending = 0;
    double continuing = 0;
    states[0] =
        (ChainState){row->children, style.omits_first_frame, !style.omits_first_frame, false};
    for (LinkId id = row->head + 1; id < row->end; id++) {
        const Link link = report_link(report, id);
        const ChainState above = states[link.parent - row->head];
        const double weight = rough_weight(row, link, above.weight, style.mode);
        const bool is_inlined = !link.is_row_symbol && report_is_inlined(report, link.name);
        const bool leaves_start = above.is_at_start && !link.is_row_symbol && !is_inlined &&
                                  link.name != report->not_listed;
        states[id - row->head] =
            (ChainState){weight, above.is_at_start && link.is_row_symbol,
                         above.is_at_start && is_inlined, above.starts_elsewhere || leaves_start};
        elsewhere += leaves_start ? weight : 0;
        if (above.is_past_row_symbol) {
            continuing += weight;
            votes->sizes += vote_of_sizes(report, row, link.name, weight);
        }
        if (link.is_row_symbol && link.forks == 0) {
            ending += weight;
            votes->arrivals += above.starts_elsewhere ? weight : 0;
        }
        if ((link.parent == row->head || link.forks == 0) &&
            is_entry_point(&report->names->items[link.name]))
            votes->roots += weight * ((link.parent == row->head) - (link.forks == 0));
    }
    const double excess = fmax(continuing - (row->children - row->self) - 4 * ROUNDING, 0);
    /* With its first frame gone, a chain that perf pruned looks like one in callee order. */
    if (style.omits_first_frame)
        votes->row_symbols += ending > 0 ? ending : -excess / 10;
    else if (report->has_symbols)
        votes->row_symbols += elsewhere - excess;
}

static ChainOrder detect_order(const Report *report, Style style)
{
    g_autofree ChainState *states = g_new(ChainState, report->max_row_links);
    Votes votes = {0};
    for (size_t i = 0; i < report->rows->len; i++)
        vote_on_row(report, report_row(report, i), style, states, &votes);
    /* --ignore-callees gives a function's Self its callees, which looks like callee order. */
    if (style.rows_overlap && votes.arrivals >= MIN_EVIDENCE && votes.roots >= 0)
        return ORDER_CALLER;
    const double strongest_first[] = {votes.row_symbols, votes.roots, votes.sizes};
    for (size_t i = 0; i < G_N_ELEMENTS(strongest_first); i++) {
        if (fabs(strongest_first[i]) >= MIN_EVIDENCE)
            return strongest_first[i] > 0 ? ORDER_CALLER : ORDER_CALLEE;
    }
    return ORDER_CALLER;
}

Style detect_style(const Report *report)
{
    Style style = {
        .mode = detect_mode(report),
        .rows_overlap = rows_overlap(report),
        .omits_first_frame = omits_first_frame(report),
    };
    if (style.mode != MODE_NONE)
        style.order = detect_order(report, style);
    return style;
}

/* --fields can hide Children, and then chains still hold the callees. Without Children, rows have
 * their own samples and chains no more than those. */
static bool hides_children(const Report *report, Style style)
{
    double excess = 0;
    for (size_t i = 0; i < report->rows->len && style.mode != MODE_FRACTAL; i++) {
        const ReportRow *row = report_row(report, i);
        double largest = 0;
        for (LinkId id = row->head + 1; id < row->end; id++)
            largest = fmax(largest, report_link(report, id).value);
        excess += fmax(largest - row->self - 2 * ROUNDING, 0);
    }
    return !report->has_children && excess >= MIN_HIDDEN_CHILDREN;
}

const char *column_that_chains_need(const Report *report, Style style)
{
    if (style.mode == MODE_NONE)
        return NULL;
    if (style.rows_overlap && !report->has_symbols)
        return "Symbol";
    return hides_children(report, style) ? "Children" : NULL;
}

/* perf leaves out a frame only where all the row's chains start with it. */
static SymbolId omitted_caller(const Report *report, const ReportRow *row)
{
    const Link first = report_link(report, row->head + 1);
    const bool has_trunk = isnan(first.value);
    if (row->children - row->self <= 2 * ROUNDING)
        return has_trunk ? report->truncated : NO_SYMBOL;
    double forks = 0;
    for (LinkId id = row->head + 1; id < row->end && !has_trunk && row->self > 0; id++) {
        const Link link = report_link(report, id);
        if (link.parent == row->head && link.is_row_symbol)
            return NO_SYMBOL;
        forks += link.parent == row->head ? link.value : 0;
    }
    /* Forks that Self can account for are the row's own time, coming from the roots. */
    return forks > 0 && forks <= row->self + 2 * ROUNDING ? NO_SYMBOL : row->name;
}

void restore_first_frames(Report *report, Style style)
{
    for (size_t i = 0; style.omits_first_frame && i < report->rows->len; i++) {
        const ReportRow *row = report_row(report, i);
        StoredLink *head = report_stored_link(report, row->head);
        if (!row_has_chains(row))
            continue;
        head->name = style.order == ORDER_CALLEE ? row->name : omitted_caller(report, row);
        head->is_row_symbol = head->name == row->name;
    }
}
