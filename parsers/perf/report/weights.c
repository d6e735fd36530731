#include "parsers/perf/report/weights.h"

/* With more samples than this, two decimals do not tell neighbouring counts apart. */
#define MAX_RECOVERABLE_SAMPLES 10000
/* The value of a flat chain is a difference of several rounded ones. */
#define MAX_DRIFT (4 * ROUNDING)
/* Less than this is left as printed. */
#define MIN_SPREAD_ERROR 0.1

/* `share` as a whole number of `samples`, if it is within rounding of that. */
static double share_in_whole_samples(double share, double samples)
{
    const double exact = round(share * samples / 100) * 100 / samples;
    return samples <= MAX_RECOVERABLE_SAMPLES && fabs(exact - share) <= MAX_DRIFT ? exact : share;
}

/* From its own column, from chains that are listed with counts, or else from the share. */
static double samples_of_row(const Report *report, const ReportRow *row, double samples)
{
    if (samples <= MAX_RECOVERABLE_SAMPLES)
        return round(row->self * samples / 100);
    double listed = 0;
    if (report->has_counts && !report->has_trees && !report->has_children) {
        for (BranchId id = row->head_branch; id < row->end_branch; id++)
            listed += fmax(report_branch(report, id)->value, 0);
    }
    return row->samples > 0 ? row->samples : listed;
}

static bool rows_fit(const Report *report, double samples)
{
    double sum = 0;
    for (size_t i = 0; i < report->rows->len; i++) {
        const ReportRow *row = report_row(report, i);
        const double count = samples_of_row(report, row, samples);
        if (fabs(count * 100 / samples - row->self) > ROUNDING)
            return false;
        sum += count;
    }
    return sum == samples;
}

bool recover_sample_counts(Report *report)
{
    if (report->total <= 0 || report->samples <= 0 || report->samples_step > 1000)
        return false;
    double found = 0;
    for (int extra = 0; extra < report->samples_step; extra++) {
        const double samples = report->samples + extra;
        const double period = report->total / samples;
        if (period != floor(period) || !rows_fit(report, samples))
            continue;
        if (found > 0)
            return false;
        found = samples;
    }
    for (size_t i = 0; found > 0 && i < report->rows->len; i++) {
        ReportRow *row = report_row(report, i);
        row->self = samples_of_row(report, row, found) * 100 / found;
        row->children =
            report->has_children ? share_in_whole_samples(row->children, found) : row->self;
    }
    if (found > 0) {
        report->samples = found;
        report->samples_step = 1;
    }
    return found > 0;
}

/* Without Children every row has a sample, even one that shows 0.00%. */
static bool has_own_samples(const Report *report, const ReportRow *row)
{
    return row->self > 0 || !report->has_children;
}

void spread_rounding_error(Report *report)
{
    const double error = report_sum_of_self(report) - 100;
    double count = 0;
    for (size_t i = 0; i < report->rows->len; i++)
        count += has_own_samples(report, report_row(report, i));
    if (fabs(error) < MIN_SPREAD_ERROR || fabs(error) > count * ROUNDING)
        return;
    /* With Children, nothing tells which of the rows that show 0.00% hold what is missing. */
    if (error < 0 && report->has_children)
        return;
    for (size_t i = 0; i < report->rows->len; i++) {
        ReportRow *row = report_row(report, i);
        if (has_own_samples(report, row))
            row->self = fmax(row->self - error / count, 0);
        row->children = fmax(row->children - error / count, row->self);
    }
}

/* A row at least this large gives the share of one count to within a few parts in a thousand. */
#define LARGE_ROW 1.0

static bool chains_outweigh_a_row(const Report *report)
{
    for (size_t i = 0; i < report->rows->len; i++) {
        const ReportRow *row = report_row(report, i);
        double excess = -row->children - ROUNDING;
        for (BranchId id = row->head_branch; id < row->end_branch; id++)
            excess += fmax(report_branch(report, id)->value - ROUNDING, 0);
        if (excess > 0)
            return true;
    }
    return false;
}

