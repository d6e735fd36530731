#include "analysis/graph/reduced_tree.h"

typedef struct {
    double total;
    uint32_t depth; /* from 0 */
    FunctionIndex index;
    bool follows_gap; /* something was left out between it and the frame before */
} ReducedFrame;

struct ReducedTree {
    ReducedFrame *frames; /* in the order of a depth-first walk */
    size_t frame_count;
    size_t function_count;
    uint32_t depth; /* no stack has more frames */
    bool is_reversed;
    GArray *stated_calls; /* CallWeight, with a FunctionIndex in place of each SymbolId */
};

static void add_frame(ReducedTree *tree, ReducedFrame frame)
{
    tree->frames[tree->frame_count++] = frame;
    tree->depth = MAX(tree->depth, frame.depth + 1);
}

static GArray *reduce_calls(const GArray *calls, const FunctionIndex *indices)
{
    GArray *reduced = g_array_new(false, false, sizeof(CallWeight));
    for (guint i = 0; i < calls->len; i++) {
        CallWeight call = g_array_index(calls, CallWeight, i);
        call.caller = indices[call.caller];
        call.callee = indices[call.callee];
        if (call.caller != NO_FUNCTION && call.callee != NO_FUNCTION)
            g_array_append_val(reduced, call);
    }
    return reduced;
}

ReducedTree *reduced_tree_new(const Profile *profile, const FunctionIndex *indices,
                              size_t function_count)
{
    ReducedTree *tree = g_new(ReducedTree, 1);
    *tree = (ReducedTree){g_new(ReducedFrame, profile->tree->count),
                          .function_count = function_count, .is_reversed = profile->is_reversed,
                          .stated_calls = reduce_calls(profile->calls, indices)};
    uint32_t depth = 0;
    for (TreeWalk walk = tree_walk(profile->tree); tree_walk_next(&walk);) {
        const Node *node = &walk.nodes[walk.node];
        if (indices[node->symbol] == NO_FUNCTION)
            continue;
        if (walk.leaving) {
            depth--;
            continue;
        }
        const bool follows_gap =
            depth > 0 && indices[walk.nodes[node->parent].symbol] == NO_FUNCTION;
        add_frame(tree, (ReducedFrame){node->total, depth++, indices[node->symbol], follows_gap});
    }
    return tree;
}

/* What a frame of the old tree hands down to the frames under it. */
typedef struct {
    uint32_t depth;
    bool is_left_out;
} Ancestry;

ReducedTree *reduced_tree_cut(const ReducedTree *tree, const FunctionIndex *indices,
                              size_t function_count)
{
    ReducedTree *cut = g_new(ReducedTree, 1);
    *cut = (ReducedTree){g_new(ReducedFrame, tree->frame_count), .function_count = function_count,
                         .is_reversed = tree->is_reversed,
                         .stated_calls = reduce_calls(tree->stated_calls, indices)};
    g_autofree Ancestry *path = g_new0(Ancestry, tree->depth + 1);
    for (size_t i = 0; i < tree->frame_count; i++) {
        const ReducedFrame *frame = &tree->frames[i];
        const Ancestry above = path[frame->depth];
        const FunctionIndex index = indices[frame->index];
        path[frame->depth + 1] =
            (Ancestry){above.depth + (index != NO_FUNCTION), index == NO_FUNCTION};
        if (index != NO_FUNCTION)
            add_frame(cut, (ReducedFrame){frame->total, above.depth, index,
                                          frame->follows_gap || above.is_left_out});
    }
    return cut;
}

void reduced_tree_free(ReducedTree *tree)
{
    g_free(tree->frames);
    g_array_unref(tree->stated_calls);
    g_free(tree);
}

/* The depths at which a call was last counted; 0 if it never was. */
typedef struct {
    uint32_t direct;
    uint32_t all;
} CountedAt;

/* Whether the call that ends at `depth` of `path` is also made further out, at `earlier`. That
 * depth may be left over from another stack, so the frames there have to be compared. */
static bool repeats_call(const ReducedFrame *path, uint32_t earlier, uint32_t depth)
{
    return earlier > 0 && earlier < depth && path[earlier].index == path[depth].index &&
           path[earlier - 1].index == path[depth - 1].index;
}

static void count_call(const ReducedFrame *path, uint32_t depth, ReducedCall *weight,
                       CountedAt *counted)
{
    if (!repeats_call(path, counted->all, depth)) {
        weight->all += path[depth].total;
        counted->all = depth;
    }
    if (!path[depth].follows_gap &&
        (!repeats_call(path, counted->direct, depth) || path[counted->direct].follows_gap)) {
        weight->direct += path[depth].total;
        counted->direct = depth;
    }
}

/* What passes through hidden functions remains an estimate. */
static void prefer_stated(const GArray *stated, const CallCounts *counts)
{
    const size_t count = counts->function_count;
    for (ReducedCall *call = counts->calls; call < counts->calls + count * count; call++)
        *call = (ReducedCall){.all = call->all - call->direct};
    for (guint i = 0; i < stated->len; i++) {
        const CallWeight *exact = &g_array_index(stated, CallWeight, i);
        ReducedCall *call = &counts->calls[exact->caller * count + exact->callee];
        *call = (ReducedCall){call->direct + exact->weight, call->all + exact->weight,
                              call->count + exact->count};
    }
}

CallCounts reduced_tree_count(const ReducedTree *tree)
{
    const size_t count = tree->function_count;
    const bool is_reversed = tree->is_reversed;
    const CallCounts counts = {count, g_new0(ReducedCall, count * count), g_new0(double, count),
                               g_new0(double, count)};
    double *first = is_reversed ? counts.innermost : counts.outermost;
    double *last = is_reversed ? counts.outermost : counts.innermost;
    g_autofree CountedAt *counted = g_new0(CountedAt, count * count);
    g_autofree ReducedFrame *path = g_new0(ReducedFrame, tree->depth + 1);
    for (size_t i = 0; i < tree->frame_count; i++) {
        const ReducedFrame frame = tree->frames[i];
        path[frame.depth] = frame;
        last[frame.index] += frame.total;
        if (frame.depth == 0) {
            first[frame.index] += frame.total;
            continue;
        }
        const FunctionIndex before = path[frame.depth - 1].index;
        const size_t call =
            is_reversed ? frame.index * count + before : before * count + frame.index;
        last[before] -= frame.total;
        count_call(path, frame.depth, &counts.calls[call], &counted[call]);
    }
    if (tree->stated_calls->len > 0)
        prefer_stated(tree->stated_calls, &counts);
    return counts;
}

void call_counts_clear(CallCounts *counts)
{
    g_clear_pointer(&counts->calls, g_free);
    g_clear_pointer(&counts->outermost, g_free);
    g_clear_pointer(&counts->innermost, g_free);
}
