/* An order of functions in which callers come first, as far as cycles allow. */
#pragma once

#include "model/profile.h"

/* Calls by their caller. Functions are the symbols below `function_count`. */
typedef struct {
    CallWeight *calls;
    uint32_t *first_call; /* of each function, and at the end the number of calls */
    uint32_t function_count;
    double *call_shares; /* for each call, its part of what enters the callee */
    double *root_shares; /* for each function, the part that enters it from no caller */
} CallIndex;

/* For each function, the number of its strongly connected component: functions that call each
 * other have the same number, and any other callee has a lower one. Free with g_free(). */
uint32_t *calls_find_components(const CallIndex *index);

/* All functions, callers first. Within a component, the next is always the one whose callers so far
 * account for most of it, so that it is light calls that point back. Free with g_free(). */
SymbolId *calls_order(const CallIndex *index, const uint32_t *components);
