/* The maps that a run of bpftrace printed, their entries, and the choice of one. */
#pragma once

#include "parsers/common/reader.h"
#include "parsers/tracers/map_prints.h"

/* The default is the first map of the last of these that the input has: a script's leftovers, such
 * as `@start[tid]`, are printed among its results. */
typedef enum { MAP_SCALAR, MAP_ROWS, MAP_HISTOGRAM, MAP_STACKS } MapKind;

typedef struct {
    Reader *reader;
    Symbols *names; /* a map is known by its id here */
    GArray *infos;  /* MapInfo, for each map */
    size_t breaks;  /* counts the places where a print may have ended */
} Maps;

Maps maps_new(Reader *reader);
void maps_clear(Maps *maps);

/* Adds the map if it is new. It keeps the last kind, in the order of MapKind, that it was given. */
SymbolId maps_find(Maps *maps, Span name, MapKind kind);

/* For a line that is no part of an entry: the next entry may be of another print. */
static inline void maps_break(Maps *maps)
{
    maps->breaks++;
}

void maps_add_row(Maps *maps, Span name, MapKind kind, Span key, double value);

/* `label` is as `[4K, 8K)`, `[1]`, `(..., 0)` or `[100, ...)`. A histogram with a key is a series
 * of its map, and also a map by itself: `@name[key]`. */
void maps_add_bucket(Maps *maps, Span name, Span key, Span label, double count);

/* `spelling` tells apart the stacks of one node, which differ in their offsets. */
void maps_add_stack(Maps *maps, SymbolId map, NodeId node, uint32_t spelling, double value);

/* False if --metric names another map, with or without its `@`. */
bool maps_may_choose(const Maps *maps, SymbolId map);

/* Lists the maps as the profile's metrics, and returns the one to read or NO_SYMBOL. */
SymbolId maps_choose(const Maps *maps);

typedef struct {
    SymbolId key; /* of an entry that stands on one line; else NO_SYMBOL */
    NodeId node;
    double value;
} MapStack;

/* One of these two ends the chosen map: as MapStacks, or else as the profile's table. */
GArray *maps_stacks(const Maps *maps, SymbolId map);
void maps_tabulate(const Maps *maps, SymbolId map);
