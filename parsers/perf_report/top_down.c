/* A command takes its fragments, the surest first, for as long as it has weight left. */
#include "parsers/perf_report/fragments.h"
#include "parsers/perf_report/rebuild.h"

#include <math.h>

/* A fragment that is not sure to be a root is taken only if this much of it fits. */
#define LEAST_FIT 0.8
/* Time in a frame that its row's Self cannot account for is marked from this size on. */
#define LEAST_UNLISTED 0.5

/* An inlined frame's own time is in the Self of the function that holds it. */
static void add_own_time(const Report *report, SymbolId command, CallTree *tree, NodeId node,
                         double weight)
{
    const SymbolId name = tree->nodes[node].symbol;
    const Node *function = report_find(report, command, name);
    if (function && !report_is_inlined(report, name) && weight - function->self >= LEAST_UNLISTED) {
        tree_add(tree, tree_child(tree, node, report->not_listed), weight - function->self);
        weight = function->self;
    }
    tree_add(tree, node, weight);
}

static void graft(const Report *report, const CallTree *trees, const Fragment *fragment,
                  double scale, CallTree *tree)
{
    const Node *top = &trees->nodes[fragment->top];
    const SymbolId command = trees->nodes[top->parent].symbol;
    NodeId node = command_node(tree, command);
    if (fragment->standing == CALLERS_LOST)
        node = tree_child(tree, node, report->truncated);
    node = tree_child(tree, node, top->symbol);
    add_own_time(report, command, tree, node, top->self * scale);
    for (TreeWalk walk = walk_below(trees, fragment->top);
         !tree->exceeded && walk_next_below(&walk, fragment->top);) {
        if (walk.leaving) {
            node = tree->nodes[node].parent;
        } else {
            node = tree_child(tree, node, walk.nodes[walk.node].symbol);
            add_own_time(report, command, tree, node, walk.nodes[walk.node].self * scale);
        }
    }
}

/* Where rows are missing, the commands weigh more than those that are there say. */
static double weight_of_no_command(const CallTree *index)
{
    double spare = 100 - index->nodes[ROOT].total;
    for (NodeId id = 1; id < index->count; id++)
        spare -= index->nodes[id].first_child != NO_NODE ? index->nodes[id].total : 0;
    return fmax(spare, 0);
}

void rebuild_top_down(const Report *report, CallTree *tree)
{
    const CallTree *index = report->index;
    g_auto(Fragments) fragments = fragments_cut(report);
    g_autofree double *used = g_new0(double, index->count);
    double spare = weight_of_no_command(index);
    tree->exceeded = fragments.trees->exceeded;
    for (guint i = 0; i < fragments.list->len; i++) {
        const Fragment *fragment = &g_array_index(fragments.list, Fragment, i);
        const NodeId command = index->nodes[fragment->function].parent;
        const double left = index->nodes[command].total - used[command];
        const bool may_use_spare = fragment->standing != CALLERS_LOST && !fragment->is_ever_called;
        const double room = may_use_spare && spare > 0 ? fmax(left, 0) + spare : left;
        const double weight = fragment->weight <= room + 2 * ROUNDING ? fragment->weight : room;
        if (weight <= NO_WEIGHT ||
            (fragment->standing != SURE_ROOT && weight < LEAST_FIT * fragment->weight))
            continue;
        graft(report, fragments.trees, fragment, weight / fragment->weight, tree);
        used[command] += weight;
        spare -= fmax(weight - fmax(left, 0), 0);
    }
}
