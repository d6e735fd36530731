/* The maps that a run of bpftrace printed, their entries on one line, and the choice of one. */
#pragma once

#include "parsers/common/reader.h"

/* The default is the first map of the last of these that the input has: a script's leftovers, such
 * as `@start[tid]`, are printed among its results. */
typedef enum { MAP_SCALAR, MAP_ROWS, MAP_HISTOGRAM, MAP_STACKS } MapKind;

typedef struct {
    Reader *reader;
    Symbols *names; /* a map is known by its id here */
    GArray *infos;  /* MapInfo, for each map */
    CallTree *rows; /* below each map, its keys */
} Maps;

Maps maps_new(Reader *reader);
void maps_clear(Maps *maps);

/* Adds the map if it is new. It keeps the last kind, in the order of MapKind, that it was given. */
SymbolId maps_find(Maps *maps, Span name, MapKind kind);

void maps_add_row(Maps *maps, Span name, MapKind kind, Span key, double value);

/* False if --metric names another map, with or without its `@`. */
bool maps_may_choose(const Maps *maps, SymbolId map);

/* Lists the maps as the profile's metrics, and returns the one to read or NO_SYMBOL. */
SymbolId maps_choose(const Maps *maps);

typedef struct {
    SymbolId key;
    double value;
    double start; /* of a bucket; else 0 */
    NodeId id;
} MapRow;

/* MapRow in the order of the input, except that a later print may add lower buckets. */
GArray *maps_rows(const Maps *maps, SymbolId map);

/* Makes the chosen map the profile's table. */
void maps_tabulate(const Maps *maps, SymbolId map);
