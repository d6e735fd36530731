/* The one map from ids to records. It numbers pairs of ids from 0, in the order in which they are
 * added, and the caller keeps whatever belongs to a pair at that place of an array. */
#pragma once

#include <glib.h>
#include <stdint.h>

#define NO_PAIR UINT32_MAX

typedef struct {
    uint32_t first;
    uint32_t second;
} IdPair;

typedef struct {
    IdPair *pairs; /* by their numbers */
    uint32_t count;

    uint32_t *slots; /* a hash table of the numbers, plus 1 */
    uint32_t slot_mask;
} PairIndex;

PairIndex *pair_index_new(void);
void pair_index_free(PairIndex *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PairIndex, pair_index_free)

/* The number of the pair, or NO_PAIR. */
uint32_t pair_index_find(const PairIndex *index, uint32_t first, uint32_t second);

/* The same, but a new pair is added, and then `records`, unless NULL, grows by one for it. */
uint32_t pair_index_add(PairIndex *index, uint32_t first, uint32_t second, GArray *records);
