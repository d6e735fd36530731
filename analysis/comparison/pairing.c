#include "analysis/comparison/pairing.h"

#include "analysis/runs/conversion.h"
#include "analysis/runs/merge.h"
#include "model/compare.h"

#include <math.h>

/* Loading moves code by whole pages, which leaves this many digits of an address as they are. */
enum { PAGE_DIGITS = 3 };

typedef struct {
    const Profile *before;
    const Profile *after;
    NodeId *pairs;
    bool *is_taken;     /* by node of `before` */
    GArray *old_frames; /* NodeId: the callees of one caller that have no symbol and no pair */
    GArray *new_frames;
} Pairing;

static void pair(Pairing *pairing, NodeId node, NodeId old)
{
    pairing->pairs[node] = old;
    if (old != NO_NODE)
        pairing->is_taken[old] = true;
}

static void list_unpaired(Pairing *pairing, NodeId caller)
{
    const Node *old = pairing->before->tree->nodes;
    const Node *current = pairing->after->tree->nodes;
    g_array_set_size(pairing->old_frames, 0);
    g_array_set_size(pairing->new_frames, 0);
    for (NodeId at = current[caller].first_child; at != NO_NODE; at = current[at].next_sibling) {
        if (pairing->pairs[at] == NO_NODE &&
            profile_frame(pairing->after, at)->kind == KIND_NO_SYMBOL)
            g_array_append_val(pairing->new_frames, at);
    }
    if (pairing->new_frames->len == 0)
        return;
    for (NodeId at = old[pairing->pairs[caller]].first_child; at != NO_NODE;
         at = old[at].next_sibling) {
        if (!pairing->is_taken[at] && profile_frame(pairing->before, at)->kind == KIND_NO_SYMBOL)
            g_array_append_val(pairing->old_frames, at);
    }
}

static bool is_address(const Symbol *frame)
{
    return g_str_has_prefix(frame->name, "0x") && frame->length >= 2 + PAGE_DIGITS;
}

/* From the last digits of an address to its node, or to NO_NODE where several end so. */
static GHashTable *by_page_offset(const Profile *profile, const GArray *frames)
{
    GHashTable *nodes = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < frames->len; i++) {
        const NodeId node = g_array_index(frames, NodeId, i);
        const Symbol *frame = profile_frame(profile, node);
        if (!is_address(frame))
            continue;
        gpointer offset = (gpointer)(frame->name + frame->length - PAGE_DIGITS);
        g_hash_table_insert(
            nodes, offset, GUINT_TO_POINTER(g_hash_table_contains(nodes, offset) ? NO_NODE : node));
    }
    return nodes;
}

static void pair_moved_addresses(Pairing *pairing)
{
    g_autoptr(GHashTable) old_nodes = by_page_offset(pairing->before, pairing->old_frames);
    g_autoptr(GHashTable) new_nodes = by_page_offset(pairing->after, pairing->new_frames);
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, new_nodes);
    for (gpointer offset = NULL, node = NULL; g_hash_table_iter_next(&iterator, &offset, &node);) {
        const NodeId old = GPOINTER_TO_UINT(g_hash_table_lookup(old_nodes, offset));
        if (old != ROOT && GPOINTER_TO_UINT(node) != NO_NODE)
            pair(pairing, GPOINTER_TO_UINT(node), old);
    }
}

static bool names_module(const Symbol *frame)
{
    return !is_address(frame) && !g_str_equal(frame->name, NAME_UNKNOWN);
}

static void pair_last_two(Pairing *pairing)
{
    const NodeId old = g_array_index(pairing->old_frames, NodeId, 0);
    const NodeId node = g_array_index(pairing->new_frames, NodeId, 0);
    if (!names_module(profile_frame(pairing->before, old)) ||
        !names_module(profile_frame(pairing->after, node)))
        pair(pairing, node, old);
}

