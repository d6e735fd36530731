#include "layout/flame/cells.h"

static bool is_essential(const CellPlan *plan, NodeId node)
{
    return plan->matches && plan->matches->is_essential[node];
}

static bool stands_alone(const CellPlan *plan, NodeId node)
{
    const SymbolId symbol = profile_node(plan->profile, node)->symbol;
    /* Stacks are reversed to learn which functions they end in. */
    const bool is_leaf =
        plan->profile->is_reversed && profile_node(plan->profile, node)->parent == ROOT;
    return is_leaf || (plan->matches && plan->matches->is_match[symbol]) ||
           profile_symbol(plan->profile, symbol)->kind >= KIND_COMMAND;
}

/* The heaviest callee, unless a highlight lies behind another; NO_NODE where highlights part. */
static NodeId way_on(const CellPlan *plan, NodeId caller)
{
    const Node *nodes = plan->profile->tree->nodes;
    NodeId heaviest = nodes[caller].first_child;
    NodeId essential = NO_NODE;
    for (NodeId at = heaviest; at != NO_NODE; at = nodes[at].next_sibling) {
        if (is_essential(plan, at) && essential != NO_NODE)
            return NO_NODE;
        essential = is_essential(plan, at) ? at : essential;
        heaviest = nodes[at].total > nodes[heaviest].total ? at : heaviest;
    }
    return essential != NO_NODE ? essential : heaviest;
}

static bool joins_run(const CellPlan *plan, NodeId first, NodeId next)
{
    const Profile *profile = plan->profile;
    const Compaction *compaction = &plan->compaction;
    if (next == NO_NODE || stands_alone(plan, next))
        return false;
    if (compaction->reaches_matches && is_essential(plan, next))
        return true;
    if (compaction->keeps_kinds &&
        profile_frame(profile, first)->kind != profile_frame(profile, next)->kind)
        return false;
    return profile_node(profile, next)->total >=
           compaction->kept * profile_node(profile, first)->total;
}

/* The foot of a narrow tower may have room for its own name, but not for that of a run. */
static bool starts_narrow_tower(const CellPlan *plan, NodeId node)
{
    const Node *nodes = plan->profile->tree->nodes;
    return !plan->compaction.reaches_matches && nodes[node].total < plan->least_run &&
           nodes[node].total >= plan->least_run / 2 &&
           nodes[nodes[node].parent].total >= plan->least_run;
}

static Cell run_from(const CellPlan *plan, NodeId first, uint32_t row, double start)
{
    Cell cell = {first, first, 1, row, start, 0};
    if (plan->compaction.kept <= 1 && !stands_alone(plan, first) &&
        !starts_narrow_tower(plan, first)) {
        for (NodeId next = way_on(plan, first); joins_run(plan, first, next);
             next = way_on(plan, next)) {
            cell.last = next;
            cell.count++;
        }
    }
    cell.weight = profile_node(plan->profile, cell.last)->total;
    return cell;
}

static uint32_t count_children(const CallTree *tree, NodeId parent)
{
    uint32_t count = 0;
    for (NodeId at = tree->nodes[parent].first_child; at != NO_NODE;
         at = tree->nodes[at].next_sibling)
        count += tree->nodes[at].total > 0;
    return count;
}

/* Pushes the cells that stand on `parent` so that the leftmost is popped first. */
static void push_callees(const CellPlan *plan, Cell parent, GArray *children, GArray *pending)
{
    const Profile *profile = plan->profile;
    const uint32_t row = parent.last == ROOT ? 0 : parent.row + 1;
    if (row >= plan->row_count)
        return;
    const double least = is_essential(plan, parent.last) ? 0 : plan->least;
    Cell pale = {
        NO_NODE,
        NO_NODE,
        count_children(profile->tree, parent.last),
        row,
        parent.start,
        tree_children(profile->tree, profile->symbols, parent.last, plan->order, least, children)};
    const guint base = pending->len;
    for (guint i = 0; i < children->len; i++) {
        const NodeId child = g_array_index(children, NodeId, i);
        const double weight = profile_node(profile, child)->total;
        if (weight < plan->least && !is_essential(plan, child)) {
            pale.weight += weight;
            continue;
        }
        const Cell cell = run_from(plan, child, row, pale.start);
        g_array_insert_val(pending, base, cell);
        pale.start += weight;
        pale.count--;
    }
    if (pale.weight > 0)
        g_array_insert_val(pending, base, pale);
}

GArray *cells_build(const CellPlan *plan)
{
    GArray *cells = g_array_new(false, false, sizeof(Cell));
    g_autoptr(GArray) pending = g_array_new(false, false, sizeof(Cell));
    g_autoptr(GArray) children = g_array_new(false, false, sizeof(NodeId));
    push_callees(plan, (Cell){.last = ROOT}, children, pending);
    while (pending->len > 0) {
        const Cell cell = g_array_index(pending, Cell, pending->len - 1);
        g_array_set_size(pending, pending->len - 1);
        g_array_append_val(cells, cell);
        if (!cell_is_pale(&cell))
            push_callees(plan, cell, children, pending);
    }
    return cells;
}
