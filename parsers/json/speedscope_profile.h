/* One profile of a speedscope file: stacks with weights, or frames that open and close. */
#pragma once

#include "parsers/common/json_reader.h"

#define SPEEDSCOPE_DAMAGED(what) "a profile " what "; export the file again"
#define SPEEDSCOPE_LACKS_FRAME SPEEDSCOPE_DAMAGED("refers to a frame that the file lacks")

/* A sample, or the time between two events, in the profile's own unit. */
typedef struct {
    NodeId path;
    double start;
    double weight;
} Interval;

/* From the event that opens a frame to the one that closes it, likewise. */
typedef struct {
    uint32_t frame;
    guint caller; /* its place among the calls */
    double start;
    double duration; /* NAN if it never closes */
} FrameCall;

/* The table of frames may follow the profiles, so their stacks first enter a tree of paths, whose
 * symbols are the numbers of frames. Each profile has a root there, and the nodes that follow it.
 * The first one's is ROOT, and the others' are children of ROOT that stand for no frame. */
typedef struct {
    NodeId root;
    NodeId end;
    uint64_t frames_needed; /* one more than the highest number of a frame */
    GArray *intervals; /* Interval; NULL unless times are needed, and the paths have the weights */
    GArray *calls;     /* FrameCall; NULL unless durations are needed */
    char *name;
    const char *unit;
    double start;
    double sample_count;
    bool is_sampled;
    bool has_unclosed_frames;
} SpeedscopeProfile;

/* Reads the current value. */
SpeedscopeProfile *speedscope_profile_read(Json *json, CallTree *paths, bool is_first);
void speedscope_profile_free(SpeedscopeProfile *profile);
