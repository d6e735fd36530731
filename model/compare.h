/* For sorting. */
#pragma once

/* -1, 0 or 1 as `a` is below, equal to or above `b`; 0 for a NAN. Both are evaluated twice. */
#define COMPARE(a, b) (((a) > (b)) - ((a) < (b)))

static inline int compare_doubles(const void *left, const void *right)
{
    return COMPARE(*(const double *)left, *(const double *)right);
}
