/* V8's profiles. One of the CPU has a call tree, the node that each sample hit, and the times
 * between them; trace events carry it in chunks. One of the heap has only the tree. */
#pragma once

#include "parsers/json/v8_tree.h"

/* Each reads a whole file. */
void v8_read_cpuprofile(Json *json);
void v8_read_heapprofile(Json *json);

typedef struct {
    double microseconds; /* since the sample before, unless the file has `timestamps` */
    uint64_t node_id;
} V8Sample;

typedef struct {
    V8Tree tree;
    V8Sample *samples; /* from two lists, either of which may come first */
    size_t capacity;
    size_t id_count;
    size_t time_count;
    bool has_timestamps;
    double start_microseconds; /* 0 if the file does not say */
} V8Profile;

V8Profile *v8_profile_new(void);
void v8_profile_free(V8Profile *v8);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(V8Profile, v8_profile_free)

/* Reads the current member, if it is one that a profile has. */
void v8_profile_read_member(V8Profile *v8, Json *json);

/* Adds the nodes and samples of the next chunk. */
void v8_profile_append(V8Profile *v8, Reader *reader, const V8Profile *chunk);

/* Puts the samples in order, and makes their times those of the profile's clock. To be called
 * once, before v8_profile_add(). Returns the time of the first, or INFINITY if they have none. */
double v8_profile_sort(V8Profile *v8, Reader *reader);

/* Adds the weights below `root`. Times count from `origin`, in microseconds. */
void v8_profile_add(V8Profile *v8, Reader *reader, NodeId root, SymbolId thread, double origin);
