#include "parsers/perf/report/fragments.h"

#include "model/compare.h"
#include "parsers/perf/report/style.h"

/* A smaller fragment may be the rounding of what was subtracted. */
#define MIN_FRAGMENT 0.1

/* There is one for each of the report's functions. */
typedef struct {
    NodeId callees;     /* its tree, or ROOT */
    NodeId occurrences; /* its outermost calls in fragments, as a list; or ROOT */
    double explained;   /* their weight */
    uint32_t open_calls;
    bool is_called;
    bool starts_stacks;    /* it heads the chain of some row's own time */
    bool has_lost_callers; /* to --ignore-callees */
    bool is_visited;
} FunctionTree;

typedef struct {
    const Report *report;
    FunctionTree *functions;
    CallTree *trees;         /* under each command, each function's tree; with weights as `total` */
    FunctionId *function_of; /* for each node of `trees` */
    NodeId *next_occurrence; /* likewise */
    bool *has_user_code;     /* for each command */
} Forest;

/* In caller order, --ignore-callees cuts off a function's callers, and adds its callees to Self. */
static bool counts_callees_as_self(const Report *report, const ReportRow *row)
{
    if (!row_has_chains(row) || row->children - row->self > 2 * ROUNDING ||
        !report_link(report, row->head + 1).is_row_symbol)
        return false;
    bool has_callee = false;
    for (LinkId id = row->head + 2; id < row->end; id++) {
        const Link link = report_link(report, id);
        if (link.is_row_symbol)
            return false;
        const FunctionId callee = report_find(report, row->command, link.name);
        has_callee |= callee != NO_FUNCTION && link.weight >= MIN_FRAGMENT &&
                      !report_is_inlined(report, link.name) &&
                      report->names->items[link.name].kind != KIND_NO_SYMBOL;
    }
    return has_callee && report->names->items[row->name].kind != KIND_NO_SYMBOL;
}

/* What a row's chains say about who is a root and who is not. */
static void note_evidence(Forest *forest, const ReportRow *row)
{
    const Report *report = forest->report;
    double from_symbol = 0;
    for (LinkId id = row->head; id < row->end; id++) {
        const Link link = report_link(report, id);
        if (link.name == NO_SYMBOL)
            continue;
        FunctionTree *function = &forest->functions[report_find(report, row->command, link.name)];
        if (!report_starts_chain(report, row, id))
            function->is_called = true;
        else if (link.name == row->name)
            from_symbol += link.weight;
        else
            function->starts_stacks = true;
    }
    /* A function's own time starts at a root, so it starts at the function only if that is one. */
    FunctionTree *function = &forest->functions[row->function];
    if (from_symbol > row->children - row->self + 2 * ROUNDING)
        function->starts_stacks = true;
    else if (row->self > 2 * ROUNDING)
        function->is_called = true;
    function->has_lost_callers |= counts_callees_as_self(report, row);
    forest->has_user_code[report_function(report, row->function)->command] |= !row->is_kernel;
}

/* At the first fork, `[...]` also holds the own time of the frame before it. */
static bool may_be_own_time(const Report *report, const ReportRow *row, Link link)
{
    return link.name == report->not_listed &&
           report_link(report, link.parent).weight == report_link(report, row->head).weight;
}

/* Adds the chains that start at a row's symbol to its tree. `nodes` is room for the row's links. */
static void add_row_tree(Forest *forest, const ReportRow *row, NodeId *nodes)
{
    const Report *report = forest->report;
    CallTree *trees = forest->trees;
    for (LinkId id = row->head; id < row->end; id++) {
        const Link link = report_link(report, id);
        const bool is_top = report_starts_chain(report, row, id);
        NodeId *node = &nodes[id - row->head];
        *node = ROOT;
        if (is_top ? link.name != row->name
                   : nodes[link.parent - row->head] == ROOT || may_be_own_time(report, row, link))
            continue;
        const NodeId above =
            is_top ? command_node(trees, row->command) : nodes[link.parent - row->head];
        const FunctionId function = report_find(report, row->command, link.name);
        *node = tree_child(trees, above, link.name);
        trees->nodes[*node].total += link.weight;
        forest->function_of[*node] = function;
        if (is_top && function != NO_FUNCTION)
            forest->functions[function].callees = *node;
    }
}