/* Each flat chain is one branch. In their merged tree, a node's `total` is the value of the chain
 * that ends there, and `self` collects those of the nearest chains that go further. */
static void separate_chains_of_row(Report *report, const ReportRow *row)
{
    const Branch *end = report_branch(report, row->end_branch);
    Branch *chains = report_branch(report, row->head_branch + 1);
    g_autofree NodeId *leaves = g_new0(NodeId, (size_t)(end - chains));
    g_autoptr(CallTree) merged = tree_new();
    for (size_t i = 0; chains + i < end; i++) {
        for (LinkId id = chains[i].first; id <= chains[i].last; id++)
            leaves[i] = tree_child(merged, leaves[i], report_stored_link(report, id)->name);
        merged->nodes[leaves[i]].total = chains[i].value;
    }
    for (NodeId id = merged->count - 1; id > ROOT; id--) {
        const Node *node = &merged->nodes[id];
        merged->nodes[node->parent].self += fmax(node->total, node->self);
    }
    for (size_t i = 0; chains + i < end; i++)
        chains[i].value = fmax(chains[i].value - merged->nodes[leaves[i]].self, 0);
}

void separate_flat_chains(Report *report)
{
    if (!report->has_flat_chains || report->has_trees ||
        !(report->has_counts || chains_outweigh_a_row(report)))
        return;
    for (size_t i = 0; i < report->rows->len; i++) {
        const ReportRow *row = report_row(report, i);
        if (row->end_branch > row->head_branch + 2)
            separate_chains_of_row(report, row);
    }
}

/* The sum of the outermost values under a row. */
static double first_counts(const Report *report, const ReportRow *row)
{
    LinkId fork = row->head;
    while (fork + 1 < row->end && isnan(report_link(report, fork + 1).value))
        fork++;
    double sum = 0;
    for (LinkId id = fork + 1; id < row->end; id++)
        sum += report_link(report, id).parent == fork ? fmax(report_link(report, id).value, 0) : 0;
    return sum;
}

/* The share of one count in the row that perf pruned least; infinite if no row tells. */
static double min_share_of_a_count(const Report *report)
{
    double smallest = INFINITY;
    for (size_t i = 0; i < report->rows->len; i++) {
        const ReportRow *row = report_row(report, i);
        const double counts = first_counts(report, row);
        if (row->children >= LARGE_ROW && counts > 0)
            smallest = fmin(smallest, row->children / counts);
    }
    return smallest;
}

bool counts_to_shares(Report *report, bool period_is_fixed)
{
    const double smallest = min_share_of_a_count(report);
    const bool are_periods = report->total > 0 && report->samples > 0 &&
                             smallest < 100 / sqrt(report->total * report->samples);
    const bool is_exact = are_periods || period_is_fixed;
    /* A list is shared out whole. A tree's forks leave out their parent's own samples. */
    double each = report->has_trees ? smallest : HUGE_VAL;
    if (are_periods)
        each = 100 / report->total;
    else if (period_is_fixed || (report->has_trees && report->samples_step == 1))
        each = 100 / report->samples;
    for (size_t i = 0; i < report->rows->len; i++) {
        const ReportRow *row = report_row(report, i);
        const double counts = first_counts(report, row);
        const double scale = counts > 0 ? fmin(each, row->children / counts) : 0;
        for (BranchId id = row->head_branch; id < row->end_branch; id++)
            report_branch(report, id)->value *= scale;
    }
    return is_exact;
}

/* What a branch's forks are weighed against. */
typedef struct {
    double sum;      /* of their values */
    double scale;    /* a fork's weight is its value times this, */
    double shift;    /* plus this */
    bool has_forked; /* a value stands here or above */
    bool is_own;     /* the chain starts at the row's symbol */
} Fork;

typedef struct {
    Report *report;
    Style style;
    double samples;
    Fork *forks; /* for each branch */
    bool is_consistent;
} Weigher;

