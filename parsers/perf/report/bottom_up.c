/* A row's chains run from the innermost call of its symbol out to a root. Turned round, each is a
 * path, with the weight of all that the path calls. */
#include "parsers/common/scan.h"
#include "parsers/perf/report/rebuild.h"
#include "parsers/perf/report/roots.h"

#include <math.h>

/* What the rows so far say of one path. */
typedef struct {
    const Row *row; /* the latest to mention it */
    double of_row;
    double innermost; /* the weight, in all rows, of the chains that are just this path */
} Credit;

typedef struct {
    CallTree *tree; /* with the weight of each path as `total` */
    GArray *credits;
    const SymbolId *plain; /* for each name */
    size_t frames;
} Paths;

/* Under recursion a row's samples also belong to the outer calls of its symbol. But an outer call
 * may be an overload with a row of its own, which counts them again: so rows add up only where each
 * is the innermost. */
static void credit_call(Paths *paths, const Row *row, NodeId node, double weight, bool is_innermost)
{
    g_array_set_size(paths->credits, paths->tree->count);
    Credit *credit = &g_array_index(paths->credits, Credit, node);
    credit->of_row = weight + (credit->row == row ? credit->of_row : 0);
    credit->row = row;
    credit->innermost += is_innermost ? weight : 0;
    double *total = &paths->tree->nodes[node].total;
    *total = fmax(*total, fmax(credit->of_row, credit->innermost));
}

static void credit_chain(Paths *paths, const Report *report, const Row *row, LinkId end)
{
    NodeId node = command_node(paths->tree, row->command);
    for (LinkId id = end; may_reverse_frame(paths->tree, &paths->frames);) {
        const Link *link = report_link(report, id);
        const bool is_first =
            id == row->head || report_link(report, link->parent)->name == NO_SYMBOL;
        if (link->name != report->not_listed)
            node = tree_child(paths->tree, node, paths->plain[link->name]);
        if (link->name == row->name)
            credit_call(paths, row, node, report_link(report, end)->rest, is_first);
        if (is_first)
            break;
        id = link->parent;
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

void rebuild_bottom_up(const Report *report, Style style, CallTree *tree)
{
    g_autofree bool *is_outermost = find_outermost_links(report, style);
    g_autoptr(GArray) credits = g_array_new(false, true, sizeof(Credit));
    g_autofree SymbolId *plain = find_plain_names(report->names);
    Paths paths = {tree, credits, plain, 0};
    for (size_t i = 0; i < report->rows->len; i++) {
        const Row *row = report_row(report, i);
        for (LinkId end = row->head; end < row->end && !row->is_counted_twice; end++) {
            if (is_outermost[end] && report_link(report, end)->rest > NO_WEIGHT)
                credit_chain(&paths, report, row, end);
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
