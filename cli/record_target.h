/* Where the recordings of one command go. They gather in a hidden folder, so that the old ones stay
 * whole until all runs have succeeded. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *path; /* NULL for standard output */
    unsigned runs;    /* 0 where `path` is one file, and no folder of runs */
    char *staging;
} RecordTarget;

/* Fails for a folder that holds anything but earlier runs, and for a place that cannot be written.
 */
bool record_target_open(RecordTarget *target, GError **error);

/* Where perf is to write a run, counted from 0. */
char *record_target_staged(const RecordTarget *target, unsigned run);

/* The errno that keeps more from being written there, such as ENOSPC; or 0. */
int record_target_obstacle(const RecordTarget *target, unsigned run);

/* Puts the runs in place, and removes the earlier ones. */
bool record_target_finish(const RecordTarget *target, GError **error);

/* Removes what is still staged. */
void record_target_clear(RecordTarget *target);
