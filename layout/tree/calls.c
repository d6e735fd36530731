#include "layout/tree/calls.h"

double total_before(const ChartInput *input, NodeId node)
{
    const Comparison *comparison = input->comparison;
    if (!comparison)
        return 0;
    return -comparison_difference(comparison, comparison_total_before(comparison, node), 0);
}

/* No callee outweighs its caller or has a lower id, so callers come first. */
static int compare_calls(gconstpointer left, gconstpointer right)
{
    const Call *a = left;
    const Call *b = right;
    if (call_weight(a) != call_weight(b))
        return call_weight(a) > call_weight(b) ? -1 : 1;
    return (a->node > b->node) - (a->node < b->node);
}

static GArray *gather(const ChartInput *input, const Matches *matches, double least)
{
    const Profile *profile = input->profiles[0];
    const CallTree *tree = profile->tree;
    GArray *found = g_array_new(false, false, sizeof(Call));
    for (NodeId id = ROOT; id < tree->count; id++) {
        const Node *node = &tree->nodes[id];
        const bool is_essential = matches && matches->is_essential[id];
        Call call = {id, .after = node->total, .before = total_before(input, id),

                     .match_rank = NO_CALL};
        if (id != ROOT && !(call.after > 0 && (call_weight(&call) >= least || is_essential)))
            continue;
        if (id != ROOT) {
            call.is_match = matches && matches->is_match[node->symbol];
            call.is_placeholder = profile_frame(profile, id)->kind == KIND_PLACEHOLDER;
        }
        g_array_append_val(found, call);
    }
    g_array_sort(found, compare_calls);
    return found;
}

static void rank_matches(Calls *calls, const Profile *profile)
{
    g_autofree bool *is_seen = g_new0(bool, profile->symbols->count);
    for (int round = 0; round < 2; round++) {
        for (Call *call = calls->items; call < calls->items + calls->count; call++) {
            if (!call->is_match || call->match_rank != NO_CALL)
                continue;
            const SymbolId symbol = profile_node(profile, call->node)->symbol;
            if (round > 0 || !is_seen[symbol])
                call->match_rank = calls->match_count++;
            is_seen[symbol] = true;
        }
    }
    for (uint32_t i = calls->count - 1; i > 0; i--) {
        Call *caller = &calls->items[calls->items[i].caller];
        caller->match_rank = MIN(caller->match_rank, calls->items[i].match_rank);
    }
}

Calls calls_rank(const ChartInput *input, const Matches *matches, double least)
{
    const Profile *profile = input->profiles[0];
    g_autoptr(GArray) found = gather(input, matches, least);
    Calls calls = {
        .count = found->len, .heavy_count = 1, .of_node = g_new0(uint32_t, profile->tree->count)};
    calls.items = g_array_steal(found, NULL);
    for (uint32_t i = 1; i < calls.count; i++) {
        Call *call = &calls.items[i];
        calls.of_node[call->node] = i;
        call->caller = calls.of_node[profile_node(profile, call->node)->parent];
        calls.heavy_count += call_weight(call) >= least;
    }
    if (matches)
        rank_matches(&calls, profile);
    return calls;
}

void calls_clear(Calls *calls)
{
    g_free(calls->items);
    g_free(calls->of_node);
}
