#include "model/tree.h"

#include "model/limits.h"

#include <sys/mman.h>

enum { FIRST_CAPACITY = 256 };

/* GCC takes a function that only prefetches to have no effect, and drops the calls of it. */
#define ALWAYS_INLINE __attribute__((always_inline)) inline

static const char OUT_OF_MEMORY[] = "there are more call paths than the memory limit allows";

CallTree *tree_new(void)
{
    CallTree *tree = g_new0(CallTree, 1);
    tree->capacity = FIRST_CAPACITY;
    tree->nodes = g_new(Node, FIRST_CAPACITY);
    tree->nodes[tree->count++] = (Node){NO_NODE, NO_SYMBOL, NO_NODE, NO_NODE, 0, 0};
    tree->slots = g_new0(NodeId, FIRST_CAPACITY);
    tree->slot_mask = FIRST_CAPACITY - 1;
    return tree;
}

CallTree *tree_copy(const CallTree *tree)
{
    CallTree *copy = g_memdup2(tree, sizeof *tree);
    copy->nodes = g_memdup2(tree->nodes, tree->count * sizeof(Node));
    copy->capacity = tree->count;
    copy->slots = g_memdup2(tree->slots, ((size_t)tree->slot_mask + 1) * sizeof(NodeId));
    return copy;
}

void tree_free(CallTree *tree)
{
    g_free(tree->nodes);
    g_free(tree->slots);
    g_free(tree);
}

static uint32_t hash_call(NodeId parent, SymbolId symbol)
{
    const uint64_t key = (uint64_t)parent << 32 | symbol;
    return (uint32_t)((key ^ key >> 27) * 0x9E3779B97F4A7C15U >> 32);
}

/* Where the search for a call starts. */
static const NodeId *slot_for(const CallTree *tree, NodeId parent, SymbolId symbol)
{
    return &tree->slots[hash_call(parent, symbol) & tree->slot_mask];
}

static NodeId find_older_child(const CallTree *tree, NodeId parent, SymbolId symbol)
{
    for (uint32_t at = hash_call(parent, symbol);; at++) {
        const NodeId id = tree->slots[at & tree->slot_mask];
        if (id == ROOT)
            return NO_NODE;
        if (tree->nodes[id].parent == parent && tree->nodes[id].symbol == symbol)
            return id;
    }
}

/* Most callers have one callee, and input tends to repeat the newest. So the newest child is
 * compared directly, and enters the hash table only when a newer one takes its place. */
NodeId tree_find_child(const CallTree *tree, NodeId parent, SymbolId symbol)
{
    const NodeId newest = tree->nodes[parent].first_child;
    if (newest == NO_NODE || tree->nodes[newest].symbol == symbol)
        return newest;
    return tree->nodes[newest].next_sibling == NO_NODE ? NO_NODE
                                                       : find_older_child(tree, parent, symbol);
}

static void enter_slot(CallTree *tree, NodeId node)
{
    uint32_t at = hash_call(tree->nodes[node].parent, tree->nodes[node].symbol);
    while (tree->slots[at & tree->slot_mask] != ROOT)
        at++;
    tree->slots[at & tree->slot_mask] = node;
}

/* Only one thread at a time adds to the tree, so its page faults hold all the others up. */
static void ask_for_huge_pages(void *memory, size_t bytes)
{
#ifdef MADV_HUGEPAGE
    enum { PAGE_BYTES = 4096, MIN_BYTES = 4 << 20 };
    const size_t into_page = (uintptr_t)memory % PAGE_BYTES;
    if (bytes >= MIN_BYTES)
        madvise((char *)memory - into_page, bytes + into_page, MADV_HUGEPAGE);
#endif
}

/* Two passes in the order of the nodes are faster than one that follows the links. `is_older` is
 * zeroed scratch, for each node. */
static void enter_older_children(CallTree *tree, bool *is_older)
{
    enum { LOOKAHEAD = 32 };
    for (NodeId node = 1; node < tree->count; node++) {
        const NodeId older = tree->nodes[node].next_sibling;
        is_older[older == NO_NODE ? ROOT : older] = true;
    }
    for (NodeId node = 1; node < tree->count; node++) {
        const Node *later = &tree->nodes[MIN(node + LOOKAHEAD, tree->count - 1)];
        __builtin_prefetch(slot_for(tree, later->parent, later->symbol));
        if (is_older[node])
            enter_slot(tree, node);
    }
}

