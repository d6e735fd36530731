#include "parsers/perf/report/rebuild.h"

#include "model/limits.h"
#include "parsers/common/scan.h"
#include "parsers/perf/report/roots.h"
#include "parsers/perf/report/top_down.h"

/* Rows that do not overlap: every chain is added. */

/* Adds weight whose leaf is the row's symbol, and whose frames between `above` and that are lost.
 */
static void add_with_lost_frames(const Report *report, const ReportRow *row, CallTree *tree,
                                 NodeId above, double weight)
{
    const SymbolId gap = report->has_symbols ? report->truncated : report->not_listed;
    NodeId node = tree->nodes[above].symbol == gap ? above : tree_child(tree, above, gap);
    if (report->has_symbols)
        node = tree_child(tree, node, row->name);
    tree_add(tree, node, weight);
}

static void add_rows_alone(const Report *report, CallTree *tree)
{
    for (size_t i = 0; i < report->rows->len; i++) {
        const ReportRow *row = report_row(report, i);
        const bool is_only_command = !report->has_symbols &&
                                     report->modules->items[row->module].length == 0 &&
                                     row->command != NO_SYMBOL &&
                                     span_equals(symbol_name(&report->names->items[row->name]),
                                                 symbol_name(&report->names->items[row->command]));
        const NodeId command = is_only_command ? ROOT : command_node(tree, row->command);
        tree_add(tree, tree_child(tree, command, row->name), row->self);
    }
}

typedef struct {
    NodeId node;
    bool is_in_row_symbol; /* the frame is the row's symbol, or was inlined into it */
} PlacedLink;

/* A chain that perf has not pruned ends at the leaf, however that is spelled. The last chain of all
 * may have been cut off. */
static bool is_leaf_of_stacks(const Report *report, Style style, LinkId id)
{
    const Link link = report_link(report, id);
    if (link.name == NO_SYMBOL || link.name == report->not_listed)
        return false;
    return !report->has_symbols || (link.forks == 0 && style.mode != MODE_GRAPH &&
                                    !report->cut_line && id + 1 < report->links->len);
}

static void add_caller_chains(const Report *report, Style style, CallTree *tree)
{
    g_autofree PlacedLink *placed = g_new0(PlacedLink, report->max_row_links);
    for (size_t i = 0; i < report->rows->len; i++) {
        const ReportRow *row = report_row(report, i);
        for (LinkId id = row->head; id < row->end; id++) {
            const Link link = report_link(report, id);
            PlacedLink here = id == row->head
                                  ? (PlacedLink){command_node(tree, row->command), false}
                                  : placed[link.parent - row->head];
            if (link.name != NO_SYMBOL && link.name != report->not_listed) {
                here.node = tree_child(tree, here.node, link.name);
                here.is_in_row_symbol =
                    link.is_row_symbol ||
                    (here.is_in_row_symbol && report_is_inlined(report, link.name));
            }
            placed[id - row->head] = here;
            if (link.rest <= NO_WEIGHT)
                continue;
            if (here.is_in_row_symbol || is_leaf_of_stacks(report, style, id))
                tree_add(tree, here.node, link.rest);
            else
                add_with_lost_frames(report, row, tree, here.node, link.rest);
        }
    }
}

/* Chains that share their start share nothing once they are turned round, so a small file can hold
 * more paths than any memory. `is_reversed` says which branches' chains are, or is NULL for all. */
static bool check_reversed_size(const Report *report, const bool *is_reversed, CallTree *tree)
{
    g_autofree uint32_t *depths = g_new0(uint32_t, report->branches->len);
    uint64_t frames = 0;
    for (BranchId id = 0; id < report->branches->len; id++) {
        const Branch *branch = report_branch(report, id);
        depths[id] = depths[report_parent_branch(report, id)] + branch->last - branch->first + 1;
        frames += branch->rest > NO_WEIGHT && (!is_reversed || is_reversed[id]) ? depths[id] : 0;
    }
    if (frames > (uint64_t)LIMIT_CALL_PATHS + report->links->len)
        tree->exceeded = "the call chains have more frames than the limit of 50 million";
    return !tree->exceeded;
}

static void add_callee_chain(const Report *report, const ReportRow *row, const Branch *end,
                             bool is_outermost, CallTree *tree)
{
    const NodeId command = command_node(tree, row->command);
    const NodeId start = is_outermost ? command : tree_child(tree, command, report->truncated);
    NodeId node = start;
    for (LinkId id = end->last;;) {
        const Link link = report_link(report, id);
        if (link.name != NO_SYMBOL && link.name != report->not_listed)
            node = tree_child(tree, node, link.name);
        if (id == row->head)
            break;
        id = link.parent;
    }
    if (node == start && report->has_symbols)
        node = tree_child(tree, node, row->name);
    tree_add(tree, node, end->rest);
}

