#include "model/transform.h"

void transformed_clear(Transformed *transformed)
{
    g_clear_pointer(&transformed->tree, tree_free);
    g_clear_pointer(&transformed->moved_to, g_free);
}

static Transformed begin(const CallTree *old)
{
    Transformed result = {tree_new(), g_new(NodeId, old->count)};
    for (NodeId node = 0; node < old->count; node++)
        result.moved_to[node] = NO_NODE;
    result.moved_to[ROOT] = ROOT;
    return result;
}

static Transformed move_weights(const CallTree *old, Transformed result)
{
    for (NodeId node = 0; node < old->count; node++) {
        if (result.moved_to[node] == ROOT)
            result.moved_to[node] = NO_NODE;
        if (result.moved_to[node] != NO_NODE)
            tree_add(result.tree, result.moved_to[node], old->nodes[node].self);
    }
    tree_sum(result.tree);
    return result;
}

Transformed transform_rename(const CallTree *tree, const SymbolId *renamed)
{
    Transformed result = begin(tree);
    tree_add_paths(result.tree, tree, ROOT, tree->count, renamed, result.moved_to);
    return move_weights(tree, result);
}

Transformed transform_filter(const CallTree *tree, const bool *matches, bool keep)
{
    g_autofree bool *through_match = g_new0(bool, tree->count);
    g_autofree bool *needed = g_new0(bool, tree->count);
    for (NodeId id = 1; id < tree->count; id++)
        through_match[id] =
            through_match[tree->nodes[id].parent] || matches[tree->nodes[id].symbol];
    for (NodeId id = tree->count - 1; id > ROOT; id--) {
        needed[id] = needed[id] || (through_match[id] == keep && tree->nodes[id].self > 0);
        needed[tree->nodes[id].parent] |= needed[id];
    }

    Transformed result = begin(tree);
    for (NodeId id = 1; id < tree->count; id++) {
        const Node *node = &tree->nodes[id];
        if (needed[id])
            result.moved_to[id] =
                tree_child(result.tree, result.moved_to[node->parent], node->symbol);
    }
    for (NodeId id = 1; id < tree->count; id++) {
        if (through_match[id] != keep)
            result.moved_to[id] = NO_NODE;
    }
    return move_weights(tree, result);
}

Transformed transform_hide(const CallTree *tree, const bool *matches, uint32_t symbol_count)
{
    g_autofree SymbolId *renamed = g_new(SymbolId, symbol_count + 1);
    for (SymbolId id = 0; id < symbol_count; id++)
        renamed[id] = matches[id] ? NO_SYMBOL : id;
    return transform_rename(tree, renamed);
}

Transformed transform_root(const CallTree *tree, const bool *matches)
{
    Transformed result = begin(tree);
    for (NodeId id = 1; id < tree->count; id++) {
        const Node *node = &tree->nodes[id];
        const NodeId caller = result.moved_to[node->parent];
        const bool started = caller != ROOT || matches[node->symbol];
        result.moved_to[id] = started ? tree_child(result.tree, caller, node->symbol) : ROOT;
    }
    return move_weights(tree, result);
}

/* The new stack of the node that a walk is at. Cutting it back is undone on leaving by restoring
 * the one entry that was overwritten, so each step takes constant time. */
typedef struct {
    NodeId *path;    /* new nodes, from ROOT */
    uint32_t *place; /* for each symbol, its last index in `path`; stale if that holds another */
    uint32_t length;
} CollapsedStack;

typedef struct {
    uint32_t length;
    uint32_t place;
    NodeId overwritten;
} Undo;

static Undo push_collapsed(CollapsedStack *stack, CallTree *tree, SymbolId symbol)
{
    const Undo undo = {stack->length, stack->place[symbol], stack->path[stack->length]};
    if (undo.place < stack->length && tree->nodes[stack->path[undo.place]].symbol == symbol) {
        stack->length = undo.place + 1;
    } else {
        stack->place[symbol] = stack->length;
        stack->path[stack->length] = tree_child(tree, stack->path[stack->length - 1], symbol);
        stack->length++;
    }
    return undo;
}

Transformed transform_collapse_recursion(const CallTree *tree, uint32_t symbol_count)
{
    const uint32_t deepest = tree_depth(tree);
    g_autofree NodeId *path = g_new0(NodeId, deepest + 2);
    g_autofree uint32_t *place = g_new0(uint32_t, symbol_count + 1);
    g_autofree Undo *undos = g_new0(Undo, deepest + 1);
    CollapsedStack stack = {path, place, 1};
    uint32_t depth = 0;

    Transformed result = begin(tree);
    for (TreeWalk walk = tree_walk(tree); tree_walk_next(&walk);) {
        const SymbolId symbol = walk.nodes[walk.node].symbol;
        if (walk.leaving) {
            const Undo undo = undos[--depth];
            stack.length = undo.length;
            place[symbol] = undo.place;
            path[undo.length] = undo.overwritten;
        } else {
            undos[depth++] = push_collapsed(&stack, result.tree, symbol);
            result.moved_to[walk.node] = path[stack.length - 1];
        }
    }
    return move_weights(tree, result);
}

/* A stack on its way from the leaf to the root. */
typedef struct {
    NodeId leaf;
    NodeId next; /* the old node whose frame comes next */
} Climber;

Transformed transform_reverse(const CallTree *tree, double min_weight)
{
    Transformed result = begin(tree);
    g_autofree Climber *climbers = g_new(Climber, tree->count);
    size_t count = 0;
    for (NodeId id = 1; id < tree->count; id++) {
        if (tree->nodes[id].self > 0) {
            climbers[count++] = (Climber){id, id};
            result.moved_to[id] = ROOT;
        }
    }
    /* All stacks advance one frame in a round, so a new node's total is known before it is left. */
    while (count > 0 && !result.tree->exceeded) {
        for (size_t i = 0; i < count; i++) {
            NodeId *place = &result.moved_to[climbers[i].leaf];
            *place = tree_child(result.tree, *place, tree->nodes[climbers[i].next].symbol);
            result.tree->nodes[*place].total += tree->nodes[climbers[i].leaf].self;
        }
        size_t going_on = 0;
        for (size_t i = 0; i < count; i++) {
            const Climber climber = {climbers[i].leaf, tree->nodes[climbers[i].next].parent};
            if (climber.next != ROOT &&
                result.tree->nodes[result.moved_to[climber.leaf]].total >= min_weight)
                climbers[going_on++] = climber;
        }
        count = going_on;
    }
    return move_weights(tree, result);
}

Transformed transform_prune(const CallTree *tree, double min_weight, SymbolId stand_in)
{
    Transformed result = begin(tree);
    for (NodeId id = 1; id < tree->count; id++) {
        const Node *node = &tree->nodes[id];
        const NodeId caller = result.moved_to[node->parent];
        if (node->parent != ROOT && tree->nodes[node->parent].total < min_weight)
            result.moved_to[id] = caller;
        else
            result.moved_to[id] =
                tree_child(result.tree, caller, node->total < min_weight ? stand_in : node->symbol);
    }
    return move_weights(tree, result);
}

NodeId tree_copy_path(CallTree *tree, const CallTree *source, const GArray *path)
{
    NodeId node = ROOT;
    for (guint i = 0; i < path->len; i++)
        node = tree_child(tree, node, source->nodes[g_array_index(path, NodeId, i)].symbol);
    return node;
}
