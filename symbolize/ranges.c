#include "symbolize/ranges.h"

#include "model/compare.h"

Ranges *ranges_new(void)
{
    return g_array_new(false, false, sizeof(Range));
}

void ranges_free(Ranges *ranges)
{
    g_array_unref(ranges);
}

void ranges_add(Ranges *ranges, Range range)
{
    if (range.start < range.end)
        g_array_append_val(ranges, range);
}

static int by_start(gconstpointer a, gconstpointer b)
{
    const uint64_t first = ((const Range *)a)->start;
    const uint64_t second = ((const Range *)b)->start;
    return COMPARE(first, second);
}

static bool is_sorted(const Range *items, size_t count)
{
    for (size_t i = 1; i < count; i++) {
        if (items[i - 1].start > items[i].start)
            return false;
    }
    return true;
}

void ranges_seal(Ranges *ranges)
{
    Range *items = (Range *)ranges->data;
    if (!is_sorted(items, ranges->len))
        g_array_sort(ranges, by_start);

    uint64_t next_start = UINT64_MAX;
    for (size_t i = ranges->len; i-- > 0;) {
        if (items[i].is_open)
            items[i].end = MIN(items[i].end, next_start);
        if (i > 0 && items[i - 1].start < items[i].start)
            next_start = items[i].start;
    }
    for (size_t i = 0; i < ranges->len; i++)
        items[i].reach = MAX(items[i].end, i > 0 ? items[i - 1].reach : 0);
}

RangeWalk ranges_walk(const Ranges *ranges, uint64_t address)
{
    /* A range that spans the whole binary would make each search go back through every range before
     * the address. So a search looks at no more than this many. */
    enum { MAX_OVERLAPS = 4096 };
    const Range *items = (const Range *)ranges->data;
    size_t after = 0;
    for (size_t high = ranges->len; after < high;) {
        const size_t middle = (after + high) / 2;
        if (items[middle].start <= address)
            after = middle + 1;
        else
            high = middle;
    }
    return (RangeWalk){ranges, address, after, after - MIN(after, MAX_OVERLAPS)};
}

const Range *range_walk_next(RangeWalk *walk)
{
    const Range *items = (const Range *)walk->ranges->data;
    while (walk->next > walk->last && items[walk->next - 1].reach > walk->address) {
        if (items[--walk->next].end > walk->address)
            return &items[walk->next];
    }
    return NULL;
}

uint32_t ranges_find(const Ranges *ranges, uint64_t address)
{
    RangeWalk walk = ranges_walk(ranges, address);
    const Range *best = NULL;
    for (const Range *range; (range = range_walk_next(&walk));) {
        if (!best || range->rank > best->rank ||
            (range->rank == best->rank && range->start == best->start))
            best = range;
    }
    return best ? best->item : NO_RANGE;
}
