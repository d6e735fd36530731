#include "parsers/perf/report/rebuild.h"

#include "model/limits.h"

#include <math.h>

bool may_reverse_frame(CallTree *tree, size_t *frames_so_far)
{
    if (++*frames_so_far > LIMIT_CALL_PATHS)
        tree->exceeded = "the call chains have more frames than the limit of 50 million";
    return !tree->exceeded;
}

/* Gives each command the weight that its rows count and its chains do not place. */
static void add_unplaced(const Report *report, CallTree *tree)
{
    tree_sum(tree);
    for (NodeId node = ROOT; node < report->index->count; node++) {
        const Node *command = &report->index->nodes[node];
        if (node != ROOT && report->names->items[command->symbol].kind != KIND_COMMAND)
            continue;
        const NodeId place = command_node(tree, command->symbol);
        const double unplaced = command->total - tree->nodes[place].total;
        if (unplaced > 2 * ROUNDING)
            tree_add(tree, tree_child(tree, place, report->not_listed), unplaced);
    }
}

/* Rows that show 0.00% can hold a few percent between them. */
static void add_rounded_away(const Report *report, CallTree *tree)
{
    size_t zeros = 0;
    for (size_t i = 0; i < report->rows->len; i++)
        zeros += report_row(report, i)->children == 0;
    tree_sum(tree);
    const double missing = 100 - tree_total(tree);
    if (zeros > 0 && missing >= 0.1 && missing <= report->rows->len * ROUNDING && !report->cut_line)
        tree_add(tree, tree_child(tree, ROOT, report->not_listed), missing);
}

CallTree *rebuild_tree(const Report *report, Style style)
{
    CallTree *tree = tree_new();
    const bool is_disjoint = !style.rows_overlap || style.mode == MODE_NONE;
    if (is_disjoint)
        rebuild_disjoint(report, style, tree);
    else if (style.order == ORDER_CALLER)
        rebuild_top_down(report, style, tree);
    else
        rebuild_bottom_up(report, style, tree);
    if (!is_disjoint)
        add_unplaced(report, tree);
    add_rounded_away(report, tree);
    tree_sum(tree);
    return tree;
}
