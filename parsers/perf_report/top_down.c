/* Under a row, the chains that start at its symbol are its callees, from whatever caller. So the
 * row of a root holds that root's whole tree, and the work is to find what is a root.
 *
 * Going from callers to callees, each function's tree loses what the trees before it hold already.
 * What remains is a fragment. It is at a root, or its callers were too small to be printed; a
 * command takes its fragments, the surest first, for as long as it has weight left. */
#include "parsers/perf_report/rebuild.h"
#include "parsers/perf_report/roots.h"

#include <math.h>

/* A smaller fragment may be the rounding of what was subtracted. */
#define LEAST_FRAGMENT 0.1
/* A fragment that is not sure to be a root is taken only if this much of it fits. */
#define LEAST_FIT 0.8
/* Time in a frame that its row's Self cannot account for is marked from this size on. */
#define LEAST_UNLISTED 0.5

typedef enum { SURE_ROOT, LIKELY_ROOT, CALLERS_LOST } Standing;

/* There is one for each node of the report's index. */
typedef struct {
    NodeId callees;     /* its tree, or ROOT */
    NodeId occurrences; /* its outermost calls in fragments, as a list; or ROOT */
    double explained;   /* their weight */
    uint32_t open_calls;
    bool is_called;
    bool starts_stacks; /* it heads the chain of some row's own time */
    bool is_kernel;
    bool has_user_code; /* of a command */
    bool is_visited;
} Function;

typedef struct {
    NodeId function;
    double weight;
    Standing standing;
} Fragment;

typedef struct {
    const Report *report;
    Function *functions;
    CallTree *trees;         /* under each command, each function's tree; with weights as `total` */
    NodeId *function_of;     /* for each node of `trees`; ROOT for a name with no row */
    NodeId *next_occurrence; /* likewise */
} Forest;

static NodeId find_function(const Report *report, SymbolId command, SymbolId name)
{
    const Node *node = report_find(report, command, name);
    return node ? (NodeId)(node - report->index->nodes) : ROOT;
}

/* `nodes` has room for the node of each link. ROOT marks those of other chains. */
static void plant_row(Forest *forest, const Row *row, NodeId *nodes)
{
    const Report *report = forest->report;
    const NodeId own = find_function(report, row->command, row->name);
    forest->functions[own].is_kernel = row->is_kernel;
    forest->functions[report->index->nodes[own].parent].has_user_code |= !row->is_kernel;
    for (LinkId id = row->head; id < row->end; id++) {
        const Link *link = report_link(report, id);
        const Link *parent = report_link(report, link->parent);
        if (link->name == NO_SYMBOL)
            continue;
        const NodeId function = find_function(report, row->command, link->name);
        const bool is_first = id == row->head || parent->name == NO_SYMBOL;
        if (!is_first)
            forest->functions[function].is_called = true;
        else if (link->name != row->name || link->weight > row->children - row->self + 2 * ROUNDING)
            forest->functions[function].starts_stacks = true;
        /* At the first fork, `[...]` also holds the trunk's own time. */
        const bool is_own_time = link->name == report->not_listed && isnan(parent->value) &&
                                 parent->weight == report_link(report, row->head)->weight;
        if (is_first ? link->name != row->name : nodes[link->parent] == ROOT || is_own_time)
            continue;
        CallTree *trees = forest->trees;
        const NodeId above = is_first ? command_node(trees, row->command) : nodes[link->parent];
        nodes[id] = tree_child(trees, above, link->name);
        trees->nodes[nodes[id]].total += link->weight;
        forest->function_of[nodes[id]] = function;
        if (is_first)
            forest->functions[own].callees = nodes[id];
    }
}

static TreeWalk walk_below(const CallTree *tree, NodeId top)
{
    return (TreeWalk){tree->nodes, top, false};
}

static bool walk_next_below(TreeWalk *walk, NodeId top)
{
    return tree_walk_next(walk) && walk->node != top;
}

typedef struct {
    NodeId function;
    TreeWalk walk;
} Visit;

static void begin_visit(Forest *forest, NodeId function, GArray *visits)
{
    Function *known = &forest->functions[function];
    if (known->is_visited || known->callees == ROOT)
        return;
    known->is_visited = true;
    const Visit visit = {function, walk_below(forest->trees, known->callees)};
    g_array_append_val(visits, visit);
}

