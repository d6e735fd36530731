/* Decides which calls a tree shows in a given number of rows, and which of them share a row. */
#pragma once

#include "layout/tree/calls.h"

/* The part of the rows for forks, ends and calls that use weight; the rest unfold chains. */
#define TELLING_PART 0.8

typedef struct {
    size_t rows;  /* at least one; the sum of the outermost calls that are left out takes one */
    size_t forks; /* the most on one path, each of which needs an indent */
    Compacting compacting;
} Budget;

typedef struct {
    bool is_shown;
    bool is_folded;        /* it shares the row of its only shown callee */
    uint32_t callee_count; /* those that are shown */
    uint32_t callee;       /* one of them */
    uint32_t run_start;    /* the first call on its row */
    uint32_t forks;        /* how many of its callers have several callees shown */
} Choice;

/* One for each call. Free with g_free(). */
Choice *choose_calls(const Calls *calls, const Profile *profile, Budget budget);
