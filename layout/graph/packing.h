/* Sets things side by side, in a given order and as near as can be to where each wishes. */
#pragma once

#include <stddef.h>

typedef struct {
    double room;
    double wish;   /* for its middle */
    double weight; /* of that wish; more than 0 */
    double x;      /* the result */

    size_t run_start; /* used while packing */
} Packed;

/* Least squares, between `left` and `right`, which must have room for all. Uses up the wishes. */
void pack(Packed *items, size_t count, double left, double right);