static void add_callee_chains(const Report *report, Style style, CallTree *tree)
{
    if (!check_reversed_size(report, NULL, tree))
        return;
    g_autofree bool *is_outermost = find_outermost_branches(report, style);
    for (size_t i = 0; i < report->rows->len; i++) {
        const ReportRow *row = report_row(report, i);
        for (BranchId id = row->head_branch; id < row->end_branch; id++) {
            if (report_branch(report, id)->rest > NO_WEIGHT)
                add_callee_chain(report, row, report_branch(report, id), is_outermost[id], tree);
        }
    }
}

static void rebuild_disjoint(const Report *report, Style style, CallTree *tree)
{
    if (style.mode == MODE_NONE)
        add_rows_alone(report, tree);
    else if (style.order == ORDER_CALLER)
        add_caller_chains(report, style, tree);
    else
        add_callee_chains(report, style, tree);
}

/* Overlapping rows in callee order. A row's chains run from the innermost call of its symbol out to
 * a root. Turned round, each is a path, with the weight of all that the path calls. */

/* What the rows so far say of one path. */
typedef struct {
    const ReportRow *row; /* the latest to mention it */
    double of_row;
    double innermost; /* the weight, in all rows, of the chains that are just this path */
} PathWeight;

typedef struct {
    CallTree *tree; /* with the weight of each path as `total` */
    GArray *weights;
    const SymbolId *plain; /* for each name */
} Paths;

/* Under recursion a row's samples also belong to the outer calls of its symbol. But an outer call
 * may be an overload with a row of its own, which counts them again: so rows add up only where each
 * is the innermost. */
static void weigh_call(Paths *paths, const ReportRow *row, NodeId node, double weight,
                       bool is_innermost)
{
    g_array_set_size(paths->weights, paths->tree->count);
    PathWeight *path = &g_array_index(paths->weights, PathWeight, node);
    path->of_row = weight + (path->row == row ? path->of_row : 0);
    path->row = row;
    path->innermost += is_innermost ? weight : 0;
    double *total = &paths->tree->nodes[node].total;
    *total = fmax(*total, fmax(path->of_row, path->innermost));
}

static void weigh_reversed_chain(Paths *paths, const Report *report, const ReportRow *row,
                                 LinkId end)
{
    NodeId node = command_node(paths->tree, row->command);
    for (LinkId id = end;;) {
        const Link link = report_link(report, id);
        const bool is_first = report_starts_chain(report, row, id);
        if (link.name != report->not_listed)
            node = tree_child(paths->tree, node, paths->plain[link.name]);
        if (link.name == row->name)
            weigh_call(paths, row, node, report_link(report, end).rest, is_first);
        if (is_first)
            break;
        id = link.parent;
    }
}

/* perf merges a call with an inlined one of the same name, so two rows can spell one path in two
 * ways. This gives `f` for `f (inlined)` where the report has both. */
static SymbolId *find_plain_names(const Symbols *names)
{
    SymbolId *plain = g_new(SymbolId, names->count);
    for (SymbolId id = 0; id < names->count; id++) {
        Span name = symbol_name(&names->items[id]);
        const SymbolId called =
            take_suffix(&name, INLINED_SUFFIX) ? symbols_find(names, name, false) : NO_SYMBOL;
        plain[id] = called != NO_SYMBOL ? called : id;
    }
    return plain;
}

static void rebuild_bottom_up(const Report *report, Style style, CallTree *tree)
{
    g_autofree bool *is_outermost = find_outermost_branches(report, style);
    if (!check_reversed_size(report, is_outermost, tree))
        return;
    g_autoptr(GArray) weights = g_array_new(false, true, sizeof(PathWeight));
    g_autofree SymbolId *plain = find_plain_names(report->names);
    Paths paths = {tree, weights, plain};
    for (size_t i = 0; i < report->rows->len; i++) {
        const ReportRow *row = report_row(report, i);
        for (BranchId id = row->head_branch; id < row->end_branch && !row->is_counted_twice; id++) {
            if (is_outermost[id] && report_branch(report, id)->rest > NO_WEIGHT)
                weigh_reversed_chain(&paths, report, row, report_branch(report, id)->last);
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

/* What no chain places. */

/* Gives each command the weight that its rows count and its chains do not place. */
static void add_unplaced(const Report *report, CallTree *tree)
{
    tree_sum(tree);
    for (size_t i = 0; i < report->commands->len; i++) {
        const Command *command = report_command(report, i);
        const NodeId place = command_node(tree, command->name);
        const double unplaced = command->weight - tree->nodes[place].total;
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
