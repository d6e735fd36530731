/* A row's chains run from the innermost call of its symbol out to a root. Turned round, each is a
 * path, with the weight of all that the path calls. */
#include "parsers/perf_report/rebuild.h"
#include "parsers/perf_report/roots.h"

#include <math.h>

/* Under recursion the same samples also belong to the outer calls of the symbol. */
static void credit_path(const Report *report, const Row *row, LinkId end, CallTree *tree,
                        size_t *frames)
{
    NodeId node = command_node(tree, row->command);
    for (LinkId id = end; may_reverse_frame(tree, frames); id = report_link(report, id)->parent) {
        const SymbolId name = report_link(report, id)->name;
        if (name != NO_SYMBOL)
            node = tree_child(tree, node, name);
        if (name == row->name)
            tree->nodes[node].total += report_link(report, end)->rest;
        if (id == row->head)
            break;
    }
}

void rebuild_bottom_up(const Report *report, Style style, CallTree *tree)
{
    g_autofree bool *is_outermost = find_outermost_links(report, style);
    size_t frames = 0;
    for (size_t i = 0; i < report->rows->len; i++) {
        const Row *row = report_row(report, i);
        for (LinkId end = row->head; end < row->end; end++) {
            if (is_outermost[end] && report_link(report, end)->rest > NO_WEIGHT)
                credit_path(report, row, end, tree, &frames);
        }
    }
    /* Until a node's turn comes, its `self` collects the weight of its callees. */
    for (NodeId id = tree->count - 1; id > ROOT; id--) {
        Node *node = &tree->nodes[id];
        node->total = fmax(node->total, node->self);
        node->self = node->total - node->self;
        tree->nodes[node->parent].self += node->total;
    }
    tree->nodes[ROOT].self = 0;
}
