#include "model/pair_index.h"

#include <stdbool.h>

enum { FIRST_SLOT_COUNT = 64 };

static uint32_t *slot_of(const PairIndex *index, IdPair wanted)
{
    const uint64_t key = (uint64_t)wanted.first << 32 | wanted.second;
    for (uint32_t at = (uint32_t)((key ^ key >> 29) * 0x9E3779B97F4A7C15U >> 32);; at++) {
        uint32_t *slot = &index->slots[at & index->slot_mask];
        if (*slot == 0 || (index->pairs[*slot - 1].first == wanted.first &&
                           index->pairs[*slot - 1].second == wanted.second))
            return slot;
    }
}

/* At most half of the slots are ever taken. */
static void make_slots(PairIndex *index, size_t slot_count)
{
    g_free(index->slots);
    index->slots = g_new0(uint32_t, slot_count);
    index->slot_mask = (uint32_t)(slot_count - 1);
    index->pairs = g_renew(IdPair, index->pairs, slot_count / 2);
    for (uint32_t number = 0; number < index->count; number++)
        *slot_of(index, index->pairs[number]) = number + 1;
}

PairIndex *pair_index_new(void)
{
    PairIndex *index = g_new0(PairIndex, 1);
    make_slots(index, FIRST_SLOT_COUNT);
    return index;
}

void pair_index_free(PairIndex *index)
{
    g_free(index->slots);
    g_free(index->pairs);
    g_free(index);
}

uint32_t pair_index_find(const PairIndex *index, uint32_t first, uint32_t second)
{
    const uint32_t slot = *slot_of(index, (IdPair){first, second});
    return slot > 0 ? slot - 1 : NO_PAIR;
}

uint32_t pair_index_add(PairIndex *index, uint32_t first, uint32_t second, GArray *records)
{
    const uint32_t known = pair_index_find(index, first, second);
    if (known != NO_PAIR)
        return known;
    if (index->count > index->slot_mask / 2)
        make_slots(index, 2 * ((size_t)index->slot_mask + 1));
    const IdPair pair = {first, second};
    uint32_t *slot = slot_of(index, pair);
    index->pairs[index->count] = pair;
    *slot = ++index->count;
    if (records)
        g_array_set_size(records, index->count);
    return index->count - 1;
}