typedef struct {
    FunctionId function;
    TreeWalk walk;
} Visit;

static void begin_visit(Forest *forest, FunctionId function, GArray *visits)
{
    FunctionTree *known = &forest->functions[function];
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
    GArray *order = g_array_new(false, false, sizeof(FunctionId));
    g_autoptr(GArray) visits = g_array_new(false, false, sizeof(Visit));
    for (FunctionId first = 1; first < forest->report->functions->len; first++) {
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
static void cut_fragment(Forest *forest, const FunctionTree *function, double weight)
{
    const NodeId top = function->callees;
    Node *nodes = forest->trees->nodes;
    for (NodeId call = function->occurrences; call != ROOT; call = forest->next_occurrence[call])
        subtract_callees(forest->trees, top, call);
    nodes[top].total = weight;
    fit_callees(nodes, top);
    for (TreeWalk walk = walk_below(forest->trees, top); walk_next_below(&walk, top);) {
        FunctionTree *callee = &forest->functions[forest->function_of[walk.node]];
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

static RootEvidence root_evidence(const Forest *forest, FunctionId id)
{
    const Report *report = forest->report;
    const Function *function = report_function(report, id);
    const FunctionTree *known = &forest->functions[id];
    if (known->has_lost_callers)
        return CALLERS_LOST;
    if (known->is_called)
        return known->starts_stacks ? ROOT_AND_CALLEE : CALLERS_LOST;
    if (known->starts_stacks || is_entry_point(&report->names->items[function->name]))
        return SURE_ROOT;
    /* A program enters the kernel, as for a page fault, from countless small places. */
    return report_row(report, function->first_row)->is_kernel &&
                   forest->has_user_code[function->command]
               ? CALLERS_LOST
               : NEVER_CALLED;
}

static int compare_fragments(gconstpointer left, gconstpointer right)
{
    const Fragment *a = left;
    const Fragment *b = right;
    if (a->evidence != b->evidence)
        return a->evidence < b->evidence ? -1 : 1;
    if (a->weight != b->weight)
        return a->weight > b->weight ? -1 : 1;
    return COMPARE(a->function, b->function);
}

static void cut_fragments(Forest *forest, GArray *fragments)
{
    g_autoptr(GArray) order = callees_first(forest);
    for (guint i = order->len; i > 0; i--) {
        const FunctionId id = g_array_index(order, FunctionId, i - 1);
        const FunctionTree *function = &forest->functions[id];
        const double unexplained =
            report_function(forest->report, id)->children - function->explained;
        const Fragment fragment = {
            .function = id,
            .top = function->callees,
            .weight = fmin(forest->trees->nodes[function->callees].total, unexplained),
            .is_all_self = function->has_lost_callers,
            .evidence = root_evidence(forest, id),
        };
        if (function->explained > 0 && fragment.weight < MIN_FRAGMENT)
            continue;
        cut_fragment(forest, function, fragment.weight);
        g_array_append_val(fragments, fragment);
    }
    g_array_sort(fragments, compare_fragments);
}

Fragments fragments_cut(const Report *report)
{
    const size_t max_nodes = (size_t)report->links->len + report->commands->len + 1;
    g_autofree FunctionTree *functions = g_new0(FunctionTree, report->functions->len);
    g_autofree FunctionId *function_of = g_new0(FunctionId, max_nodes);
    g_autofree NodeId *next_occurrence = g_new0(NodeId, max_nodes);
    g_autofree bool *has_user_code = g_new0(bool, report->commands->len);
    g_autofree NodeId *nodes = g_new0(NodeId, report->max_row_links);
    Forest forest = {report, functions, tree_new(), function_of, next_occurrence, has_user_code};
    for (size_t i = 0; i < report->rows->len; i++) {
        note_evidence(&forest, report_row(report, i));
        add_row_tree(&forest, report_row(report, i), nodes);
    }
    const Fragments fragments = {forest.trees, g_array_new(false, false, sizeof(Fragment))};
    if (!forest.trees->exceeded)
        cut_fragments(&forest, fragments.list);
    return fragments;
}

void fragments_clear(Fragments *fragments)
{
    tree_free(fragments->trees);
    g_array_unref(fragments->list);
}