static bool grow_slots(CallTree *tree)
{
    const uint32_t slot_count = (tree->slot_mask + 1) * 4;
    g_autofree bool *is_older = g_try_new0(bool, tree->count);
    NodeId *slots = is_older ? g_try_new0(NodeId, slot_count) : NULL;
    if (!slots)
        return false;
    ask_for_huge_pages(slots, slot_count * sizeof *slots);
    g_free(tree->slots);
    tree->slots = slots;
    tree->slot_mask = slot_count - 1;
    enter_older_children(tree, is_older);
    return true;
}

static bool grow_nodes(CallTree *tree)
{
    const uint32_t capacity = MIN(tree->capacity * 2, (uint32_t)LIMIT_CALL_PATHS + 1);
    Node *nodes = g_try_renew(Node, tree->nodes, capacity);
    if (!nodes)
        return false;
    ask_for_huge_pages(nodes, capacity * sizeof *nodes);
    tree->nodes = nodes;
    tree->capacity = capacity;
    return true;
}

static bool make_room(CallTree *tree)
{
    if (tree->exceeded)
        return false;
    if (tree->count > LIMIT_CALL_PATHS)
        tree->exceeded = "there are more call paths than the limit of 50 million";
    else if ((tree->count == tree->capacity && !grow_nodes(tree)) ||
             (tree->slots_used > tree->slot_mask / 2 && !grow_slots(tree)))
        tree->exceeded = OUT_OF_MEMORY;
    return !tree->exceeded;
}

NodeId tree_child(CallTree *tree, NodeId parent, SymbolId symbol)
{
    const NodeId sibling = tree->nodes[parent].first_child;
    if (sibling != NO_NODE) /* It will need its slot if the call is new. */
        __builtin_prefetch(slot_for(tree, parent, tree->nodes[sibling].symbol));
    const NodeId found = tree_find_child(tree, parent, symbol);
    if (found != NO_NODE)
        return found;
    if (!make_room(tree))
        return parent;
    if (sibling != NO_NODE) {
        enter_slot(tree, sibling);
        tree->slots_used++;
    }
    const NodeId child = tree->count++;
    tree->nodes[child] = (Node){parent, symbol, NO_NODE, sibling, 0, 0};
    tree->nodes[parent].first_child = child;
    return child;
}

/* How far a stack has been followed through the nodes that exist. */
typedef struct {
    const SymbolId *next;
    const SymbolId *end;
    NodeId node;
} Descent;

static ALWAYS_INLINE void ask_for_candidates(const CallTree *tree, const Descent *descent)
{
    const NodeId newest = tree->nodes[descent->node].first_child;
    __builtin_prefetch(&tree->nodes[newest == NO_NODE ? ROOT : newest]);
    __builtin_prefetch(slot_for(tree, descent->node, *descent->next));
}

/* In a round, each stack asks for the memory of its next call, and only then do all take a step. */
static void descend_together(const CallTree *tree, Descent **active, size_t count)
{
    while (count > 0) {
        for (size_t i = 0; i < count; i++)
            ask_for_candidates(tree, active[i]);
        for (size_t i = 0; i < count; i++)
            __builtin_prefetch(&tree->nodes[*slot_for(tree, active[i]->node, *active[i]->next)]);
        size_t going_on = 0;
        for (size_t i = 0; i < count; i++) {
            Descent *descent = active[i];
            const NodeId child = tree_find_child(tree, descent->node, *descent->next);
            if (child == NO_NODE)
                continue;
            descent->node = child;
            if (++descent->next < descent->end)
                active[going_on++] = descent;
        }
        count = going_on;
    }
}

void tree_enter_stacks(CallTree *tree, const WholeStack *stacks, size_t count, NodeId *leaves)
{
    Descent descents[STACKS_AT_ONCE];
    Descent *active[STACKS_AT_ONCE];
    size_t active_count = 0;
    for (size_t i = 0; i < count; i++) {
        descents[i] =
            (Descent){stacks[i].frames, stacks[i].frames + stacks[i].count, stacks[i].caller};
        if (stacks[i].count > 0)
            active[active_count++] = &descents[i];
    }
    descend_together(tree, active, active_count);
    for (size_t i = 0; i < count; i++) {
        NodeId node = descents[i].node;
        for (const SymbolId *frame = descents[i].next; frame < descents[i].end; frame++)
            node = tree_child(tree, node, *frame);
        leaves[i] = node;
    }
}

/* All that tree_child() will read for these calls, in rounds as in descend_together(). */
static ALWAYS_INLINE void ask_for_siblings(const CallTree *tree, const Node *calls, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        __builtin_prefetch(&tree->nodes[calls[i].parent]);
        __builtin_prefetch(slot_for(tree, calls[i].parent, calls[i].symbol));
    }
    for (size_t i = 0; i < count; i++) {
        const NodeId newest = tree->nodes[calls[i].parent].first_child;
        __builtin_prefetch(&tree->nodes[newest == NO_NODE ? ROOT : newest]);
        __builtin_prefetch(&tree->nodes[*slot_for(tree, calls[i].parent, calls[i].symbol)]);
    }
    for (size_t i = 0; i < count; i++) {
        const NodeId newest = tree->nodes[calls[i].parent].first_child;
        if (newest != NO_NODE)
            __builtin_prefetch(slot_for(tree, calls[i].parent, tree->nodes[newest].symbol));
    }
}