/* A fractal fork leaves out its parent's own time, of which only the parent's row gives an idea. */
static double share_of_callees(const Weigher *weigher, const ReportRow *row, const Fork *fork,
                               Link last)
{
    if (!fork->has_forked || weigher->style.order == ORDER_CALLEE || !weigher->style.rows_overlap ||
        !(fork->is_own || last.is_row_symbol))
        return 1;
    const Report *report = weigher->report;
    const Function *function =
        report_function(report, report_find(report, row->command, last.name));
    return function->children > 0 ? fmax(1 - function->self / function->children, 0) : 1;
}

/* Whether stacks may really end at a link that has forks. If not, a small rest is rounding. */
static bool may_end_at(Style style, Link link)
{
    return link.name != NO_SYMBOL && style.order == ORDER_CALLER &&
           (style.rows_overlap || link.is_row_symbol);
}

static void scale_forks(Weigher *weigher, const ReportRow *row, BranchId id)
{
    const Link last = report_link(weigher->report, report_branch(weigher->report, id)->last);
    Fork *fork = &weigher->forks[id];
    const bool is_fractal = weigher->style.mode == MODE_FRACTAL;
    const double whole = is_fractal ? 100 : last.weight;
    const double shortfall = whole - fork->sum;
    const bool is_rounding = fabs(shortfall) <= (last.forks + 1) * ROUNDING;
    fork->scale = is_fractal ? last.weight * share_of_callees(weigher, row, fork, last) / 100 : 1;
    if (is_rounding && (shortfall < 0 || is_fractal ||
                        (weigher->samples == 0 && !may_end_at(weigher->style, last)))) {
        fork->shift = shortfall / last.forks * fork->scale;
    } else if (shortfall < 0) {
        fork->scale *= whole / fork->sum;
        weigher->is_consistent = false;
    }
}

static void weigh_branch(Weigher *weigher, BranchId id)
{
    const Report *report = weigher->report;
    Branch *branch = report_branch(report, id);
    Branch *parent = report_branch(report, report_parent_branch(report, id));
    const Fork *above = &weigher->forks[report_parent_branch(report, id)];
    const double weight = isnan(branch->value)
                              ? parent->weight
                              : fmax(branch->value * above->scale + above->shift, 0);
    branch->weight = branch->rest = fmin(weight, parent->rest);
    parent->rest -= branch->weight;
    weigher->forks[id].has_forked = above->has_forked || !isnan(branch->value);
    weigher->forks[id].is_own = report_stored_link(report, parent->last)->name == NO_SYMBOL
                                    ? report_stored_link(report, branch->first)->is_row_symbol
                                    : above->is_own;
}

bool weigh_chains(Report *report, Style style, double samples)
{
    g_autofree Fork *forks = g_new0(Fork, report->branches->len);
    Weigher weigher = {report, style, samples, forks, true};
    for (BranchId id = 0; id < report->branches->len; id++) {
        Branch *branch = report_branch(report, id);
        if (isnan(branch->value))
            continue;
        if (samples > 0 && style.mode != MODE_FRACTAL)
            branch->value = share_in_whole_samples(branch->value, samples);
        forks[report_parent_branch(report, id)].sum += branch->value;
    }
    for (size_t i = 0; i < report->rows->len; i++) {
        const ReportRow *row = report_row(report, i);
        Branch *head = report_branch(report, row->head_branch);
        head->weight = head->rest =
            style.rows_overlap && style.mode != MODE_NONE ? row->children : row->self;
        forks[row->head_branch].is_own = report_stored_link(report, row->head)->is_row_symbol;
        for (BranchId id = row->head_branch; id < row->end_branch; id++) {
            if (id > row->head_branch)
                weigh_branch(&weigher, id);
            if (forks[id].sum > 0)
                scale_forks(&weigher, row, id);
        }
    }
    return weigher.is_consistent;
}
