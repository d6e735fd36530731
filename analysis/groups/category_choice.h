/* The few functions that split the weight best, as a person would choose them. */
#pragma once

#include "model/profile.h"

enum { MAX_CATEGORIES = 8 }; /* not counting "other" */

/* A stack belongs to its innermost chosen frame, as under --category. */
typedef struct {
    SymbolId symbol;
    bool is_rest; /* in some input, the others take more than a tenth of its weight */
} ChosenFunction;

/* Fills `chosen` with functions, rows, programs or kinds of wait, and returns how many. The
 * profiles share their symbols, and each has the same say, whatever its total. Where they have
 * times, what comes and goes is preferred to what is steady. */
size_t category_choice(const Profile *const *profiles, size_t count,
                       ChosenFunction chosen[static MAX_CATEGORIES]);
