/* Highlights and causes are pinned, and come first; then the heaviest calls. A call that only
 * passes its weight on to one callee is folded into that one's row, unless there are rows to spare.
 */
#include "layout/tree/rows.h"

#include "analysis/names/plumbing.h"
#include "model/compare.h"

#include <math.h>

/* The part of the rows for pinned calls, if they cannot all be shown. */
#define PINNED_PART 0.6

/* The most of its first call's weight that a shared row may lose on the way to its last. */
#define MAX_LOSS 0.2

#define NOT_PINNED UINT32_MAX

enum {
    MAX_CAUSES = 3,
    MIN_ROWS_TO_UNFOLD = 12,
    UNFOLDED_AT_EACH_END = 16, /* however many rows there are, a longer chain's middle is folded */
};

/* A call path that could have a row. Calls refer to each other by index, and 0 is the root. */
typedef struct {
    NodeId node;
    uint32_t caller; /* always a lower index */
    double after;    /* its total */
    double before;   /* its total in the baseline, on the same scale */
    bool is_match;
    bool is_placeholder;
    bool is_waiting_call;
    bool starts_new_cause; /* it is the function that now calls a cause */
    const Cause *cause;
    uint32_t pin; /* the rank of the first pinned call that it is or leads to, or NOT_PINNED */

    /* These follow from a Cut. */
    bool is_shown;
    bool is_folded;        /* it shares the row of its only shown callee */
    uint32_t callee_count; /* those that are shown */
    uint32_t callee;       /* one of them */
    uint32_t row_start;    /* the first call on its row */
    uint32_t forks;
} Call;

typedef struct {
    const ChartRequest *request;
    const Profile *profile;
    RowLimits limits;
    Call *calls; /* the heaviest first */
    uint32_t count;
    uint32_t heavy_count; /* those after these are here only because they are pinned */
    uint32_t pin_count;
    uint32_t outermost_count;
    uint32_t *call_of_node; /* 0 for a node that has none */
} Builder;

double scaled_total_before(const Comparison *comparison, NodeId node)
{
    if (!comparison)
        return 0;
    return -comparison_difference(comparison, comparison_total_before(comparison, node), 0);
}

/* A path that was heavy before matters as much as one that is heavy now. */
static double call_weight(const Call *call)
{
    return fmax(call->after, call->before);
}

/* No callee outweighs its caller or has a lower id, so callers come first. */
static int compare_calls(gconstpointer left, gconstpointer right)
{
    const Call *a = left;
    const Call *b = right;
    if (call_weight(a) != call_weight(b))
        return call_weight(a) > call_weight(b) ? -1 : 1;
    return COMPARE(a->node, b->node);
}

/* NULL past the last that gets a row, and for one that is gone. */
static const Cause *shown_cause(const Builder *builder, guint rank)
{
    const Comparison *comparison = builder->request->input.comparison;
    if (!comparison || rank >= comparison->causes->len)
        return NULL;
    const Cause *cause = &g_array_index(comparison->causes, Cause, rank);
    return cause->is_gone ? NULL : cause;
}

static void find_calls(Builder *builder, const Matches *matches)
{
    const CallTree *tree = builder->profile->tree;
    const Comparison *comparison = builder->request->input.comparison;
    const double min_weight = builder->limits.min_weight;
    uint32_t *is_wanted = builder->call_of_node;
    for (guint rank = 0; rank < MAX_CAUSES; rank++) {
        const Cause *cause = shown_cause(builder, rank);
        for (NodeId id = cause ? cause->node : ROOT; id != ROOT; id = tree->nodes[id].parent)
            is_wanted[id] = tree->nodes[id].total > 0;
    }
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(Call));
    for (NodeId id = ROOT; id < tree->count; id++) {
        const double after = tree->nodes[id].total;
        const double before = scaled_total_before(comparison, id);
        builder->outermost_count += tree->nodes[id].parent == ROOT && id != ROOT && after > 0;
        const bool is_pinned = is_wanted[id] || (matches && matches->is_essential[id]);
        if (id == ROOT || (after > 0 && (MAX(after, before) >= min_weight || is_pinned)))
            g_array_append_vals(
                found, &(Call){id, .after = after, .before = before, .pin = NOT_PINNED}, 1);
    }
    g_autofree double *waited = waiting_weights(builder->profile, min_weight);
    g_array_sort(found, compare_calls);
    builder->count = found->len;
    builder->calls = g_array_steal(found, NULL);
    for (uint32_t i = 1; i < builder->count; i++) {
        Call *call = &builder->calls[i];
        builder->call_of_node[call->node] = i;
        call->caller = builder->call_of_node[tree->nodes[call->node].parent];
        call->is_match = matches && matches->is_match[tree->nodes[call->node].symbol];
        call->is_placeholder =
            profile_frame(builder->profile, call->node)->kind == KIND_PLACEHOLDER;
        call->is_waiting_call = waited && waited[call->node] > call->after / 2;
        builder->heavy_count += call_weight(call) >= builder->limits.min_weight;
    }
}

