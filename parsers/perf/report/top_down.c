#include "parsers/perf/report/top_down.h"

#include "parsers/perf/report/fragments.h"
#include "parsers/perf/report/roots.h"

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
    double *used; /* for each command */
    double spare; /* what no command is known to have */
} Builder;

/* The part of `weight`, which ends at a fragment's `frame`, that must be in callees. */
static double unlisted_part(const Builder *builder, SymbolId command, const Node *frame,
                            double weight)
{
    const FunctionId function = report_find(builder->report, command, frame->symbol);
    /* Fractal forks add up to the whole, unless the report breaks off. */
    if (function == NO_FUNCTION)
        return builder->style.mode == MODE_FRACTAL && frame->first_child != NO_NODE ? weight : 0;
    /* An inlined frame's own time is in the Self of the function that holds it. That of an address
     * at the end of a chain may be under a nearby one, where events are precise. */
    const FrameKind kind = builder->report->names->items[frame->symbol].kind;
    if (builder->report->names->items[frame->symbol].is_inlined ||
        (kind == KIND_NO_SYMBOL && frame->first_child == NO_NODE))
        return 0;
    const double excess = weight - report_function(builder->report, function)->self;
    return excess >= MIN_UNLISTED ? excess : 0;
}

static NodeId add_frame(const Builder *builder, SymbolId command, NodeId caller, const Node *frame,
                        double scale, bool trusts_self)
{
    CallTree *tree = builder->tree;
    const NodeId node = tree_child(tree, caller, frame->symbol);
    const double unlisted =
        trusts_self ? unlisted_part(builder, command, frame, frame->self * scale) : 0;
    if (unlisted > NO_WEIGHT)
        tree_add(tree, tree_child(tree, node, builder->report->not_listed), unlisted);
    tree_add(tree, node, frame->self * scale - unlisted);
    return node;
}

static void add_fragment(const Builder *builder, const Fragment *fragment, bool is_root,
                         double scale)
{
    CallTree *tree = builder->tree;
    const Node *top = &builder->trees->nodes[fragment->top];
    const SymbolId command = builder->trees->nodes[top->parent].symbol;
    NodeId node = command_node(tree, command);
    if (!is_root)
        node = tree_child(tree, node, builder->report->truncated);
    node = add_frame(builder, command, node, top, scale, true);
    for (TreeWalk walk = walk_below(builder->trees, fragment->top);
         !tree->exceeded && walk_next_below(&walk, fragment->top);)
        node = walk.leaving ? tree->nodes[node].parent
                            : add_frame(builder, command, node, &walk.nodes[walk.node], scale,
                                        !fragment->is_all_self);
}

/* Where rows are missing, the commands weigh more than those that are there say. */
static double weight_of_no_command(const Report *report)
{
    double spare = 100;
    for (size_t i = 0; i < report->commands->len; i++)
        spare -= report_command(report, i)->weight;
    return fmax(spare, 0);
}

/* In a pruned report, a function that is never called may just have small callers. It is taken for
 * a root if it outweighs all that it could be part of, or is large and its command has room. */
static bool is_root(const Builder *builder, const Fragment *fragment, size_t command)
{
    if (fragment->evidence != NEVER_CALLED || !builder->is_pruned)
        return fragment->evidence != CALLERS_LOST;
    const Report *report = builder->report;
    const double whole = report_command(report, command)->weight;
    const double rounding = fmin(builder->spare, report->rows->len * ROUNDING) + 2 * ROUNDING;
    if (fragment->weight >= MIN_FIT * whole)
        return true;
    return builder->style.mode == MODE_GRAPH && fragment->weight >= MIN_UNPROVEN_ROOT &&
           (fragment->weight > builder->used[command] ||
            fragment->weight <= whole - builder->used[command] + rounding);
}

static void take_fragment(Builder *builder, const Fragment *fragment)
{
    const size_t command = report_function(builder->report, fragment->function)->command;
    const bool as_root = is_root(builder, fragment, command);
    const double left = report_command(builder->report, command)->weight - builder->used[command];
    const bool may_use_spare = as_root && fragment->evidence != ROOT_AND_CALLEE;
    const double room = may_use_spare && builder->spare > 0 ? fmax(left, 0) + builder->spare : left;
    const double weight = fragment->weight <= room + 2 * ROUNDING ? fragment->weight : room;
    if (weight <= NO_WEIGHT ||
        (fragment->evidence != SURE_ROOT && weight < MIN_FIT * fragment->weight))
        return;
    add_fragment(builder, fragment, as_root, weight / fragment->weight);
    builder->used[command] += weight;
    builder->spare -= fmax(weight - fmax(left, 0), 0);
}

void rebuild_top_down(const Report *report, Style style, CallTree *tree)
{
    g_auto(Fragments) fragments = fragments_cut(report);
    g_autofree double *used = g_new0(double, report->commands->len);
    Builder builder = {
        .report = report,
        .style = style,
        .is_pruned = report_is_pruned(report, style),
        .trees = fragments.trees,
        .tree = tree,
        .used = used,
        .spare = weight_of_no_command(report),
    };
    tree->exceeded = fragments.trees->exceeded;
    for (guint i = 0; i < fragments.list->len; i++)
        take_fragment(&builder, &g_array_index(fragments.list, Fragment, i));
}
