/* One map that a tracer may have printed several times. If the script cleared it in between, the
 * prints add up. If not, each is a later state, and the last one holds all. The output does not say
 * which, but the values of a map that is never cleared never fall, and its keys never go. */
#pragma once

#include "model/input.h"
#include "model/pair_index.h"

typedef struct MapPrints MapPrints;

/* With `repeats_at_exit` the tracer prints once more what the script printed last. */
MapPrints *map_prints_new(bool repeats_at_exit);
void map_prints_free(MapPrints *prints);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(MapPrints, map_prints_free)

/* What follows may be another print. */
void map_prints_break(MapPrints *prints);

/* Within a print, the values of one key add up: two addresses may be printed as one name. */
void map_prints_add(MapPrints *prints, IdPair key, double value);

/* The same where a print is sorted by value, so that a lower one starts the next. */
void map_prints_add_sorted(MapPrints *prints, IdPair key, double value);

typedef struct {
    IdPair key;
    double value;
} MapEntry;

/* A MapEntry for each key, in the order of first sight. Notes how repeats were taken. */
GArray *map_prints_finish(MapPrints *prints, Input *input);

/* The same for a map of readings, whose prints are never added. */
GArray *map_prints_latest(const MapPrints *prints, Input *input);
