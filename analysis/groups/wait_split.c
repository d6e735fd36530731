#include "analysis/groups/wait_split.h"

#include "analysis/groups/category_choice.h"
#include "analysis/groups/function_parts.h"
#include "analysis/names/libraries.h"
#include "analysis/names/plumbing.h"
#include "model/compare.h"

#include <math.h>

/* For each node, itself or the nearest caller whose symbol is marked; or ROOT. */
static NodeId *find_nearest(const Profile *profile, const bool *is_marked)
{
    NodeId *nearest = g_new0(NodeId, profile->tree->count);
    for (NodeId id = 1; id < profile->tree->count; id++) {
        const Node *node = profile_node(profile, id);
        nearest[id] = is_marked[node->symbol] ? id : nearest[node->parent];
    }
    return nearest;
}

/* A database waits for its clients, its locks and its timers in one function, whose callers tell
 * them apart. */
static NodeId *find_telling_calls(const Profile *profile)
{
    g_autoptr(FunctionParts) parts = function_parts_new(&profile, 1);
    g_autofree bool *tells = g_new0(bool, profile->symbols->count + 1);
    for (SymbolId id = 0; id < profile->symbols->count; id++) {
        const Symbol *symbol = profile_symbol(profile, id);
        tells[id] = !parts->of_symbol[id].is_helper && symbol_is_own_code(symbol);
    }
    return find_nearest(profile, tells);
}

static NodeId *find_categories_and_commands(const Profile *profile)
{
    g_autofree bool *is_place = g_new0(bool, profile->symbols->count + 1);
    ChosenFunction chosen[MAX_CATEGORIES];
    for (size_t i = category_choice(&profile, 1, chosen); i-- > 0;)
        is_place[chosen[i].symbol] = !kind_is_wait(profile_symbol(profile, chosen[i].symbol)->kind);
    for (SymbolId id = 0; id < profile->symbols->count; id++)
        is_place[id] |= profile_symbol(profile, id)->kind == KIND_COMMAND;
    return find_nearest(profile, is_place);
}

static bool is_sleep(const Profile *profile, NodeId node)
{
    const FrameKind kind = node == ROOT ? KIND_UNSTATED : profile_frame(profile, node)->kind;
    return kind == KIND_ASLEEP || kind == KIND_ON_DISK;
}

NodeId *sleep_places(const Profile *profile)
{
    g_autofree NodeId *telling_calls = find_telling_calls(profile);
    g_autofree NodeId *fallbacks =
        NULL; /* These take a search for categories, and most inputs need none. */
    NodeId *places = g_new0(NodeId, profile->tree->count);
    for (NodeId id = 1; id < profile->tree->count; id++) {
        const NodeId caller = profile_node(profile, id)->parent;
        if (!is_sleep(profile, id) || caller == ROOT ||
            profile_frame(profile, caller)->kind == KIND_COMMAND)
            continue;
        const NodeId call = waiting_call(profile, id);
        if (call == NO_NODE && !fallbacks)
            fallbacks = find_categories_and_commands(profile);
        places[id] = call == NO_NODE               ? fallbacks[id]
                     : telling_calls[call] != ROOT ? telling_calls[call]
                                                   : call;
    }
    return places;
}

typedef struct {
    const Profile *profile;
    NodeId *places;
    PairIndex *index; /* of `sleeps`, by kind and place */
    GArray *sleeps;
} SleepFinder;

static void add_sleep(const SleepFinder *finder, NodeId wait, double weight, double longest)
{
    const FrameKind kind = profile_frame(finder->profile, wait)->kind;
    const NodeId call = finder->places[wait];
    const SymbolId place = call == ROOT ? NO_SYMBOL : profile_node(finder->profile, call)->symbol;
    const uint32_t number = pair_index_add(finder->index, kind, place, NULL);
    if (number == finder->sleeps->len)
        g_array_append_vals(finder->sleeps, &(Sleep){kind, place, .heaviest_wait = NO_NODE}, 1);
    Sleep *sleep = &g_array_index(finder->sleeps, Sleep, number);
    sleep->weight += weight;
    sleep->longest = fmax(sleep->longest, longest);
    if (call != ROOT && weight > sleep->heaviest_weight) {
        sleep->heaviest_weight = weight;
        sleep->heaviest_wait = wait;
    }
}

static int compare_sleeps(gconstpointer left, gconstpointer right)
{
    const Sleep *a = left;
    const Sleep *b = right;
    return a->weight != b->weight ? COMPARE(b->weight, a->weight)
                                  : COMPARE(a->heaviest_wait, b->heaviest_wait);
}

static GArray *find_sleeps(const Profile *profile)
{
    g_autofree NodeId *places = sleep_places(profile);
    g_autoptr(PairIndex) index = pair_index_new();
    const SleepFinder finder = {profile, places, index, g_array_new(false, false, sizeof(Sleep))};
    for (NodeId id = 1; id < profile->tree->count; id++) {
        const double weight = profile_node(profile, id)->self;
        if (is_sleep(profile, id) && weight > 0)
            add_sleep(&finder, id, weight, 0);
    }
    for (guint i = 0; i < profile->waits->len; i++) {
        const WaitSite site = g_array_index(profile->waits, WaitSite, i);
        if (is_sleep(profile, site.node))
            add_sleep(&finder, site.node, 0, site.longest);
    }
    g_array_sort(finder.sleeps, compare_sleeps);
    return finder.sleeps;
}

WaitSplit *wait_split_new(const Profile *profile)
{
    if (profile->is_reversed || !stacks_end_in_waits(profile))
        return NULL;
    WaitSplit *split = g_new(WaitSplit, 1);
    *split = (WaitSplit){.sleeps = find_sleeps(profile)};
    for (NodeId id = 1; id < profile->tree->count; id++) {
        const Symbol *frame = profile_frame(profile, id);
        const double weight = profile_node(profile, id)->self;
        if (frame->kind == KIND_RUNNABLE)
            split->runnable += weight;
        else if (frame->kind == KIND_PLACEHOLDER && g_str_equal(frame->name, NAME_NOT_LISTED))
            split->not_listed += weight;
        else if (!kind_is_wait(frame->kind))
            split->running += weight;
    }
    return split;
}

void wait_split_free(WaitSplit *split)
{
    g_array_unref(split->sleeps);
    g_free(split);
}

Profile *profile_without_waits(const Profile *profile)
{
    Profile *running = profile_copy(profile);
    for (NodeId id = 1; id < running->tree->count; id++) {
        if (kind_is_wait(profile_frame(running, id)->kind))
            running->tree->nodes[id].self = 0;
    }
    g_clear_pointer(&running->times, times_free);
    tree_sum(running->tree);
    return running;
}