/* The functions that have a tree, callees before their callers. Of functions that call each other,
 * the one with the first row counts as the caller. */
static GArray *callees_first(Forest *forest)
{
    GArray *order = g_array_new(false, false, sizeof(NodeId));
    g_autoptr(GArray) visits = g_array_new(false, false, sizeof(Visit));
    for (NodeId first = 1; first < forest->report->index->count; first++) {
        for (begin_visit(forest, first, visits); visits->len > 0;) {
            Visit *visit = &g_array_index(visits, Visit, visits->len - 1);
            if (walk_next_below(&visit->walk, forest->functions[visit->function].callees)) {
                begin_visit(forest, forest->function_of[visit->walk.node], visits);
            } else {
                g_array_append_val(order, visit->function);
                g_array_set_size(visits, visits->len - 1);
            }
        }
    }
    return order;
}

/* Takes what lies below `call` out of what lies below `top`. */
static void subtract_callees(CallTree *trees, NodeId top, NodeId call)
{
    NodeId twin = top;
    for (TreeWalk walk = walk_below(trees, call); walk_next_below(&walk, call);) {
        const Node *node = &trees->nodes[walk.node];
        const NodeId next =
            walk.leaving ? trees->nodes[twin].parent : tree_find_child(trees, twin, node->symbol);
        if (next == NO_NODE) {
            tree_walk_skip(&walk);
            continue;
        }
        twin = next;
        if (!walk.leaving)
            trees->nodes[twin].total = fmax(trees->nodes[twin].total - node->total, 0);
    }
}

/* Shrinks a node's callees to fit it, and leaves it the rest as `self`. */
static void fit_callees(Node *nodes, NodeId parent)
{
    double sum = 0;
    for (NodeId at = nodes[parent].first_child; at != NO_NODE; at = nodes[at].next_sibling)
        sum += nodes[at].total;
    const double total = nodes[parent].total;
    for (NodeId at = nodes[parent].first_child; at != NO_NODE && sum > total;
         at = nodes[at].next_sibling)
        nodes[at].total *= total / sum;
    nodes[parent].self = fmax(total - sum, 0);
}

/* Makes a function's tree its fragment, and notes what that explains of other functions. */
static void cut_fragment(Forest *forest, const Function *function, double weight)
{
    const NodeId top = function->callees;
    Node *nodes = forest->trees->nodes;
    for (NodeId call = function->occurrences; call != ROOT; call = forest->next_occurrence[call])
        subtract_callees(forest->trees, top, call);
    nodes[top].total = weight;
    fit_callees(nodes, top);
    for (TreeWalk walk = walk_below(forest->trees, top); walk_next_below(&walk, top);) {
        Function *callee = &forest->functions[forest->function_of[walk.node]];
        if (walk.leaving) {
            callee->open_calls--;
            continue;
        }
        fit_callees(nodes, walk.node);
        if (callee->open_calls++ == 0) {
            callee->explained += nodes[walk.node].total;
            forest->next_occurrence[walk.node] = callee->occurrences;
            callee->occurrences = walk.node;
        }
    }
}

static Standing standing_of(const Forest *forest, NodeId id)
{
    const Node *entry = &forest->report->index->nodes[id];
    const Function *function = &forest->functions[id];
    if (function->is_called)
        return function->starts_stacks ? LIKELY_ROOT : CALLERS_LOST;
    if (function->starts_stacks || is_entry_point(&forest->report->names->items[entry->symbol]))
        return SURE_ROOT;
    /* A program enters the kernel, as for a page fault, from countless small places. */
    return function->is_kernel && forest->functions[entry->parent].has_user_code ? CALLERS_LOST
                                                                                 : LIKELY_ROOT;
}

static int compare_fragments(gconstpointer left, gconstpointer right)
{
    const Fragment *a = left;
    const Fragment *b = right;
    if (a->standing != b->standing)
        return a->standing < b->standing ? -1 : 1;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return (a->function > b->function) - (a->function < b->function);
}

