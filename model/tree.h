/* The call tree: one node for each distinct call path.
 *
 * A parent's id is always below its children's, so a loop over ids visits callers first and a
 * backward loop visits callees first. Node ROOT stands for the whole and has no symbol. */
#pragma once

#include "model/symbols.h"

typedef uint32_t NodeId;
#define ROOT ((NodeId)0)
#define NO_NODE UINT32_MAX

typedef struct {
    NodeId parent;
    SymbolId symbol;
    NodeId first_child; /* the newest; each sibling is older than the one before */
    NodeId next_sibling;
    double self;
    double total; /* self and all callees; valid after tree_sum() */
} Node;

typedef struct {
    Node *nodes;
    uint32_t count;
    const char *exceeded; /* the limit that was passed, after which ids mean nothing; or NULL */

    uint32_t capacity;
    NodeId
        *slots; /* a hash table of the nodes that have a newer sibling; ROOT marks an empty slot */
    uint32_t slot_mask;
    uint32_t slots_used;
} CallTree;

CallTree *tree_new(void);
CallTree *tree_copy(const CallTree *tree); /* with the same ids */
void tree_free(CallTree *tree);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(CallTree, tree_free)

/* The child of `parent` that is a call of `symbol`, or NO_NODE. */
NodeId tree_find_child(const CallTree *tree, NodeId parent, SymbolId symbol);

/* The same, but a missing child is added. This may move `tree->nodes`. */
NodeId tree_child(CallTree *tree, NodeId parent, SymbolId symbol);

/* Adds to a node's own weight. `node` may be a call of tree_child(). What is read goes through
 * profile_add_sample() instead. */
static inline void tree_add(CallTree *tree, NodeId node, double weight)
{
    tree->nodes[node].self += weight;
}

typedef struct {
    const SymbolId *frames; /* outermost first */
    uint32_t count;
    NodeId caller; /* of the first frame */
} WholeStack;

enum { STACKS_AT_ONCE = 32 };

/* Sets `leaves` to the nodes of as many as STACKS_AT_ONCE, adding those that are missing. On a
 * large tree this is faster than one after the other, since their waits for memory overlap. */
void tree_enter_stacks(CallTree *tree, const WholeStack *stacks, size_t count, NodeId *leaves);

/* Adds the paths of `source` whose ids lie between `root` and `end`, with no weights. All of them
 * must descend from `root`. `copies` is indexed by the ids of `source`: the caller sets the entry
 * of `root`, and this sets the others. `renamed` is indexed by its symbols; a frame that is renamed
 * to NO_SYMBOL is left out, and its entry is that of its caller. */
void tree_add_paths(CallTree *tree, const CallTree *source, NodeId root, NodeId end,
                    const SymbolId *renamed, NodeId *copies);

/* Renames the frames where they stand, so that ids and weights stay. `renamed` is indexed by
 * SymbolId. False, with the tree unchanged, if two of its symbols get the same new one or one gets
 * NO_SYMBOL: that takes tree_add_paths(). */
bool tree_rename(CallTree *tree, const SymbolId *renamed);

/* Sets every total from the self weights. */
void tree_sum(CallTree *tree);

static inline double tree_total(const CallTree *tree)
{
    return tree->nodes[ROOT].total;
}

/* The number of frames in the longest stack. */
uint32_t tree_depth(const CallTree *tree);

/* For each node, whether no caller above it has its symbol. Free with g_free(). */
bool *tree_find_outermost(const CallTree *tree, uint32_t symbol_count);

/* Fills `path` (of NodeId) with the frames of `node`'s stack, outermost first. */
void tree_path(const CallTree *tree, NodeId node, GArray *path);

/* A depth-first walk that meets each node below ROOT twice, on entering and on leaving:
 *
 *     for (TreeWalk walk = tree_walk(tree); tree_walk_next(&walk);)
 */
typedef struct {
    const Node *nodes;
    NodeId node;
    bool leaving;
} TreeWalk;

static inline TreeWalk tree_walk(const CallTree *tree)
{
    return (TreeWalk){tree->nodes, ROOT, false};
}

static inline bool tree_walk_next(TreeWalk *walk)
{
    const Node *node = &walk->nodes[walk->node];
    const NodeId next = walk->leaving ? node->next_sibling : node->first_child;
    if (next != NO_NODE)
        walk->node = next;
    else if (walk->leaving)
        walk->node = node->parent;
    walk->leaving = next == NO_NODE;
    return walk->node != ROOT;
}

/* On entering a node: goes on past it, with no visit to its callees and no leaving of it. */
static inline void tree_walk_skip(TreeWalk *walk)
{
    walk->leaving = true;
}