void tree_add_paths(CallTree *tree, const CallTree *source, NodeId root, NodeId end,
                    const SymbolId *renamed, NodeId *copies)
{
    enum { PATHS_AT_ONCE = 64 };
    for (NodeId first = root + 1; first < end; first += PATHS_AT_ONCE) {
        const NodeId last = MIN(first + PATHS_AT_ONCE, end);
        Node calls[PATHS_AT_ONCE];
        size_t count = 0;
        for (NodeId id = first; id < last; id++) {
            const Node *node = &source->nodes[id];
            if (node->parent < first)
                calls[count++] =
                    (Node){.parent = copies[node->parent], .symbol = renamed[node->symbol]};
        }
        ask_for_siblings(tree, calls, count);
        for (NodeId id = first; id < last; id++) {
            const NodeId caller = copies[source->nodes[id].parent];
            const SymbolId symbol = renamed[source->nodes[id].symbol];
            copies[id] = symbol == NO_SYMBOL ? caller : tree_child(tree, caller, symbol);
        }
    }
}

/* All of the tree's symbols are renamed to less than `bound`. */
static bool keeps_symbols_apart(const CallTree *tree, const SymbolId *renamed, SymbolId bound)
{
    g_autofree SymbolId *owners = g_new0(SymbolId, bound); /* the old symbol, from 1 */
    for (NodeId node = 1; node < tree->count; node++) {
        const SymbolId symbol = tree->nodes[node].symbol;
        SymbolId *owner = &owners[renamed[symbol]];
        if (*owner != 0 && *owner != symbol + 1)
            return false;
        *owner = symbol + 1;
    }
    return true;
}

bool tree_rename(CallTree *tree, const SymbolId *renamed)
{
    bool is_changed = false;
    SymbolId highest = 0;
    for (NodeId node = 1; node < tree->count; node++) {
        const SymbolId symbol = tree->nodes[node].symbol;
        is_changed |= renamed[symbol] != symbol;
        highest = MAX(highest, renamed[symbol]);
    }
    if (!is_changed)
        return true;
    if (highest == NO_SYMBOL || !keeps_symbols_apart(tree, renamed, highest + 1))
        return false;
    for (NodeId node = 1; node < tree->count; node++)
        tree->nodes[node].symbol = renamed[tree->nodes[node].symbol];
    memset(tree->slots, 0, ((size_t)tree->slot_mask + 1) * sizeof(NodeId));
    g_autofree bool *is_older = g_new0(bool, tree->count);
    enter_older_children(tree, is_older);
    return true;
}

void tree_sum(CallTree *tree)
{
    Node *nodes = tree->nodes;
    for (NodeId node = 0; node < tree->count; node++)
        nodes[node].total = nodes[node].self;
    for (NodeId node = tree->count - 1; node > ROOT; node--)
        nodes[nodes[node].parent].total += nodes[node].total;
}

uint32_t tree_depth(const CallTree *tree)
{
    g_autofree uint32_t *depths = g_new(uint32_t, tree->count);
    uint32_t deepest = depths[ROOT] = 0;
    for (NodeId node = 1; node < tree->count; node++) {
        depths[node] = depths[tree->nodes[node].parent] + 1;
        deepest = MAX(deepest, depths[node]);
    }
    return deepest;
}

bool *tree_find_outermost(const CallTree *tree, uint32_t symbol_count)
{
    bool *is_outermost = g_new0(bool, tree->count);
    g_autofree uint32_t *open_calls = g_new0(uint32_t, symbol_count + 1);
    for (TreeWalk walk = tree_walk(tree); tree_walk_next(&walk);) {
        const SymbolId symbol = walk.nodes[walk.node].symbol;
        if (walk.leaving)
            open_calls[symbol]--;
        else
            is_outermost[walk.node] = open_calls[symbol]++ == 0;
    }
    return is_outermost;
}

void tree_path(const CallTree *tree, NodeId node, GArray *path)
{
    guint depth = 0;
    for (NodeId at = node; at != ROOT; at = tree->nodes[at].parent)
        depth++;
    g_array_set_size(path, depth);
    for (NodeId at = node; at != ROOT; at = tree->nodes[at].parent)
        g_array_index(path, NodeId, --depth) = at;
}
