/* The few functions that split the weight best, as a person would choose them. */
#pragma once

#include "model/profile.h"

typedef struct {
    SymbolId symbol;
    bool is_whole; /* it takes all its callees; else only those that are not chosen themselves */
} ChosenFunction;

/* Fills `chosen` with at most `max_count` functions, rows or programs, and returns how many. The
 * profiles share their symbols, and each has the same say, whatever its total. */
size_t category_choice(const Profile *const *profiles, size_t count, ChosenFunction *chosen,
                       size_t max_count);