static void pin(Builder *builder, Call *call)
{
    if (call->pin == NOT_PINNED)
        call->pin = builder->pin_count++;
}

/* The heaviest call of each highlighted function, then the causes, then the other highlights. */
static void pin_calls(Builder *builder)
{
    Call *const end = builder->calls + builder->count;
    g_autofree bool *is_seen = g_new0(bool, builder->profile->symbols->count);
    for (Call *call = builder->calls + 1; call < end; call++) {
        bool *seen = &is_seen[profile_node(builder->profile, call->node)->symbol];
        if (call->is_match && !*seen)
            pin(builder, call);
        *seen = true;
    }
    for (guint rank = 0; rank < MAX_CAUSES; rank++) {
        const Cause *cause = shown_cause(builder, rank);
        Call *call = &builder->calls[cause ? builder->call_of_node[cause->node] : 0];
        if (call->node != ROOT && !call->cause) {
            call->cause = cause;
            pin(builder, call);
            while (call != builder->calls &&
                   profile_node(builder->profile, call->node)->symbol != cause->caller)
                call = &builder->calls[call->caller];
            call->starts_new_cause |= cause->is_new;
        }
    }
    for (Call *call = builder->calls; call < end; call++) {
        if (call->is_match)
            pin(builder, call);
    }
    for (const Call *call = end - 1; call > builder->calls; call--)
        builder->calls[call->caller].pin = MIN(builder->calls[call->caller].pin, call->pin);
}

/* How many of the heaviest calls, and of the pinned ones, are shown. */
typedef struct {
    uint32_t heavy;
    uint32_t pinned;
} Cut;

typedef struct {
    size_t folded; /* rows, with every chain folded */
    size_t unfolded;
    size_t forks;
} Cost;

static double loss(const Call *from, const Call *to)
{
    return fmax(from->after - to->after, from->before - to->before);
}

/* A shared row has only the numbers of its last call: `a › b` with 40% in a and 38% in b hides 2%.
 * That must be less than the lightest call that is shown for its weight, and at most MAX_LOSS of
 * a's, unless b is shown only because it is pinned. */
static bool can_fold(const Builder *builder, Cut cut, const Call *call)
{
    const Call *calls = builder->calls;
    if (call->callee_count != 1 || call->caller == 0 || call->is_match || call->cause ||
        call->starts_new_cause || call->is_waiting_call || calls[call->callee].is_placeholder ||
        builder->limits.compacting == COMPACT_NEVER)
        return false;
    const double lost = loss(&calls[call->row_start], &calls[call->callee]);
    return lost < call_weight(&calls[cut.heavy - 1]) &&
           (call->callee >= cut.heavy || lost <= MAX_LOSS * call_weight(&calls[call->row_start]));
}

static Cost apply_cut(const Builder *builder, Cut cut)
{
    Call *calls = builder->calls;
    for (uint32_t i = 0; i < builder->count; i++) {
        calls[i].is_shown = i < cut.heavy || calls[i].pin < cut.pinned;
        calls[i].is_folded = false;
        calls[i].callee_count = 0;
        if (i > 0 && calls[i].is_shown) {
            calls[calls[i].caller].callee_count++;
            calls[calls[i].caller].callee = i;
        }
    }
    const size_t sum_row = calls[0].callee_count < builder->outermost_count;
    Cost cost = {sum_row, sum_row, 0};
    for (uint32_t i = 1; i < builder->count; i++) {
        Call *call = &calls[i];
        const Call *caller = &calls[call->caller];
        if (!call->is_shown)
            continue;
        call->row_start = caller->is_folded ? caller->row_start : i;
        call->forks = caller->forks + (caller != calls && caller->callee_count > 1);
        call->is_folded = can_fold(builder, cut, call);
        cost.folded += !call->is_folded;
        cost.unfolded++;
        cost.forks = MAX(cost.forks, call->forks);
    }
    return cost;
}

