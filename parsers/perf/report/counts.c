#include "parsers/perf/report/counts.h"

#include <math.h>

/* A row at least this large gives the worth of one count to within a few parts in a thousand. */
#define LARGE_ROW 1.0

static bool chains_outweigh_a_row(const Report *report)
{
    for (size_t i = 0; i < report->rows->len; i++) {
        const Row *row = report_row(report, i);
        double excess = -row->children - ROUNDING;
        for (LinkId id = row->head + 1; id < row->end; id++)
            excess += fmax(report_link(report, id)->value - ROUNDING, 0);
        if (excess > 0)
            return true;
    }
    return false;
}

/* Merges each row's chains. `ends` gets the node at which the chain that a link starts ends, and
 * that node the chain's value as `total`. */
static CallTree *merge_flat_chains(const Report *report, NodeId *ends)
{
    CallTree *merged = tree_new();
    NodeId node = ROOT;
    LinkId first = 0;
    for (LinkId id = 0; id < report->links->len; id++) {
        const Link *link = report_link(report, id);
        if (link->parent == id)
            continue;
        if (!isnan(link->value)) {
            first = id;
            node = tree_child(merged, ROOT, link->parent);
        }
        node = tree_child(merged, node, link->name);
        if (link->forks == 0) {
            ends[first] = node;
            merged->nodes[node].total = report_link(report, first)->value;
        }
    }
    return merged;
}

void separate_flat_chains(Report *report)
{
    if (!report->has_flat_chains || report->has_trees ||
        !(report->has_counts || chains_outweigh_a_row(report)))
        return;
    g_autofree NodeId *ends = g_new0(NodeId, report->links->len);
    g_autoptr(CallTree) merged = merge_flat_chains(report, ends);
    /* `self` collects the values of the nearest chains that go further. */
    for (NodeId id = merged->count - 1; id > ROOT; id--) {
        const Node *node = &merged->nodes[id];
        merged->nodes[node->parent].self += fmax(node->total, node->self);
    }
    for (LinkId id = 0; id < report->links->len; id++) {
        Link *link = report_link(report, id);
        if (ends[id] != ROOT)
            link->value = fmax(link->value - merged->nodes[ends[id]].self, 0);
    }
}

/* The sum of the outermost values under a row. */
static double first_counts(const Report *report, const Row *row)
{
    LinkId fork = row->head;
    while (fork + 1 < row->end && isnan(report_link(report, fork + 1)->value))
        fork++;
    double sum = 0;
    for (LinkId id = fork + 1; id < row->end; id++)
        sum +=
            report_link(report, id)->parent == fork ? fmax(report_link(report, id)->value, 0) : 0;
    return sum;
}

/* What one count is worth in the row that perf pruned least; infinite if no row tells. */
static double least_worth(const Report *report)
{
    double least = INFINITY;
    for (size_t i = 0; i < report->rows->len; i++) {
        const Row *row = report_row(report, i);
        const double counts = first_counts(report, row);
        if (row->children >= LARGE_ROW && counts > 0)
            least = fmin(least, row->children / counts);
    }
    return least;
}

bool counts_to_shares(Report *report, bool period_is_fixed)
{
    const double least = least_worth(report);
    const bool are_periods = report->total > 0 && report->samples > 0 &&
                             least < 100 / sqrt(report->total * report->samples);
    const bool is_exact = are_periods || period_is_fixed;
    /* A list is shared out whole. A tree's forks leave out their parent's own samples. */
    double worth = report->has_trees ? least : HUGE_VAL;
    if (are_periods)
        worth = 100 / report->total;
    else if (period_is_fixed || (report->has_trees && report->samples_step == 1))
        worth = 100 / report->samples;
    for (size_t i = 0; i < report->rows->len; i++) {
        const Row *row = report_row(report, i);
        const double counts = first_counts(report, row);
        const double scale = counts > 0 ? fmin(worth, row->children / counts) : 0;
        for (LinkId id = row->head + 1; id < row->end; id++)
            report_link(report, id)->value *= scale;
    }
    return is_exact;
}
