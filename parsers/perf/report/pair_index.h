/* Numbers pairs of ids from 0, in the order in which they are added. */
#pragma once

#include <glib.h>
#include <stdint.h>

#define NO_PAIR UINT32_MAX

typedef GHashTable PairIndex;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(PairIndex, g_hash_table_unref)

PairIndex *pair_index_new(void);

/* The number of the pair, or NO_PAIR. */
uint32_t pair_index_find(PairIndex *index, uint32_t first, uint32_t second);

/* The same, but a new pair is added, and then `records`, unless NULL, grows by one for it. */
uint32_t pair_index_add(PairIndex *index, uint32_t first, uint32_t second, GArray *records);
