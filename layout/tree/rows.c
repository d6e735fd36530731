#include "layout/tree/rows.h"

typedef struct {
    const ChartRequest *request;
    const Profile *profile;
    const Calls *calls;
    const Choice *choices;
    Outline outline;
    GArray *pending; /* Row: a stack, with the next to be placed on top */
} Builder;

static bool is_shown(const Builder *builder, NodeId node)
{
    const uint32_t call = builder->calls->of_node[node];
    return call > 0 && builder->choices[call].is_shown;
}

static Row row_from(const Builder *builder, NodeId first)
{
    Row row = {first, .frame_count = 1, .caller = NO_ROW, .last_callee = NO_ROW};
    uint32_t call = builder->calls->of_node[first];
    for (; builder->choices[call].is_folded; call = builder->choices[call].callee)
        row.frame_count++;
    row.last = builder->calls->items[call].node;
    row.is_match = builder->calls->items[call].is_match;
    row.forks = builder->choices[call].forks;
    return row;
}

/* By the figure that the row shows, or by the name that it starts with; the first comes last. */
static int compare_pending(gconstpointer left, gconstpointer right, gpointer data)
{
    const Builder *builder = data;
    const Row *a = left;
    const Row *b = right;
    const double a_total = profile_node(builder->profile, a->last)->total;
    const double b_total = profile_node(builder->profile, b->last)->total;
    if (builder->request->options.order == ORDER_WEIGHT && a_total != b_total)
        return a_total > b_total ? 1 : -1;
    const int by_name = strcmp(profile_frame(builder->profile, b->first)->name,
                               profile_frame(builder->profile, a->first)->name);
    return by_name ? by_name : (a->first < b->first) - (a->first > b->first);
}

/* Queues the rows under `row`, which has that index, and sums its other callees. */
static void expand(Builder *builder, Row *row, size_t index)
{
    const Node *nodes = builder->profile->tree->nodes;
    g_autoptr(GArray) callees = g_array_new(false, false, sizeof(Row));
    for (NodeId at = nodes[row->last].first_child; at != NO_NODE; at = nodes[at].next_sibling) {
        if (is_shown(builder, at)) {
            Row callee = row_from(builder, at);
            callee.caller = index;
            callee.depth = index == NO_ROW ? 0 : row->depth + 1;
            g_array_append_val(callees, callee);
        } else if (nodes[at].total > 0) {
            row->smaller_count++;
            row->smaller += nodes[at].total;
        }
    }
    g_array_sort_with_data(callees, compare_pending, builder);
    g_array_append_vals(builder->pending, callees->data, callees->len);
}

static void place_rows(Builder *builder)
{
    GArray *rows = builder->outline.rows;
    Row sum = row_from(builder, ROOT);
    expand(builder, &sum, NO_ROW);
    while (builder->pending->len > 0) {
        Row row = g_array_index(builder->pending, Row, builder->pending->len - 1);
        g_array_set_size(builder->pending, builder->pending->len - 1);
        if (row.caller != NO_ROW)
            g_array_index(rows, Row, row.caller).last_callee = rows->len;
        expand(builder, &row, rows->len);
        g_array_append_val(rows, row);
    }
    if (sum.smaller_count > 0)
        g_array_append_val(rows, sum);
}

static void count_left_out(Builder *builder, const Matches *matches)
{
    Outline *outline = &builder->outline;
    for (NodeId id = 1; id < builder->profile->tree->count; id++) {
        const Node *node = profile_node(builder->profile, id);
        if (!(node->total > 0) || is_shown(builder, id))
            continue;
        const double before = total_before(&builder->request->input, id);
        outline->heaviest_left_out = MAX(outline->heaviest_left_out, MAX(node->total, before));
        outline->matches_left_out += matches && matches->is_match[node->symbol];
    }
}

Outline tree_outline_new(const ChartRequest *request, const Matches *matches, double least,
                         Budget budget)
{
    const Profile *profile = request->input.profiles[0];
    g_auto(Calls) calls = calls_rank(&request->input, matches, least);
    g_autofree Choice *choices = choose_calls(&calls, profile, budget);
    g_autoptr(GArray) pending = g_array_new(false, false, sizeof(Row));
    Builder builder = {
        request, profile, &calls, choices, {.rows = g_array_new(false, false, sizeof(Row))},
        pending};
    place_rows(&builder);
    count_left_out(&builder, matches);
    return builder.outline;
}

void tree_outline_clear(Outline *outline)
{
    g_clear_pointer(&outline->rows, g_array_unref);
}
