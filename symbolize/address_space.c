#include "symbolize/address_space.h"

AddressSpace *address_space_new(void)
{
    return g_array_new(false, false, sizeof(Mapping));
}

static guint first_ending_after(const AddressSpace *space, uint64_t address)
{
    guint low = 0;
    for (guint high = space->len; low < high;) {
        const guint middle = (low + high) / 2;
        if (g_array_index(space, Mapping, middle).end <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void address_space_map(AddressSpace *space, Mapping mapping)
{
    if (mapping.start >= mapping.end)
        return;
    const Mapping *old = (const Mapping *)space->data;
    const guint first = first_ending_after(space, mapping.start);
    guint after = first;
    while (after < space->len && old[after].start < mapping.end)
        after++;

    Mapping pieces[3];
    guint count = 0;
    if (first < after && old[first].start < mapping.start) {
        pieces[count] = old[first];
        pieces[count++].end = mapping.start;
    }
    pieces[count++] = mapping;
    if (first < after && old[after - 1].end > mapping.end) {
        pieces[count] = old[after - 1];
        pieces[count++].start = mapping.end;
    }
    if (first < after)
        g_array_remove_range(space, first, after - first);
    g_array_insert_vals(space, first, pieces, count);
}

const Mapping *address_space_find(const AddressSpace *space, uint64_t address)
{
    const guint index = first_ending_after(space, address);
    const Mapping *mapping = index < space->len ? &g_array_index(space, Mapping, index) : NULL;
    return mapping && mapping->start <= address ? mapping : NULL;
}
