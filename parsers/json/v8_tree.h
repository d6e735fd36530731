/* The call tree of a V8 profile: a list of `nodes` with ids, or a `head` whose children nest. */
#pragma once

#include "parsers/common/id_index.h"
#include "parsers/common/json_reader.h"

#define V8_DAMAGED(what) "the profile " what "; get the file again"

typedef struct {
    uint64_t id;
    size_t parent;   /* a record, or NO_RECORD */
    double self;     /* its hitCount, or in a heap profile its selfSize */
    SymbolId symbol; /* NO_SYMBOL for V8's "(root)" */
    uint32_t first_line;
    uint32_t line_count;
    uint32_t samples_taken;
} V8Node;

typedef struct {
    GArray *nodes; /* V8Node */
    GArray *calls; /* those that the file states by ids */
    GArray *lines; /* how many samples hit each line of a node, if lines are asked for */
    /* These are set by v8_tree_enter(). */
    IdIndex *ids;
    NodeId *stacks; /* in the profile's tree, for each node; kept apart, to fit in the cache */
} V8Tree;

void v8_tree_init(V8Tree *tree);
void v8_tree_clear(V8Tree *tree);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(V8Tree, v8_tree_clear)

/* Reads the current value, which is a node or a list of them. */
void v8_tree_read(V8Tree *tree, Json *json);

/* Adds the nodes of `more`, without their lines. */
void v8_tree_append(V8Tree *tree, const V8Tree *more);

/* Enters every node into the profile's tree, below `root` and with no weight. False if the reader
 * has failed. */
bool v8_tree_enter(V8Tree *tree, Reader *reader, NodeId root);

/* The stack of the next sample that hit a node, which has a line where the file counts them. */
NodeId v8_tree_take_sample(V8Tree *tree, Reader *reader, size_t record);

/* Gives each node's stack its `self`, and returns their sum. */
double v8_tree_add_self(const V8Tree *tree, Reader *reader);

static inline V8Node *v8_node(const V8Tree *tree, size_t record)
{
    return &g_array_index(tree->nodes, V8Node, record);
}
