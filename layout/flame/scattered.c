#include "layout/flame/scattered.h"

#include "analysis/names/sentence_name.h"

/* A function is worth a note with this share in its own code, and this part of the hottest one's:
 * beside 44% on disk, 6% of hashing is no news. */
#define MIN_HOT_SHARE 5.0
#define MIN_PART_OF_HOTTEST 0.5

/* With more of its own weight in one frame, it can be seen as it is. */
#define MAX_PART_IN_ONE_FRAME 0.75

typedef struct {
    double sum;
    double widest;
} OwnWeight;

/* By symbol. Free with g_free(). */
static OwnWeight *weigh_own_code(const Profile *profile)
{
    OwnWeight *weights = g_new0(OwnWeight, profile->symbols->count + 1);
    for (NodeId id = 1; id < profile->tree->count; id++) {
        const Node *node = profile_node(profile, id);
        weights[node->symbol].sum += node->self;
        weights[node->symbol].widest = MAX(weights[node->symbol].widest, node->self);
    }
    /* functions_by_symbol() also sums totals, which a million paths should not pay for in vain. */
    g_autofree FunctionWeight *stated =
        profile->stated->len > 0 ? functions_by_symbol(profile) : NULL;
    for (SymbolId id = 0; stated && id < profile->symbols->count; id++)
        weights[id].sum = stated[id].self;
    return weights;
}

/* A lock that is taken in eighty places may be a fifth of the weight, and have no frame wide enough
 * for its name. Returns the function that it names, or NO_SYMBOL. */
static SymbolId note_hot_spot(const Profile *profile, Plot *plot)
{
    g_autofree OwnWeight *weights = weigh_own_code(profile);
    SymbolId best = NO_SYMBOL;
    double best_sum = 0;
    double hottest = 0;
    for (SymbolId id = 0; id < profile->symbols->count; id++) {
        const OwnWeight own = weights[id];
        const FrameKind kind = profile_symbol(profile, id)->kind;
        if (kind_is_function(kind) || kind_is_wait(kind))
            hottest = MAX(hottest, own.sum);
        if (kind_is_function(kind) && own.sum > best_sum &&
            own.widest <= MAX_PART_IN_ONE_FRAME * own.sum) {
            best = id;
            best_sum = own.sum;
        }
    }
    const double share = profile_share(profile, best_sum);
    if (!(share >= MIN_HOT_SHARE) || best_sum < MIN_PART_OF_HOTTEST * hottest)
        return NO_SYMBOL;
    g_autofree char *name = sentence_name(profile, best);
    plot_note(plot, "%s%s has %s in its own code, over all its callers.", name,
              best_sum == hottest ? ", the hottest function," : "", number_percent(share).text);
    return best;
}

/* Two towers of 23% and 25% may be one function, and then that is the answer. */
static void note_towers(const FlameLayout *layout, SymbolId named, Plot *plot)
{
    const double min_elsewhere = 10; /* in percent */
    const Symbol *best = NULL;
    double best_sum = 0;
    for (FrameId id = 0; id < layout->frames->len; id++) {
        const FlameFrame *leader = flame_frame(layout, id);
        if (!frame_leads(leader) || !leader->symbol || !kind_is_function(leader->symbol->kind))
            continue;
        double sum = 0;
        double largest = 0;
        for (FrameId at = 0; at < layout->frames->len;) {
            const FlameFrame *frame = flame_frame(layout, at);
            const bool is_same = frame->symbol == leader->symbol;
            sum += is_same ? frame->weight : 0;
            largest = fmax(largest, is_same ? frame->weight : 0);
            at = is_same ? frame->end : at + 1;
        }
        if (profile_share(layout->profile, sum - largest) >= min_elsewhere && sum > best_sum) {
            best = leader->symbol;
            best_sum = sum;
        }
    }
    const SymbolId id = best ? (SymbolId)(best - layout->profile->symbols->items) : NO_SYMBOL;
    if (id == NO_SYMBOL || id == named)
        return;
    g_autofree FunctionWeight *weights = functions_by_symbol(layout->profile);
    g_autofree char *name = sentence_name(layout->profile, id);
    plot_note(plot, "%s has %s over all its callers.", name,
              number_percent(profile_share(layout->profile, weights[id].total)).text);
}

void note_scattered_functions(const FlameLayout *layout, Plot *plot)
{
    note_towers(layout, note_hot_spot(layout->profile, plot), plot);
}
