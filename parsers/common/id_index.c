#include "parsers/common/id_index.h"

#include "model/compare.h"

#include <stdlib.h>

typedef struct {
    uint64_t id;
    size_t record;
} Entry;

static int compare_ids(const void *left, const void *right)
{
    const Entry *a = left;
    const Entry *b = right;
    return COMPARE(a->id, b->id);
}

IdIndex *id_index_new(void)
{
    return g_array_sized_new(false, false, sizeof(Entry), 1);
}

void id_index_add(IdIndex *index, uint64_t id)
{
    const Entry entry = {id, index->len};
    g_array_append_val(index, entry);
}

static bool is_ascending(const IdIndex *index)
{
    for (guint i = 1; i < index->len; i++) {
        if (g_array_index(index, Entry, i - 1).id >= g_array_index(index, Entry, i).id)
            return false;
    }
    return true;
}

bool id_index_seal(IdIndex *index)
{
    if (!is_ascending(index))
        g_array_sort(index, compare_ids);
    return is_ascending(index);
}

size_t id_index_find(const IdIndex *index, uint64_t id)
{
    const Entry *entries = &g_array_index(index, Entry, 0);
    /* Nearly every producer counts from 1. */
    if (id > 0 && id <= index->len && entries[id - 1].id == id)
        return entries[id - 1].record;
    const Entry *found =
        bsearch(&(Entry){.id = id}, entries, index->len, sizeof *found, compare_ids);
    return found ? found->record : NO_RECORD;
}