static GArray *cut_fragments(Forest *forest)
{
    GArray *fragments = g_array_new(false, false, sizeof(Fragment));
    g_autoptr(GArray) order = callees_first(forest);
    for (guint i = order->len; i > 0; i--) {
        const NodeId id = g_array_index(order, NodeId, i - 1);
        const Function *function = &forest->functions[id];
        const double unexplained = forest->report->index->nodes[id].total - function->explained;
        const Fragment fragment = {
            .function = id,
            .weight = fmin(forest->trees->nodes[function->callees].total, unexplained),
            .standing = standing_of(forest, id),
        };
        if (function->explained > 0 && fragment.weight < LEAST_FRAGMENT)
            continue;
        cut_fragment(forest, function, fragment.weight);
        g_array_append_val(fragments, fragment);
    }
    g_array_sort(fragments, compare_fragments);
    return fragments;
}

static void add_own_time(const Forest *forest, NodeId from, double scale, CallTree *tree, NodeId to)
{
    const NodeId function = forest->function_of[from];
    double self = forest->trees->nodes[from].self * scale;
    const double excess = self - forest->report->index->nodes[function].self;
    if (function != ROOT && excess >= LEAST_UNLISTED) {
        tree_add(tree, tree_child(tree, to, forest->report->not_listed), excess);
        self -= excess;
    }
    tree_add(tree, to, self);
}

static void graft(const Forest *forest, const Fragment *fragment, double weight, CallTree *tree)
{
    const Node *entries = forest->report->index->nodes;
    const NodeId top = forest->functions[fragment->function].callees;
    const double scale = weight / fragment->weight;
    NodeId node = command_node(tree, entries[entries[fragment->function].parent].symbol);
    if (fragment->standing == CALLERS_LOST)
        node = tree_child(tree, node, forest->report->truncated);
    node = tree_child(tree, node, entries[fragment->function].symbol);
    add_own_time(forest, top, scale, tree, node);
    for (TreeWalk walk = walk_below(forest->trees, top);
         walk_next_below(&walk, top) && !tree->exceeded;) {
        if (walk.leaving) {
            node = tree->nodes[node].parent;
        } else {
            node = tree_child(tree, node, walk.nodes[walk.node].symbol);
            add_own_time(forest, walk.node, scale, tree, node);
        }
    }
}

static void graft_fragments(const Forest *forest, const GArray *fragments, CallTree *tree)
{
    const CallTree *index = forest->report->index;
    g_autofree double *used = g_new0(double, index->count);
    /* Where rows are missing, a command may weigh more than those that are there say. */
    double spare = 100 - index->nodes[ROOT].total;
    for (NodeId at = index->nodes[ROOT].first_child; at != NO_NODE;
         at = index->nodes[at].next_sibling)
        spare -= index->nodes[at].first_child != NO_NODE ? index->nodes[at].total : 0;
    for (guint i = 0; i < fragments->len; i++) {
        const Fragment *fragment = &g_array_index(fragments, Fragment, i);
        const NodeId command = index->nodes[fragment->function].parent;
        const double left = fmax(index->nodes[command].total - used[command], 0);
        const bool may_use_spare =
            fragment->standing != CALLERS_LOST && !forest->functions[fragment->function].is_called;
        const double room = left + (may_use_spare ? fmax(spare, 0) : 0);
        const double weight = fragment->weight <= room + 2 * ROUNDING ? fragment->weight : room;
        if (weight <= NO_WEIGHT ||
            (fragment->standing != SURE_ROOT && weight < LEAST_FIT * fragment->weight))
            continue;
        graft(forest, fragment, weight, tree);
        used[command] += weight;
        spare -= fmax(weight - left, 0);
    }
}

void rebuild_top_down(const Report *report, Style style, CallTree *tree)
{
    (void)style;
    const size_t most_nodes = (size_t)report->links->len + report->index->count;
    g_autofree Function *functions = g_new0(Function, report->index->count);
    g_autofree NodeId *function_of = g_new0(NodeId, most_nodes);
    g_autofree NodeId *next_occurrence = g_new0(NodeId, most_nodes);
    g_autofree NodeId *nodes = g_new0(NodeId, report->links->len);
    g_autoptr(CallTree) trees = tree_new();
    Forest forest = {report, functions, trees, function_of, next_occurrence};
    for (size_t i = 0; i < report->rows->len; i++)
        plant_row(&forest, report_row(report, i), nodes);
    tree->exceeded = trees->exceeded;
    if (tree->exceeded)
        return;
    g_autoptr(GArray) fragments = cut_fragments(&forest);
    graft_fragments(&forest, fragments, tree);
}
