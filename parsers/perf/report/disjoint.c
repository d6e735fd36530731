#include "parsers/perf/report/rebuild.h"
#include "parsers/perf/report/roots.h"

/* Adds weight whose leaf is the row's symbol, and whose frames between `above` and that are lost.
 */
static void add_with_lost_frames(const Report *report, const Row *row, CallTree *tree, NodeId above,
                                 double weight)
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
        const Row *row = report_row(report, i);
        const bool is_only_command = !report->has_symbols && row->module.length == 0 &&
                                     row->command != NO_SYMBOL &&
                                     span_equals(symbol_name(&report->names->items[row->name]),
                                                 symbol_name(&report->names->items[row->command]));
        const NodeId command = is_only_command ? ROOT : command_node(tree, row->command);
        tree_add(tree, tree_child(tree, command, row->name), row->self);
    }
}

typedef struct {
    NodeId node;
    bool is_in_subject; /* the frame is the row's symbol, or was inlined into it */
} Placed;

/* A chain that perf has not pruned ends at the leaf, however that is spelled. The last chain of all
 * may have been cut off. */
static bool is_leaf_of_stacks(const Report *report, Style style, LinkId id)
{
    const Link *link = report_link(report, id);
    if (link->name == NO_SYMBOL || link->name == report->not_listed)
        return false;
    return !report->has_symbols || (link->forks == 0 && style.mode != MODE_GRAPH &&
                                    !report->cut_line && id + 1 < report->links->len);
}

static void add_caller_chains(const Report *report, Style style, CallTree *tree)
{
    g_autofree Placed *placed = g_new(Placed, report->links->len);
    for (size_t i = 0; i < report->rows->len; i++) {
        const Row *row = report_row(report, i);
        for (LinkId id = row->head; id < row->end; id++) {
            const Link *link = report_link(report, id);
            Placed here = id == row->head ? (Placed){command_node(tree, row->command), false}
                                          : placed[link->parent];
            if (link->name != NO_SYMBOL && link->name != report->not_listed) {
                here.node = tree_child(tree, here.node, link->name);
                here.is_in_subject = link->is_subject ||
                                     (here.is_in_subject && report_is_inlined(report, link->name));
            }
            placed[id] = here;
            if (link->rest <= NO_WEIGHT)
                continue;
            if (here.is_in_subject || is_leaf_of_stacks(report, style, id))
                tree_add(tree, here.node, link->rest);
            else
                add_with_lost_frames(report, row, tree, here.node, link->rest);
        }
    }
}

static void add_callee_chains(const Report *report, Style style, CallTree *tree)
{
    g_autofree bool *is_outermost = find_outermost_links(report, style);
    size_t frames = 0;
    for (size_t i = 0; i < report->rows->len; i++) {
        const Row *row = report_row(report, i);
        const NodeId command = command_node(tree, row->command);
        for (LinkId end = row->head; end < row->end; end++) {
            const double weight = report_link(report, end)->rest;
            if (weight <= NO_WEIGHT)
                continue;
            const NodeId start =
                is_outermost[end] ? command : tree_child(tree, command, report->truncated);
            NodeId node = start;
            for (LinkId id = end; may_reverse_frame(tree, &frames);) {
                const Link *link = report_link(report, id);
                if (link->name != NO_SYMBOL && link->name != report->not_listed)
                    node = tree_child(tree, node, link->name);
                if (id == row->head)
                    break;
                id = link->parent;
            }
            if (node == start && report->has_symbols)
                node = tree_child(tree, node, row->name);
            tree_add(tree, node, weight);
        }
    }
}

void rebuild_disjoint(const Report *report, Style style, CallTree *tree)
{
    if (style.mode == MODE_NONE)
        add_rows_alone(report, tree);
    else if (style.order == ORDER_CALLER)
        add_caller_chains(report, style, tree);
    else
        add_callee_chains(report, style, tree);
}