static void pair_callees(Pairing *pairing, NodeId caller)
{
    const Node *nodes = pairing->after->tree->nodes;
    for (NodeId at = nodes[caller].first_child; at != NO_NODE; at = nodes[at].next_sibling)
        pair(pairing, at,
             profile_find_frame(pairing->before, pairing->pairs[caller], nodes[at].symbol));
    list_unpaired(pairing, caller);
    if (pairing->old_frames->len == 0)
        return;
    pair_moved_addresses(pairing);
    list_unpaired(pairing, caller);
    if (pairing->old_frames->len == 1 && pairing->new_frames->len == 1)
        pair_last_two(pairing);
}

NodeId *pair_paths(const Profile *before, const Profile *after)
{
    g_autofree bool *is_taken = g_new0(bool, before->tree->count);
    g_autoptr(GArray) old_frames = g_array_new(false, false, sizeof(NodeId));
    g_autoptr(GArray) new_frames = g_array_new(false, false, sizeof(NodeId));
    Pairing pairing = {before,   after,      g_new(NodeId, after->tree->count),
                       is_taken, old_frames, new_frames};
    for (NodeId id = ROOT; id < after->tree->count; id++)
        pairing.pairs[id] = id == ROOT ? ROOT : NO_NODE;
    for (NodeId id = ROOT; id < after->tree->count; id++) {
        if (pairing.pairs[id] != NO_NODE)
            pair_callees(&pairing, id);
    }
    return pairing.pairs;
}

static int compare_gone(gconstpointer left, gconstpointer right, gpointer data)
{
    const Node *nodes = data;
    const Node *a = &nodes[*(const NodeId *)left];
    const Node *b = &nodes[*(const NodeId *)right];
    return a->total != b->total ? COMPARE(b->total, a->total) : COMPARE(a, b);
}

GArray *list_gone_paths(const Profile *before, const Profile *after, const NodeId *pairs)
{
    g_autofree bool *survives = g_new0(bool, before->tree->count);
    for (NodeId id = ROOT; id < after->tree->count; id++) {
        if (pairs[id] != NO_NODE && (id == ROOT || profile_node(after, id)->total > 0))
            survives[pairs[id]] = true;
    }
    GArray *gone = g_array_new(false, false, sizeof(NodeId));
    for (NodeId id = 1; id < before->tree->count; id++) {
        const Node *node = profile_node(before, id);
        if (!survives[id] && survives[node->parent] && node->total > 0)
            g_array_append_val(gone, id);
    }
    g_array_sort_with_data(gone, compare_gone, before->tree->nodes);
    return gone;
}

/* From each key of the rows that `other` lacks to its row, or to NULL where several have it. Two
 * timings of one command each are held against each other, whatever they are called. */
static GHashTable *lone_rows_by_key(const Profile *profile, const Profile *other)
{
    const Table *table = profile->table;
    const bool is_only_pair =
        table->rows->len == 1 && other->table->rows->len == 1 && isnan(profile->total);
    GHashTable *rows = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < table->rows->len; i++) {
        TableRow *row = table_row_at(table, i);
        const char *key = row->key ? row->key : is_only_pair ? "" : NULL;
        if (key && table_find_row(other->table, row->name) == NO_ROW)
            g_hash_table_insert(rows, (char *)key, g_hash_table_contains(rows, key) ? NULL : row);
    }
    return rows;
}

Profile *pair_rows(const Profile *before, const Profile *after)
{
    g_autoptr(GHashTable) old_rows = lone_rows_by_key(before, after);
    g_autoptr(GHashTable) new_rows = lone_rows_by_key(after, before);
    g_autofree SymbolId *renamed = symbols_identity(before->symbols);
    bool is_renamed = false;
    GHashTableIter iterator;
    g_hash_table_iter_init(&iterator, old_rows);
    for (gpointer key = NULL, old = NULL; g_hash_table_iter_next(&iterator, &key, &old);) {
        const TableRow *partner = g_hash_table_lookup(new_rows, key);
        if (old && partner) {
            renamed[((const TableRow *)old)->name] = partner->name;
            is_renamed = true;
        }
    }
    if (!is_renamed)
        return NULL;
    Profile *copy = profile_copy(before);
    profile_map_symbols(copy, copy->symbols, renamed);
    profile_convert_unit(copy, after);
    return copy;
}
