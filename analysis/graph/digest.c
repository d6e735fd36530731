#include "analysis/graph/digest.h"

typedef struct {
    double total;
    uint32_t depth; /* from 0 */
    Slot slot;
    bool follows_gap; /* something was left out between it and the frame before */
} OpenCall;

struct Digest {
    OpenCall *frames; /* in the order of a depth-first walk */
    size_t frame_count;
    size_t slot_count;
    uint32_t depth; /* no stack has more frames */
    bool is_reversed;
};

static void add_frame(Digest *digest, OpenCall frame)
{
    digest->frames[digest->frame_count++] = frame;
    digest->depth = MAX(digest->depth, frame.depth + 1);
}

Digest *digest_new(const Profile *profile, const Slot *slots, size_t slot_count)
{
    Digest *digest = g_new(Digest, 1);
    *digest = (Digest){g_new(OpenCall, profile->tree->count), .slot_count = slot_count,
                       .is_reversed = profile->is_reversed};
    uint32_t depth = 0;
    for (TreeWalk walk = tree_walk(profile->tree); tree_walk_next(&walk);) {
        const Node *node = &walk.nodes[walk.node];
        if (slots[node->symbol] == NO_SLOT)
            continue;
        if (walk.leaving) {
            depth--;
            continue;
        }
        const bool follows_gap = depth > 0 && slots[walk.nodes[node->parent].symbol] == NO_SLOT;
        add_frame(digest, (OpenCall){node->total, depth++, slots[node->symbol], follows_gap});
    }
    return digest;
}

/* What a frame of the old digest hands down to the frames under it. */
typedef struct {
    uint32_t depth;
    bool is_left_out;
} Above;

Digest *digest_cut(const Digest *digest, const Slot *slots, size_t slot_count)
{
    Digest *cut = g_new(Digest, 1);
    *cut = (Digest){g_new(OpenCall, digest->frame_count), .slot_count = slot_count,
                    .is_reversed = digest->is_reversed};
    g_autofree Above *path = g_new0(Above, digest->depth + 1);
    for (size_t i = 0; i < digest->frame_count; i++) {
        const OpenCall *frame = &digest->frames[i];
        const Above above = path[frame->depth];
        const Slot slot = slots[frame->slot];
        path[frame->depth + 1] = (Above){above.depth + (slot != NO_SLOT), slot == NO_SLOT};
        if (slot != NO_SLOT)
            add_frame(cut, (OpenCall){frame->total, above.depth, slot,
                                      frame->follows_gap || above.is_left_out});
    }
    return cut;
}

void digest_free(Digest *digest)
{
    g_free(digest->frames);
    g_free(digest);
}

/* The depths at which a call was last counted; 0 if it never was. */
typedef struct {
    uint32_t direct;
    uint32_t all;
} CountedAt;

/* Whether the call that ends at `depth` of `path` is also made further out, at `earlier`. That
 * depth may be left over from another stack, so the frames there have to be compared. */
static bool repeats_call(const OpenCall *path, uint32_t earlier, uint32_t depth)
{
    return earlier > 0 && earlier < depth && path[earlier].slot == path[depth].slot &&
           path[earlier - 1].slot == path[depth - 1].slot;
}

static void count_call(const OpenCall *path, uint32_t depth, ReducedCall *weight,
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

CallCounts digest_count(const Digest *digest)
{
    const size_t count = digest->slot_count;
    const bool is_reversed = digest->is_reversed;
    const CallCounts counts = {count, g_new0(ReducedCall, count * count), g_new0(double, count),
                               g_new0(double, count)};
    double *first = is_reversed ? counts.innermost : counts.outermost;
    double *last = is_reversed ? counts.outermost : counts.innermost;
    g_autofree CountedAt *counted = g_new0(CountedAt, count * count);
    g_autofree OpenCall *path = g_new0(OpenCall, digest->depth + 1);
    for (size_t i = 0; i < digest->frame_count; i++) {
        const OpenCall frame = digest->frames[i];
        path[frame.depth] = frame;
        last[frame.slot] += frame.total;
        if (frame.depth == 0) {
            first[frame.slot] += frame.total;
            continue;
        }
        const Slot before = path[frame.depth - 1].slot;
        const size_t call = is_reversed ? frame.slot * count + before : before * count + frame.slot;
        last[before] -= frame.total;
        count_call(path, frame.depth, &counts.calls[call], &counted[call]);
    }
    return counts;
}

void call_counts_clear(CallCounts *counts)
{
    g_clear_pointer(&counts->calls, g_free);
    g_clear_pointer(&counts->outermost, g_free);
    g_clear_pointer(&counts->innermost, g_free);
}
