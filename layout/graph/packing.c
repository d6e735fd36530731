/* With the room of its left neighbours taken off each wish, this is isotonic regression, which
 * pooling adjacent violators solves. The last item of a pool holds its wish and its weight. */
#include "layout/graph/packing.h"

#include <glib.h>

void pack(Packed *items, size_t count, double left, double right)
{
    double used = 0;
    for (size_t i = 0; i < count; i++) {
        Packed *item = &items[i];
        item->x = used + item->room / 2;
        used += item->room;
        item->wish -= item->x;
        item->run_start = i;
        while (item->run_start > 0 && items[item->run_start - 1].wish > item->wish) {
            const Packed *before = &items[item->run_start - 1];
            item->weight += before->weight;
            item->wish += (before->wish - item->wish) * before->weight / item->weight;
            item->run_start = before->run_start;
        }
    }
    for (size_t end = count; end > 0; end = items[end - 1].run_start) {
        const double shift = MAX(MIN(items[end - 1].wish, right - used), left);
        for (size_t i = items[end - 1].run_start; i < end; i++)
            items[i].x += shift;
    }
}
