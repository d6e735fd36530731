/* The threads of a recording, as lanes need them. */
#pragma once

#include "model/profile.h"

typedef struct {
    SymbolId thread;
    SymbolId family; /* which those share whose names differ only in a number */
    double weight;
    double start;
    double end;
} ThreadLife;

#define NO_LANE UINT32_MAX

typedef struct {
    const Profile *profile;
    GArray *lives;    /* ThreadLife, in the order in which they were met */
    guint *number_of; /* for each symbol, its place in `lives` from 1; or 0 */
    Symbols *families;
} Threads;

Threads threads_of(const Profile *profile);
void threads_clear(Threads *threads);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Threads, threads_clear)

/* Adds the threads of a related profile that are not yet there. */
void threads_add_missing(Threads *threads, const Profile *related);

static inline ThreadLife *thread_at(const Threads *threads, guint place)
{
    return &g_array_index(threads->lives, ThreadLife, place);
}

/* The threads that share a lane. They are of one family. */
typedef struct {
    ThreadLife sum; /* with the symbol of one of them */
    size_t members;
} ThreadGroup;

void thread_group_add(ThreadGroup *group, ThreadGroup part);

/* "6 × cc1", or a single thread's name. That has its id only where nothing else tells it from the
 * other `groups` (ThreadGroup). */
char *thread_group_name(const Threads *threads, const GArray *groups, guint index);
