/* Which metric of a recording is read, once all of it has been seen. */
#pragma once

#include "parsers/perf/events.h"

/* Chooses the metric, leaves its weights in the profile, and sets Input.elapsed. `lost` counts the
 * records that perf lost. Unless `stack_weights` is NULL, it is indexed by the nodes that the tree
 * had until now, and gets the weight that each has in the result. */
void perf_events_finish(PerfEvents *events, double lost, double *stack_weights);
