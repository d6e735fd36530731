#include "parsers/distributions/percentiles.h"

#include "model/compare.h"

#include <math.h>

double rank_of_percentile(double percent, double count)
{
    return fmin(ceil(count * percent / 100 * (1 - 1e-12)), count);
}

static int compare_ranks(gconstpointer left, gconstpointer right)
{
    const RankedValue *a = left;
    const RankedValue *b = right;
    return a->rank != b->rank ? COMPARE(a->rank, b->rank) : COMPARE(a->value, b->value);
}

void add_ranked_values(Distribution *distribution, GArray *ranked, double count)
{
    g_array_sort(ranked, compare_ranks);
    RankedValue last = {0, 0};
    for (guint i = 0; i < ranked->len; i++) {
        RankedValue next = g_array_index(ranked, RankedValue, i);
        next.value = fmax(next.value, last.value); /* Lists that are rounded apart may cross. */
        distribution_add_range(distribution,
                               (Bucket){next.value, next.value, next.rank - last.rank});
        last = next;
    }
    distribution_add_range(distribution, (Bucket){last.value, INFINITY, count - last.rank});
}

void note_listed_percentiles(Reader *reader)
{
    input_note(reader->input, NOTE_LIMIT, 0,
               "The input lists only percentiles; values between two of them count as the higher.");
}