/* Whether the cut needs no folding, or needs at most `part` of the rows when folded. */
static bool fits(const Builder *builder, Cut cut, double part)
{
    const RowLimits *limits = &builder->limits;
    const Cost cost = apply_cut(builder, cut);
    return cost.forks <= limits->max_forks &&
           (cost.unfolded <= limits->max_rows ||
            (double)cost.folded <= ceil(part * (double)limits->max_rows));
}

/* Raises `count`, a field of `cut`, towards `max`. The cost may dip as it rises, so the result fits
 * but is not always the highest that does. */
static void widen(const Builder *builder, Cut *cut, uint32_t *count, uint32_t max, double part)
{
    uint32_t low = *count;
    for (*count = max; low < max; *count = low + (max - low + 1) / 2) {
        if (fits(builder, *cut, part))
            low = *count;
        else
            max = *count - 1;
    }
}

static Cut choose_cut(const Builder *builder)
{
    Cut cut = {1, builder->pin_count};
    if (cut.pinned > 0 && !fits(builder, cut, 1)) {
        cut.pinned = fits(builder, (Cut){1, 1}, 1);
        widen(builder, &cut, &cut.pinned, builder->pin_count, PINNED_PART);
    }
    const bool unfolds = builder->limits.compacting == COMPACT_AS_NEEDED && cut.pinned == 0 &&
                         builder->limits.max_rows >= MIN_ROWS_TO_UNFOLD;
    widen(builder, &cut, &cut.heavy, builder->heavy_count, unfolds ? FOLDED_PART : 1);
    return cut;
}

typedef struct {
    uint32_t call;
    double score;
} FoldedCall;

static int compare_folded(gconstpointer left, gconstpointer right)
{
    const FoldedCall *a = left;
    const FoldedCall *b = right;
    return a->score != b->score ? COMPARE(b->score, a->score) : COMPARE(a->call, b->call);
}

/* Calls with self weight score highest, since a row would show it; then short, heavy chains,
 * but for their plumbing. */
static void score_chain(const Builder *builder, uint32_t start, GArray *folded)
{
    const Call *calls = builder->calls;
    uint32_t length = 0;
    for (uint32_t at = start; calls[at].is_folded; at = calls[at].callee)
        length++;
    for (uint32_t place = 0, at = start; place < length; place++, at = calls[at].callee) {
        const double kept = loss(&calls[at], &calls[calls[at].callee]);
        const bool is_plumbing =
            plumbing_of(profile_frame(builder->profile, calls[at].node), NULL) != PLUMBING_NONE;
        const FoldedCall call = {
            at, kept + (is_plumbing ? 0 : call_weight(&calls[at]) / (20.0 * length))};
        if (MIN(place, length - 1 - place) < UNFOLDED_AT_EACH_END)
            g_array_append_val(folded, call);
    }
}

static void unfold(const Builder *builder, size_t spare_rows)
{
    g_autoptr(GArray) folded = g_array_new(false, false, sizeof(FoldedCall));
    for (uint32_t i = 1; i < builder->count; i++) {
        if (builder->calls[i].is_folded && builder->calls[i].row_start == i)
            score_chain(builder, i, folded);
    }
    g_array_sort(folded, compare_folded);
    for (guint i = 0; i < MIN(folded->len, spare_rows); i++)
        builder->calls[g_array_index(folded, FoldedCall, i).call].is_folded = false;
}

static bool is_shown(const Builder *builder, NodeId node)
{
    return builder->call_of_node[node] > 0 && builder->calls[builder->call_of_node[node]].is_shown;
}

