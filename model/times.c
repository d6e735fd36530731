#include "model/times.h"

#include "model/units.h"

#include <math.h>

enum {
    FIRST_LIMIT = 1 << 18,
    /* A joined sample holds at most one part in so many of all samples, and of all weight. */
    MIN_PARTS = 1 << 16,
    BIN_COUNT = 2048,
};

Times *times_new(void)
{
    Times *times = g_new(Times, 1);
    *times = (Times){g_array_new(false, false, sizeof(Sample)), INFINITY, -INFINITY,
                     .clock_unit = unit_canonical(UNIT_SECONDS), .limit = FIRST_LIMIT};
    return times;
}

Times *times_copy(const Times *times)
{
    Times *copy = g_memdup2(times, sizeof *times);
    copy->samples = g_array_copy(times->samples);
    return copy;
}

void times_free(Times *times)
{
    g_array_unref(times->samples);
    g_free(times);
}

typedef struct {
    const Times *times;
    Sample *samples;
    double max_weight;
    double max_joined;
    guint *slots; /* a hash table of the last sample kept of each stack and thread, from 1 */
    guint slot_mask;
    double gains[BIN_COUNT]; /* the weight that joining has moved into each stretch of time */
} Thinning;

static guint *find_slot(const Thinning *thinning, const Sample *sample)
{
    const uint64_t key = (uint64_t)sample->thread << 32 | sample->stack;
    for (guint at = (guint)(key * 0x9E3779B97F4A7C15U >> 32);; at++) {
        guint *slot = &thinning->slots[at & thinning->slot_mask];
        const Sample *kept = *slot ? &thinning->samples[*slot - 1] : NULL;
        if (!kept || (kept->stack == sample->stack && kept->thread == sample->thread))
            return slot;
    }
}

static double *gain_at(Thinning *thinning, double seconds)
{
    const Times *times = thinning->times;
    const double place = (seconds - times->start) / (times->end - times->start) * BIN_COUNT;
    return &thinning->gains[place > 0 ? (size_t)fmin(place, BIN_COUNT - 1) : 0];
}

static bool can_join(const Thinning *thinning, const Sample *a, const Sample *b)
{
    return !a->is_snapshot && a->weight + b->weight <= thinning->max_weight &&
           (double)a->joined + b->joined + 2 <= thinning->max_joined;
}

/* Two that touch become one interval. Any other two take the time of one of them: that which
 * keeps the weight in each stretch of time nearer to what it was, by the sum of squares. */
static void join(Thinning *thinning, Sample *kept, const Sample *other)
{
    const bool touch =
        fabs(kept->seconds + kept->duration - other->seconds) <= kept->duration / 100;
    if (!touch) {
        double *here = gain_at(thinning, kept->seconds);
        double *there = gain_at(thinning, other->seconds);
        const bool moves = kept->weight * (*there - *here + kept->weight) <
                           other->weight * (*here - *there + other->weight);
        const double moved = moves ? -kept->weight : other->weight;
        *here += moved;
        *there -= moved;
        kept->seconds = moves ? other->seconds : kept->seconds;
    }
    kept->weight += other->weight;
    kept->duration += other->duration;
    kept->joined += other->joined + 1;
    if (kept->seconds + kept->duration > thinning->times->end)
        kept->seconds = fmax(thinning->times->end - kept->duration, thinning->times->start);
}

static void thin(Times *times)
{
    const guint count = times->samples->len;
    const guint slot_count = 2U << g_bit_storage(count - 1);
    g_autofree guint *slots = g_new0(guint, slot_count);
    Sample *samples = (Sample *)(void *)times->samples->data;
    Thinning thinning = {times, samples, .slots = slots, .slot_mask = slot_count - 1};
    for (guint i = 0; i < count; i++) {
        thinning.max_weight += samples[i].weight / MIN_PARTS;
        thinning.max_joined += (samples[i].joined + 1.0) / MIN_PARTS;
    }
    guint kept = 0;
    for (guint i = 0; i < count; i++) {
        guint *slot = find_slot(&thinning, &samples[i]);
        if (*slot && can_join(&thinning, &samples[*slot - 1], &samples[i])) {
            join(&thinning, &samples[*slot - 1], &samples[i]);
        } else {
            samples[kept] = samples[i];
            *slot = ++kept;
        }
    }
    g_array_set_size(times->samples, kept);
    times->is_thinned |= kept < count;
    times->limit = MAX(FIRST_LIMIT, kept + kept / 2);
}

void times_add(Times *times, const Sample *sample)
{
    if (times->samples->len >= times->limit)
        thin(times);
    g_array_append_vals(times->samples, sample, 1);
    times->start = MIN(times->start, sample->seconds);
    times->end = MAX(times->end, sample->seconds + sample->duration);
    times->has_snapshots |= sample->is_snapshot;
    times->is_thinned |= sample->joined > 0;
}

void times_move(Times *times, const NodeId *moved_to)
{
    guint kept = 0;
    for (guint i = 0; i < times->samples->len; i++) {
        Sample sample = g_array_index(times->samples, Sample, i);
        sample.stack = moved_to[sample.stack];
        if (sample.stack != NO_NODE)
            g_array_index(times->samples, Sample, kept++) = sample;
    }
    g_array_set_size(times->samples, kept);
}

void times_map_threads(Times *times, const SymbolId *mapped)
{
    for (guint i = 0; i < times->samples->len; i++) {
        Sample *sample = &g_array_index(times->samples, Sample, i);
        if (sample->thread != NO_SYMBOL)
            sample->thread = mapped[sample->thread];
    }
}

void times_scale(Times *times, double factor)
{
    for (guint i = 0; i < times->samples->len; i++)
        g_array_index(times->samples, Sample, i).weight *= factor;
}
