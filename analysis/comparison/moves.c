#include "analysis/comparison/moves.h"

#include "analysis/comparison/pairing.h"
#include "analysis/comparison/path_work.h"
#include "analysis/names/libraries.h"
#include "model/compare.h"
#include "model/pair_index.h"

#include <math.h>

/* In percent of the total. Less than this is no cause anyway. */
#define MIN_MOVED_SHARE 0.5

/* A call counts as missing from a side that has at most this much of its weight on the other: a
 * server that prepares its statements still runs a few plain ones. */
#define MAX_REMNANT 0.05

/* By how much a function's share may differ from that of the one that it is taken for. The same
 * callees are good evidence, the same caller is some, and the weight alone is little. */
#define MAX_RATIO_BY_CALLEES 4.0
#define MAX_RATIO_BY_CALLER 1.18
#define MAX_RATIO_BY_WEIGHT 1.12

/* In percent. Among smaller functions, some two always weigh about the same. */
#define MIN_SHARE_BY_WEIGHT 2.0

enum { MAX_CANDIDATES = 64 };

/* All calls of one function by another, on both sides. */
typedef struct {
    SymbolId caller; /* NO_SYMBOL for an outermost frame */
    SymbolId callee;
    double shares[SIDE_COUNT]; /* in percent */
} SidedCall;

typedef struct {
    PairIndex *index;
    GArray *calls; /* SidedCall */
} CallTable;

