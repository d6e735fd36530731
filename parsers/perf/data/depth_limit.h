/* Whether the kernel cut a chain short. Unless an event states its own limit, that is the sysctl
 * kernel.perf_event_max_stack, which a recording does not keep. So where a chain is as long as a
 * limit might be, this looks ahead for a longer one. */
#pragma once

#include "parsers/perf/data/sample.h"

typedef struct DepthLimit DepthLimit;

/* Takes the same as record_queue_new(). */
DepthLimit *depth_limit_new(const Recording *recording, bool is_mapped);
void depth_limit_free(DepthLimit *limit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(DepthLimit, depth_limit_free)

/* For a chain of `count` addresses. All calls together go through the records at most once. */
bool depth_limit_is_reached(DepthLimit *limit, const Event *event, size_t count);
