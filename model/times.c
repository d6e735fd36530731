#include "model/times.h"

Times *times_new(void)
{
    Times *times = g_new(Times, 1);
    times->samples = g_array_new(false, false, sizeof(Sample));
    return times;
}

Times *times_copy(const Times *times)
{
    Times *copy = times_new();
    g_array_append_vals(copy->samples, times->samples->data, times->samples->len);
    return copy;
}

void times_free(Times *times)
{
    g_array_unref(times->samples);
    g_free(times);
}

void times_add(Times *times, const Sample *sample)
{
    g_array_append_vals(times->samples, sample, 1);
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