static void call_table_clear(CallTable *table)
{
    pair_index_free(table->index);
    g_array_unref(table->calls);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(CallTable, call_table_clear)

static SymbolId caller_of(const Profile *profile, NodeId node)
{
    const NodeId parent = profile_node(profile, node)->parent;
    return parent == ROOT ? NO_SYMBOL : profile_node(profile, parent)->symbol;
}

/* `shares` has those of both sides for each symbol. */
static bool is_heavy(const double *shares, size_t symbol)
{
    return MAX(shares[SIDE_COUNT * symbol], shares[SIDE_COUNT * symbol + 1]) >= MIN_MOVED_SHARE;
}

/* Only the calls that can bear on a move: those of a function with enough weight, and those that
 * such a function makes if one side lacks it. */
static CallTable call_table(const Profile *const sides[SIDE_COUNT])
{
    const CallTable table = {pair_index_new(), g_array_new(false, true, sizeof(SidedCall))};
    const uint32_t count = sides[AFTER]->symbols->count;
    const double percent = tree_total(sides[BEFORE]->tree) / 100;
    g_autofree double *sums = g_new0(double, (size_t)SIDE_COUNT *count + 1);
    for (Side side = BEFORE; side < SIDE_COUNT; side++) {
        for (NodeId id = 1; id < sides[side]->tree->count; id++) {
            const Node *node = profile_node(sides[side], id);
            sums[SIDE_COUNT * node->symbol + side] += node->total / percent;
        }
    }
    for (Side side = BEFORE; side < SIDE_COUNT; side++) {
        const Profile *profile = sides[side];
        g_autofree bool *is_outermost = tree_find_outermost(profile->tree, count);
        for (NodeId id = 1; id < profile->tree->count; id++) {
            const Node *node = profile_node(profile, id);
            const SymbolId caller = caller_of(profile, id);
            const bool is_from_one_sided = caller != NO_SYMBOL && is_heavy(sums, caller) &&
                                           sums[SIDE_COUNT * caller + AFTER - side] == 0;
            if (!is_outermost[id] || !(is_heavy(sums, node->symbol) || is_from_one_sided))
                continue;
            const uint32_t place = pair_index_add(table.index, caller, node->symbol, table.calls);
            SidedCall *call = &g_array_index(table.calls, SidedCall, place);
            call->caller = caller;
            call->callee = node->symbol;
            call->shares[side] += node->total / percent;
        }
    }
    return table;
}

static int compare_calls(gconstpointer left, gconstpointer right, gpointer side)
{
    const SidedCall *a = left;
    const SidedCall *b = right;
    const int by_share = COMPARE(b->shares[*(const Side *)side], a->shares[*(const Side *)side]);
    return by_share                 ? by_share
           : a->callee != b->callee ? COMPARE(a->callee, b->callee)
                                    : COMPARE(a->caller, b->caller);
}

/* SidedCall, heaviest first: the calls of functions that only `side` has. */
static GArray *list_one_sided_calls(const CallTable *table, const Symbols *symbols, Side side)
{
    GArray *calls = g_array_new(false, false, sizeof(SidedCall));
    for (guint i = 0; i < table->calls->len; i++) {
        const SidedCall call = g_array_index(table->calls, SidedCall, i);
        /* Under a frame with no symbol, or a lost one, the caller may well be the same. */
        const bool has_known_caller = call.caller == NO_SYMBOL ||
                                      kind_is_function(symbols->items[call.caller].kind) ||
                                      symbols->items[call.caller].kind == KIND_COMMAND;
        if (has_known_caller && call.shares[side] >= MIN_MOVED_SHARE &&
            call.shares[AFTER - side] <= MAX_REMNANT * call.shares[side] &&
            kind_is_function(symbols->items[call.callee].kind))
            g_array_append_val(calls, call);
    }
    g_array_sort_with_data(calls, compare_calls, &side);
    return g_array_set_size(calls, MIN(calls->len, MAX_CANDIDATES));
}

static double ratio_of(double a, double b)
{
    return fmax(a, b) / fmin(a, b);
}

/* Renaming. */

typedef struct {
    const CallTable *table;
    FunctionWeight *weights[SIDE_COUNT];
    SymbolId *renamed;
    double speed; /* of the machine: later weights over earlier ones */
} Renamer;

/* How much of `old`'s weight lies in callees that `current` has too. */
static double shared_callees(const Renamer *renamer, SymbolId old, SymbolId current)
{
    double shared = 0;
    double all = 0;
    for (guint i = 0; i < renamer->table->calls->len; i++) {
        const SidedCall call = g_array_index(renamer->table->calls, SidedCall, i);
        all += call.callee == old ? call.shares[BEFORE] : 0;
        if (call.caller == old &&
            pair_index_find(renamer->table->index, current, call.callee) != NO_PAIR)
            shared += call.shares[BEFORE];
    }
    return shared / all;
}

/* Lower is likelier, and 1 or more is no match. */
static double rename_distance(const Renamer *renamer, SidedCall old, SidedCall current)
{
    const FunctionWeight before = renamer->weights[BEFORE][old.callee];
    const FunctionWeight after = renamer->weights[AFTER][current.callee];
    /* Its own code may weigh the same although a callee got slower. */
    const bool has_body = before.self > before.total / 2 && after.self > 0;
    const double by_total = fmin(ratio_of(before.total, after.total),
                                 ratio_of(before.total * renamer->speed, after.total));
    const double ratio = fmin(by_total, has_body ? ratio_of(before.self, after.self) : HUGE_VAL);
    /* The callees of a call that is gone are gone with it, and were not renamed. */
    const SymbolId old_caller = old.caller == NO_SYMBOL ? NO_SYMBOL : renamer->renamed[old.caller];
    const bool has_same_caller = old_caller == current.caller;
    const bool callers_stay =
        (old_caller == NO_SYMBOL || renamer->weights[AFTER][old_caller].total > 0) &&
        (current.caller == NO_SYMBOL || renamer->weights[BEFORE][current.caller].total > 0);
    if (ratio >= MAX_RATIO_BY_CALLEES || !(has_same_caller || callers_stay))
        return 1;
    const bool has_same_callees = shared_callees(renamer, old.callee, current.callee) >= 0.5;
    if (!has_same_callees && old.shares[BEFORE] < MIN_SHARE_BY_WEIGHT)
        return 1;
    const double limit = has_same_callees  ? MAX_RATIO_BY_CALLEES
                         : has_same_caller ? MAX_RATIO_BY_CALLER
                                           : MAX_RATIO_BY_WEIGHT;
    /* Of two that weigh just the same, the one with more evidence wins. */
    return (log(ratio) + 0.01) / log(limit);
}

/* By symbol: whether it is the program's own, and the `other` side has it in no thread. Nobody
 * renames a library's function: there, one has replaced another. Free with g_free(). */
static bool *find_renamable(const Profile *other, const FunctionWeight *weights)
{
    g_autofree double *beside_path = time_in_all_threads(other);
    bool *is_renamable = g_new(bool, other->symbols->count + 1);
    for (SymbolId id = 0; id < other->symbols->count; id++)
        is_renamable[id] = !(weights[id].total > 0) && !(beside_path && beside_path[id] > 0) &&
                           symbol_is_own_code(profile_symbol(other, id));
    return is_renamable;
}

/* The median by weight, over the functions that both sides have. */
static double usual_ratio(const Profile *const sides[SIDE_COUNT], const FunctionWeight *before,
                          const FunctionWeight *after)
{
    g_autoptr(GArray) ratios = g_array_new(false, false, sizeof(double));
    for (SymbolId id = 0; id < sides[AFTER]->symbols->count; id++) {
        const double ratio = after[id].self / before[id].self;
        const int votes = (int)(before[id].self / tree_total(sides[BEFORE]->tree) * 100);
        for (int vote = 0; ratio > 0 && vote < votes; vote++)
            g_array_append_val(ratios, ratio);
    }
    g_array_sort(ratios, compare_doubles);
    return ratios->len > 0 ? g_array_index(ratios, double, ratios->len / 2) : 1;
}

static void find_renames(const Profile *const sides[SIDE_COUNT], const CallTable *table,
                         SymbolId *renamed, GArray *moves)
{
    const Symbols *symbols = sides[AFTER]->symbols;
    g_autoptr(GArray) gone = list_one_sided_calls(table, symbols, BEFORE);
    g_autoptr(GArray) new_calls = list_one_sided_calls(table, symbols, AFTER);
    if (gone->len == 0 || new_calls->len == 0)
        return;
    g_autofree FunctionWeight *before = functions_by_symbol(sides[BEFORE]);
    g_autofree FunctionWeight *after = functions_by_symbol(sides[AFTER]);

    g_autofree bool *may_be_old = find_renamable(sides[AFTER], after);
    g_autofree bool *may_be_new = find_renamable(sides[BEFORE], before);
    const Renamer renamer = {table, {before, after}, renamed, usual_ratio(sides, before, after)};
    for (guint i = 0; i < gone->len; i++) {
        const SidedCall old = g_array_index(gone, SidedCall, i);
        if (renamed[old.callee] != old.callee || !may_be_old[old.callee])
            continue;
        double least = 1;
        for (guint j = 0; j < new_calls->len; j++) {
            const SidedCall current = g_array_index(new_calls, SidedCall, j);
            if (!may_be_new[current.callee])
                continue;
            const double distance = rename_distance(&renamer, old, current);
            renamed[old.callee] = distance < least ? current.callee : renamed[old.callee];
            least = fmin(least, distance);
        }
        may_be_new[renamed[old.callee]] = false;
        if (least < 1)
            g_array_append_vals(moves, &(Move){renamed[old.callee], old.callee, NO_SYMBOL, false},
                                1);
    }
}

/* Another caller. */

/* A move is believed if the old paths account for this much of the new call, and if this much of
 * the work that it shifts between callers shows in their totals. */
#define MIN_COVERED 0.75
/* If a move takes 8% of the total from a caller, that caller must have lost at least 2%. It need
 * not lose all 8, since it may have grown elsewhere. */
#define MIN_SHIFT_SEEN 0.25

typedef struct {
    const Profile *const *sides;
    FunctionWeight *weights[SIDE_COUNT];
    /* By node of the baseline. */
    bool *is_outermost;
    NodeId *node_after;
    NodeId *targets;
} Mover;

/* For each node of `after`, the heaviest one at or under it that is such a call; or NO_NODE. */
static NodeId *find_calls_under(const Profile *after, SidedCall call)
{
    NodeId *found = g_new(NodeId, after->tree->count);
    for (NodeId id = ROOT; id < after->tree->count; id++) {
        const bool is_call = id != ROOT && profile_node(after, id)->symbol == call.callee &&
                             caller_of(after, id) == call.caller;
        found[id] = is_call ? id : NO_NODE;
    }
    for (NodeId id = after->tree->count - 1; id > ROOT; id--) {
        NodeId *above = &found[profile_node(after, id)->parent];
        if (found[id] != NO_NODE && (*above == NO_NODE || profile_node(after, found[id])->total >
                                                              profile_node(after, *above)->total))
            *above = found[id];
    }
    return found;
}

/* What a move of `before`'s node to `after`'s takes from each function's total, or gives to it. */
static void add_shifts(const Profile *const sides[SIDE_COUNT], const NodeId nodes[SIDE_COUNT],
                       GArray *path, double *shifts)
{
    const double weight = profile_node(sides[BEFORE], nodes[BEFORE])->total;
    for (Side side = BEFORE; side < SIDE_COUNT; side++) {
        g_autoptr(PairIndex) seen = pair_index_new();
        tree_path(sides[side]->tree, nodes[side], path);
        for (guint i = 0; i < path->len; i++)
            pair_index_add(seen, profile_node(sides[side], g_array_index(path, NodeId, i))->symbol,
                           0, NULL);
        for (uint32_t i = 0; i < seen->count; i++)
            shifts[seen->pairs[i].first] += side == BEFORE ? -weight : weight;
    }
}

/* Whether the callers that a move takes work from did lose some, and those that it gives work to
 * did gain some. A build that inlines less shows old calls under new callers too, but there no
 * function loses anything. */
static bool shifts_agree(const Mover *mover, const double *shifts)
{
    double agreed = 0;
    double all = 0;
    for (SymbolId id = 0; id < mover->sides[AFTER]->symbols->count; id++) {
        const double change = mover->weights[AFTER][id].total - mover->weights[BEFORE][id].total;
        all += fabs(shifts[id]);
        agreed += change / shifts[id] >= MIN_SHIFT_SEEN ? fabs(shifts[id]) : 0;
    }
    return agreed >= MIN_COVERED * all;
}

/* Sends each `old` call to the `current` one that shares most of its callers. Returns false, and
 * sends none, if much of `current` would get nothing: its other paths would then look new. */
static bool aim_calls(const Mover *mover, SidedCall old, SidedCall current)
{
    const Profile *before = mover->sides[BEFORE];
    const Profile *after = mover->sides[AFTER];
    g_autofree NodeId *under = find_calls_under(after, current);
    g_autofree NodeId *nearest = g_new(NodeId, before->tree->count);
    g_autofree bool *is_target = g_new0(bool, after->tree->count);
    g_autofree double *shifts = g_new0(double, before->symbols->count);
    g_autoptr(GArray) sources = g_array_new(false, false, sizeof(NodeId));
    g_autoptr(GArray) path = g_array_new(false, false, sizeof(NodeId));
    double covered = 0;
    nearest[ROOT] = under[ROOT];
    for (NodeId id = 1; id < before->tree->count; id++) {
        const bool is_old = mover->is_outermost[id] &&
                            profile_node(before, id)->symbol == old.callee &&
                            caller_of(before, id) == old.caller;
        const NodeId own =
            mover->node_after[id] != NO_NODE && !is_old ? under[mover->node_after[id]] : NO_NODE;
        nearest[id] = own != NO_NODE ? own : nearest[profile_node(before, id)->parent];
        if (!is_old)
            continue;
        g_array_append_val(sources, id);
        add_shifts(mover->sides, (NodeId[]){id, nearest[id]}, path, shifts);
        covered += is_target[nearest[id]]
                       ? 0
                       : profile_node(after, nearest[id])->total / tree_total(before->tree) * 100;
        is_target[nearest[id]] = true;
    }
    if (covered < MIN_COVERED * current.shares[AFTER] || !shifts_agree(mover, shifts))
        return false;
    for (guint i = 0; i < sources->len; i++)
        mover->targets[g_array_index(sources, NodeId, i)] =
            nearest[g_array_index(sources, NodeId, i)];
    return true;
}

static NodeId *invert_pairs(const Profile *before, const Profile *after)
{
    g_autofree NodeId *pairs = pair_paths(before, after);
    NodeId *node_after = g_new(NodeId, before->tree->count);
    for (NodeId id = ROOT; id < before->tree->count; id++)
        node_after[id] = NO_NODE;
    for (NodeId id = ROOT; id < after->tree->count; id++) {
        if (pairs[id] != NO_NODE)
            node_after[pairs[id]] = id;
    }
    return node_after;
}

/* A program that calls String.split where it called Pattern.split has not moved the latter, though
 * the one calls the other: it has made a new call, and that is the cause. */
static bool is_called_by_library(const Profile *profile, SidedCall call)
{
    if (call.caller == NO_SYMBOL)
        return false;
    const Symbol *caller = profile_symbol(profile, call.caller);
    return kind_is_function(caller->kind) && !symbol_is_own_code(caller);
}

/* A piece of `old`'s caller has become a function, which makes the call now. That function took
 * its own code along too, and with only the call moved it would seem an old one that grew. */
static bool is_from_extracted(const Mover *mover, const CallTable *table, SidedCall old,
                              SidedCall current)
{
    return current.caller != NO_SYMBOL && !(mover->weights[BEFORE][current.caller].total > 0) &&
           old.caller != NO_SYMBOL && mover->weights[AFTER][old.caller].total > 0 &&
           pair_index_find(table->index, old.caller, current.caller) != NO_PAIR;
}

/* For each node of the baseline, the node of `after` that it moved to, or ROOT. NULL if none did.
 */
static NodeId *find_new_callers(const Profile *const sides[SIDE_COUNT], const CallTable *table,
                                GArray *moves)
{
    g_autoptr(GArray) gone = list_one_sided_calls(table, sides[AFTER]->symbols, BEFORE);
    g_autoptr(GArray) new_calls = list_one_sided_calls(table, sides[AFTER]->symbols, AFTER);
    if (gone->len == 0 || new_calls->len == 0)
        return NULL;
    g_autofree FunctionWeight *before = functions_by_symbol(sides[BEFORE]);
    g_autofree FunctionWeight *after = functions_by_symbol(sides[AFTER]);
    g_autofree bool *is_outermost =
        tree_find_outermost(sides[BEFORE]->tree, sides[BEFORE]->symbols->count);
    g_autofree NodeId *node_after = invert_pairs(sides[BEFORE], sides[AFTER]);
    g_autofree NodeId *targets = g_new0(NodeId, sides[BEFORE]->tree->count);
    const Mover mover = {sides, {before, after}, is_outermost, node_after, targets};
    g_autofree double *beside_path = time_in_all_threads(sides[BEFORE]);
    const guint earlier_moves = moves->len;
    for (guint i = 0; i < gone->len; i++) {
        const SidedCall old = g_array_index(gone, SidedCall, i);
        for (guint j = 0; j < new_calls->len; j++) {
            const SidedCall current = g_array_index(new_calls, SidedCall, j);
            /* Its caller is new only on the critical path, and made the call all along. */
            const bool was_beside_path =
                beside_path && current.caller != NO_SYMBOL && beside_path[current.caller] > 0 &&
                before[current.caller].total <= MAX_REMNANT * after[current.caller].total;
            if (current.callee != old.callee || was_beside_path ||
                is_called_by_library(sides[AFTER], current) ||
                is_from_extracted(&mover, table, old, current) ||
                ratio_of(old.shares[BEFORE], current.shares[AFTER]) >= MAX_RATIO_BY_CALLEES)
                continue;
            if (aim_calls(&mover, old, current))
                g_array_append_vals(moves, &(Move){old.callee, NO_SYMBOL, old.caller, false}, 1);
            break;
        }
    }
    return moves->len > earlier_moves ? g_steal_pointer(&targets) : NULL;
}

static Transformed move_paths(const CallTree *before, const CallTree *after, const NodeId *targets)
{
    Transformed moved = {tree_new(), g_new0(NodeId, before->count)};
    g_autoptr(GArray) path = g_array_new(false, false, sizeof(NodeId));
    for (NodeId id = 1; id < before->count; id++) {
        NodeId *place = &moved.moved_to[id];
        tree_path(after, targets[id], path);
        *place = tree_copy_path(moved.tree, after, path);
        if (targets[id] == ROOT)
            *place = tree_child(moved.tree, moved.moved_to[before->nodes[id].parent],
                                before->nodes[id].symbol);
        tree_add(moved.tree, *place, before->nodes[id].self);
    }
    tree_sum(moved.tree);
    return moved;
}

/* The totals that an input states follow the work, by as much as the sums over its tree do. */
static void adopt_moved_paths(Profile *profile, Transformed moved)
{
    if (profile->stated->len == 0) {
        profile_adopt(profile, moved);
        return;
    }
    g_autofree FunctionWeight *stated = functions_by_symbol(profile);
    g_array_set_size(profile->stated, 0);
    g_autofree FunctionWeight *old_sums = functions_by_symbol(profile);
    profile_adopt(profile, moved);
    g_autofree FunctionWeight *sums = functions_by_symbol(profile);
    for (SymbolId id = 0; id < profile->symbols->count; id++) {
        stated[id].total += sums[id].total - old_sums[id].total;
        g_array_append_val(profile->stated, stated[id]);
    }
}

Profile *net_moved_work(const Profile *before, const Profile *after, GArray *moves)
{
    if (after->is_reversed || !(tree_total(before->tree) > 0))
        return NULL;
    const Profile *sides[SIDE_COUNT] = {before, after};
    g_auto(CallTable) table = call_table(sides);
    g_autofree SymbolId *renamed = symbols_identity(before->symbols);
    find_renames(sides, &table, renamed, moves);
    Profile *netted = NULL;
    if (moves->len > 0) {
        sides[BEFORE] = netted = profile_copy(before);
        profile_map_symbols(netted, netted->symbols, renamed);
        call_table_clear(&table);
        table = call_table(sides);
    }
    g_autofree NodeId *targets = find_new_callers(sides, &table, moves);
    if (targets) {
        netted = netted ? netted : profile_copy(before);
        adopt_moved_paths(netted, move_paths(netted->tree, after->tree, targets));
    }
    return netted;
}