static TreeRow row_from(const Builder *builder, NodeId first, size_t caller, uint32_t depth)
{
    const Call *call = &builder->calls[builder->call_of_node[first]];
    uint32_t frame_count = 1;
    for (; call->is_folded; call = &builder->calls[call->callee])
        frame_count++;
    return (TreeRow){first,       call->node, frame_count, call->is_match, call->is_waiting_call,
                     call->cause, caller,     NO_ROW,      depth,          .forks = call->forks};
}

/* By the number that a row shows, or by the name that it starts with. The order is reversed, since
 * the rows go on a stack. */
static int compare_siblings(gconstpointer left, gconstpointer right, gpointer data)
{
    const Builder *builder = data;
    const SiblingOrder order = builder->request->options.order;
    const TreeRow *a = left;
    const TreeRow *b = right;
    const double a_total = profile_node(builder->profile, a->last)->total;
    const double b_total = profile_node(builder->profile, b->last)->total;
    if (order == ORDER_WEIGHT && a_total != b_total)
        return a_total > b_total ? 1 : -1;
    const int by_name = strcmp(profile_frame(builder->profile, b->first)->name,
                               profile_frame(builder->profile, a->first)->name);
    return by_name && order != ORDER_INPUT ? by_name : COMPARE(b->first, a->first);
}

/* Pushes the rows under `row`, which has that index, and sums its other callees. */
static void push_callees(Builder *builder, GArray *stack, TreeRow *row, size_t index)
{
    const Node *nodes = builder->profile->tree->nodes;
    g_autoptr(GArray) callees = g_array_new(false, false, sizeof(TreeRow));
    for (NodeId at = nodes[row->last].first_child; at != NO_NODE; at = nodes[at].next_sibling) {
        if (is_shown(builder, at)) {
            const TreeRow callee =
                row_from(builder, at, index, index == NO_ROW ? 0 : row->depth + 1);
            g_array_append_val(callees, callee);
        } else if (nodes[at].total > 0) {
            row->smaller_count++;
            row->smaller += nodes[at].total;
        }
    }
    g_array_sort_with_data(callees, compare_siblings, builder);
    g_array_append_vals(stack, callees->data, callees->len);
}

static TreeRows place_rows(Builder *builder)
{
    TreeRows rows = {.items = g_new(TreeRow, builder->count)};
    g_autoptr(GArray) stack = g_array_new(false, false, sizeof(TreeRow));
    TreeRow sum = row_from(builder, ROOT, NO_ROW, 0);
    push_callees(builder, stack, &sum, NO_ROW);
    for (; stack->len > 0; rows.count++) {
        TreeRow *row = &rows.items[rows.count];
        *row = g_array_index(stack, TreeRow, stack->len - 1);
        g_array_set_size(stack, stack->len - 1);
        if (row->caller != NO_ROW)
            rows.items[row->caller].last_callee = rows.count;
        push_callees(builder, stack, row, rows.count);
    }
    if (sum.smaller_count > 0)
        rows.items[rows.count++] = sum;
    return rows;
}

TreeRows tree_rows_new(const ChartRequest *request, const Matches *matches, RowLimits limits)
{
    const Profile *profile = request->input.profiles[0];
    g_autofree uint32_t *call_of_node = g_new0(uint32_t, profile->tree->count);
    Builder builder = {request, profile, limits, .heavy_count = 1, .call_of_node = call_of_node};
    find_calls(&builder, matches);
    pin_calls(&builder);
    const Cost cost = apply_cut(&builder, choose_cut(&builder));
    if (limits.compacting == COMPACT_AS_NEEDED)
        unfold(&builder, limits.max_rows - cost.folded);

    TreeRows rows = place_rows(&builder);
    for (NodeId id = 1; id < profile->tree->count; id++) {
        const Node *node = profile_node(profile, id);
        if (!(node->total > 0) || is_shown(&builder, id))
            continue;
        const double before = scaled_total_before(request->input.comparison, id);
        rows.heaviest_left_out = MAX(rows.heaviest_left_out, MAX(node->total, before));
        rows.matches_left_out += matches && matches->is_match[node->symbol];
    }
    g_free(builder.calls);
    return rows;
}

void tree_rows_clear(TreeRows *rows)
{
    g_clear_pointer(&rows->items, g_free);
}
