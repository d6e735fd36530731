/* The readings of a table's row along time. They are never added: where several fall together,
 * their mean stands for them. */
#pragma once

#include "model/profile.h"

typedef struct {
    double seconds;
    double mean; /* NAN for a gap, in which readings were due and none came */
    double least;
    double greatest;
} Reading;

/* Reading, in the order of time: one for each step of that length which has any, or with a length
 * of 0 for each moment. */
GArray *readings_of_row(const Profile *profile, SymbolId row, double length);

/* How many readings the row with the most has. */
size_t readings_most_of_a_row(const Profile *profile);
