/* The weight of one of the JDK's allocation samples is all that its thread has allocated since the
 * sample before. So a thread's first holds what came before the recording: in a server that has run
 * for a day, a thousand times the rest. Unless the thread is known to have begun in the recording,
 * that sample counts no more than the mean of the others.
 *
 * Events come in no order, so each thread's earliest sample is held back until the end. */
#pragma once

#include "model/input.h"
#include "model/times.h"

typedef struct FirstSamples FirstSamples;

FirstSamples *first_samples_new(void);
void first_samples_free(FirstSamples *firsts);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FirstSamples, first_samples_free)

void first_samples_thread_began(FirstSamples *firsts, uint64_t thread);

/* Takes a sample. Where this returns true, `*sample` is now one that is not the thread's first. */
bool first_samples_exchange(FirstSamples *firsts, uint64_t thread, Sample *sample);

/* The Samples that were held back, with the weights that they are to have. Notes what they lost. */
GArray *first_samples_finish(const FirstSamples *firsts, Input *input);
