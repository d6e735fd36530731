/* A command takes its fragments, the surest first, for as long as it has weight left. */
#include "parsers/perf/report/fragments.h"
#include "parsers/perf/report/rebuild.h"
#include "parsers/perf/report/roots.h"

#include <math.h>

/* A fragment that is not sure to be a root is taken only if this much of it fits. */
#define MIN_FIT 0.8
/* Time in a frame that its row's Self cannot account for is marked from this size on. */
#define MIN_UNLISTED USUAL_THRESHOLD

typedef struct {
    const Report *report;
    Style style;
    bool is_pruned;
    const CallTree *trees; /* of the fragments */
    CallTree *tree;
    double *used; /* for each command of the index */
    double spare; /* what no command is known to have */
} Builder;

/* The part of `weight`, which ends at a fragment's `frame`, that must be in callees. */
static double unlisted_part(const Builder *builder, SymbolId command, const Node *frame,
                            double weight)
{
    const Node *function = report_find(builder->report, command, frame->symbol);
    /* Fractal forks add up to the whole, unless the report breaks off. */
    if (!function)
        return builder->style.mode == MODE_FRACTAL && frame->first_child != NO_NODE ? weight : 0;
    /* An inlined frame's own time is in the Self of the function that holds it. That of an address
     * at the end of a chain may be under a nearby one, where events are precise. */
    const FrameKind kind = builder->report->names->items[frame->symbol].kind;
    if (builder->report->names->items[frame->symbol].is_inlined ||
        (kind == KIND_NO_SYMBOL && frame->first_child == NO_NODE))
        return 0;
    return weight - function->self >= MIN_UNLISTED ? weight - function->self : 0;
}

static NodeId add_frame(const Builder *builder, SymbolId command, NodeId caller, const Node *frame,
                        double scale)
{
    CallTree *tree = builder->tree;
    const NodeId node = tree_child(tree, caller, frame->symbol);
    const double unlisted = unlisted_part(builder, command, frame, frame->self * scale);
    if (unlisted > NO_WEIGHT)
        tree_add(tree, tree_child(tree, node, builder->report->not_listed), unlisted);
    tree_add(tree, node, frame->self * scale - unlisted);
    return node;
}

static void graft(const Builder *builder, const Fragment *fragment, bool is_root, double scale)
{
    CallTree *tree = builder->tree;
    const Node *top = &builder->trees->nodes[fragment->top];
    const SymbolId command = builder->trees->nodes[top->parent].symbol;
    NodeId node = command_node(tree, command);
    if (!is_root)
        node = tree_child(tree, node, builder->report->truncated);
    node = add_frame(builder, command, node, top, scale);
    for (TreeWalk walk = walk_below(builder->trees, fragment->top);
         !tree->exceeded && walk_next_below(&walk, fragment->top);)
        node = walk.leaving ? tree->nodes[node].parent
                            : add_frame(builder, command, node, &walk.nodes[walk.node], scale);
}

/* Where rows are missing, the commands weigh more than those that are there say. */
static double weight_of_no_command(const CallTree *index)
{
    double spare = 100 - index->nodes[ROOT].total;
    for (NodeId id = 1; id < index->count; id++)
        spare -= index->nodes[id].first_child != NO_NODE ? index->nodes[id].total : 0;
    return fmax(spare, 0);
}

/* In a pruned report, a function that is never called may just have small callers. It is taken for
 * a root if it outweighs all that it could be part of, or is large and its command has room. */
static bool is_root(const Builder *builder, const Fragment *fragment, NodeId command)
{
    if (fragment->standing != NEVER_CALLED || !builder->is_pruned)
        return fragment->standing != CALLERS_LOST;
    const Report *report = builder->report;
    const double whole = report->index->nodes[command].total;
    const double rounding = fmin(builder->spare, report->rows->len * ROUNDING) + 2 * ROUNDING;
    if (fragment->weight >= MIN_FIT * whole)
        return true;
    return builder->style.mode == MODE_GRAPH && fragment->weight >= MIN_UNPROVEN_ROOT &&
           (fragment->weight > builder->used[command] ||
            fragment->weight <= whole - builder->used[command] + rounding);
}

static void take_fragment(Builder *builder, const Fragment *fragment)
{
    const Node *index = builder->report->index->nodes;
    const NodeId command = index[fragment->function].parent;
    const bool as_root = is_root(builder, fragment, command);
    const double left = index[command].total - builder->used[command];
    const bool may_use_spare = as_root && fragment->standing != ROOT_AND_CALLEE;
    const double room = may_use_spare && builder->spare > 0 ? fmax(left, 0) + builder->spare : left;
    const double weight = fragment->weight <= room + 2 * ROUNDING ? fragment->weight : room;
    if (weight <= NO_WEIGHT ||
        (fragment->standing != SURE_ROOT && weight < MIN_FIT * fragment->weight))
        return;
    graft(builder, fragment, as_root, weight / fragment->weight);
    builder->used[command] += weight;
    builder->spare -= fmax(weight - fmax(left, 0), 0);
}

void rebuild_top_down(const Report *report, Style style, CallTree *tree)
{
    g_auto(Fragments) fragments = fragments_cut(report);
    g_autofree double *used = g_new0(double, report->index->count);
    Builder builder = {
        .report = report,
        .style = style,
        .is_pruned = report_is_pruned(report, style),
        .trees = fragments.trees,
        .tree = tree,
        .used = used,
        .spare = weight_of_no_command(report->index),
    };
    tree->exceeded = fragments.trees->exceeded;
    for (guint i = 0; i < fragments.list->len; i++)
        take_fragment(&builder, &g_array_index(fragments.list, Fragment, i));
}
