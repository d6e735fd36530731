#include "parsers/perf/report/pair_index.h"

typedef struct {
    uint32_t first;
    uint32_t second;
    uint32_t number;
} Pair;

static guint hash_pair(gconstpointer key)
{
    const Pair *pair = key;
    return pair->first * 0x9E3779B1U + pair->second;
}

static gboolean pairs_are_equal(gconstpointer left, gconstpointer right)
{
    const Pair *a = left;
    const Pair *b = right;
    return a->first == b->first && a->second == b->second;
}

PairIndex *pair_index_new(void)
{
    return g_hash_table_new_full(hash_pair, pairs_are_equal, g_free, NULL);
}

uint32_t pair_index_find(PairIndex *index, uint32_t first, uint32_t second)
{
    const Pair *pair = g_hash_table_lookup(index, &(Pair){first, second, 0});
    return pair ? pair->number : NO_PAIR;
}

uint32_t pair_index_add(PairIndex *index, uint32_t first, uint32_t second, GArray *records)
{
    const uint32_t known = pair_index_find(index, first, second);
    if (known != NO_PAIR)
        return known;
    const Pair pair = {first, second, g_hash_table_size(index)};
    g_hash_table_add(index, g_memdup2(&pair, sizeof pair));
    if (records)
        g_array_set_size(records, pair.number + 1);
    return pair.number;
}
