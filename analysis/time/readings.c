#include "analysis/time/readings.h"

#include "analysis/time/steps.h"
#include "model/compare.h"

#include <math.h>

/* Times the median interval. A line across an outage would invent readings, but one that breaks at
 * each late report is hard to follow. */
#define MIN_GAP 3.5

static double moment_of_sample(const Sample *sample)
{
    return sample->seconds + sample->duration / 2;
}

static int compare_moments(gconstpointer left, gconstpointer right)
{
    return COMPARE(moment_of_sample(left), moment_of_sample(right));
}

static GArray *samples_of_row(const Profile *profile, SymbolId row)
{
    const NodeId node = tree_find_child(profile->tree, ROOT, row);
    const GArray *all = profile->times->samples;
    GArray *samples = g_array_new(false, false, sizeof(Sample));
    for (guint i = 0; i < all->len; i++) {
        if (g_array_index(all, Sample, i).stack == node)
            g_array_append_val(samples, g_array_index(all, Sample, i));
    }
    g_array_sort(samples, compare_moments);
    return samples;
}

static bool fall_together(const Sample *a, const Sample *b, double length)
{
    return length > 0 ? steps_between(moment_of_sample(a), moment_of_sample(b), length).count == 1
                      : moment_of_sample(a) == moment_of_sample(b);
}

/* A sample that others were joined to holds the sum of their readings. */
static Reading mean_of(const Sample *first, const Sample *end)
{
    Reading reading = {0, 0, INFINITY, -INFINITY};
    double count = 0;
    for (const Sample *sample = first; sample < end; sample++) {
        const double members = sample->joined + 1.0;
        count += members;
        reading.seconds += members * moment_of_sample(sample);
        reading.mean += sample->weight;
        reading.least = fmin(reading.least, sample->weight / members);
        reading.greatest = fmax(reading.greatest, sample->weight / members);
    }
    reading.seconds /= count;
    reading.mean /= count;
    return reading;
}

static double interval_before(const GArray *readings, guint index)
{
    return g_array_index(readings, Reading, index).seconds -
           g_array_index(readings, Reading, index - 1).seconds;
}

static GArray *with_gaps(const GArray *readings)
{
    g_autoptr(GArray) intervals = g_array_new(false, false, sizeof(double));
    for (guint i = 1; i < readings->len; i++)
        g_array_append_vals(intervals, &(double){interval_before(readings, i)}, 1);
    g_array_sort(intervals, compare_doubles);
    GArray *marked = g_array_new(false, false, sizeof(Reading));
    for (guint i = 0; i < readings->len; i++) {
        const Reading reading = g_array_index(readings, Reading, i);
        if (i > 0 && interval_before(readings, i) >
                         MIN_GAP * g_array_index(intervals, double, intervals->len / 2))
            g_array_append_vals(marked, &(Reading){reading.seconds, NAN, NAN, NAN}, 1);
        g_array_append_val(marked, reading);
    }
    return marked;
}

GArray *readings_of_row(const Profile *profile, SymbolId row, double length)
{
    g_autoptr(GArray) samples = samples_of_row(profile, row);
    g_autoptr(GArray) readings = g_array_new(false, false, sizeof(Reading));
    const Sample *all = (const Sample *)(const void *)samples->data;
    for (guint first = 0, end = 0; first < samples->len; first = end) {
        for (end = first + 1; end < samples->len && fall_together(&all[first], &all[end], length);)
            end++;
        const Reading reading = mean_of(all + first, all + end);
        g_array_append_val(readings, reading);
    }
    return with_gaps(readings);
}

size_t readings_most_of_a_row(const Profile *profile)
{
    g_autofree size_t *counts = g_new0(size_t, profile->tree->count);
    size_t most = 0;
    for (guint i = 0; i < profile->times->samples->len; i++) {
        const Sample *sample = &g_array_index(profile->times->samples, Sample, i);
        counts[sample->stack] += sample->joined + 1;
        most = MAX(most, counts[sample->stack]);
    }
    return most;
}
