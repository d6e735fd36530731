#include "parsers/java/jfr_first_samples.h"

#include "model/numbers.h"
#include "model/pair_index.h"
#include "parsers/common/doubt.h"

#include <math.h>

typedef struct {
    Sample first;
    bool has_sample;
    bool began_in_recording;
} AllocatingThread;

struct FirstSamples {
    PairIndex *index;
    GArray *threads; /* AllocatingThread */
    double later_weight;
    double later_count;
};

FirstSamples *first_samples_new(void)
{
    FirstSamples *firsts = g_new(FirstSamples, 1);
    *firsts = (FirstSamples){.index = pair_index_new(),
                             .threads = g_array_new(false, true, sizeof(AllocatingThread))};
    return firsts;
}

void first_samples_free(FirstSamples *firsts)
{
    pair_index_free(firsts->index);
    g_array_unref(firsts->threads);
    g_free(firsts);
}

static AllocatingThread *thread_with_id(FirstSamples *firsts, uint64_t id)
{
    const uint32_t place =
        pair_index_add(firsts->index, (uint32_t)(id >> 32), (uint32_t)id, firsts->threads);
    return &g_array_index(firsts->threads, AllocatingThread, place);
}

void first_samples_thread_began(FirstSamples *firsts, uint64_t thread)
{
    thread_with_id(firsts, thread)->began_in_recording = true;
}

bool first_samples_exchange(FirstSamples *firsts, uint64_t thread, Sample *sample)
{
    AllocatingThread *known = thread_with_id(firsts, thread);
    const AllocatingThread before = *known;
    if (!before.has_sample || sample->seconds < before.first.seconds) {
        *known = (AllocatingThread){*sample, true, before.began_in_recording};
        *sample = before.first;
    }
    firsts->later_weight += sample->weight;
    firsts->later_count += before.has_sample;
    return before.has_sample;
}

GArray *first_samples_finish(const FirstSamples *firsts, Input *input)
{
    const double mean =
        firsts->later_count > 0 ? round(firsts->later_weight / firsts->later_count) : HUGE_VAL;
    GArray *samples = g_array_new(false, false, sizeof(Sample));
    double total = firsts->later_weight;
    double left_out = 0;
    double in_doubt = 0;
    for (guint i = 0; i < firsts->threads->len; i++) {
        const AllocatingThread *thread = &g_array_index(firsts->threads, AllocatingThread, i);
        Sample sample = thread->first;
        if (!thread->began_in_recording) {
            sample.weight = fmin(sample.weight, mean);
            in_doubt += sample.weight;
        }
        left_out += thread->first.weight - sample.weight;
        total += sample.weight;
        if (thread->has_sample)
            g_array_append_val(samples, sample);
    }
    const NoteKind kind = note_kind_of_doubt(in_doubt, total);
    if (left_out > 0) {
        input_note(input, kind, 0,
                   "A thread's first sample may hold what it allocated before the recording, so "
                   "%s of those are left out.",
                   number_with_unit(left_out, UNIT_BYTES).text);
    } else if (kind == NOTE_DAMAGE && firsts->later_count == 0) {
        input_note(input, kind, 0,
                   "Each thread has one sample, which may hold what it allocated before the "
                   "recording; record for longer.");
    }
    return samples;
}
