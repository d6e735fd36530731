/* Names each distinct address once, on other threads while the caller goes on reading. All calls
 * come from one thread, and no result depends on the number of jobs. */
#pragma once

#include "model/symbols.h"
#include "symbolize/address_space.h"

typedef struct Symbolizer Symbolizer;

/* A distinct instruction. Ids count from 0 in the order of first sight. */
typedef uint32_t LocationId;

/* Borrows `search`. `jobs` counts the calling thread, and so is at least 1. */
Symbolizer *symbolizer_new(const SymbolSearch *search, unsigned jobs);
void symbolizer_free(Symbolizer *symbolizer);

/* `mapping` holds `address`, and its binary must outlive the symbolizer. A return address stands
 * for the call before it. */
LocationId symbolizer_locate(Symbolizer *symbolizer, const Mapping *mapping, uint64_t address,
                             bool is_return);

/* Waits until every location has its frames, and returns how many there are. */
uint32_t symbolizer_wait(Symbolizer *symbolizer);

/* The rest is for locations that were waited for. */

/* Hands over the frames (of Frame) as binary_names_frames() gives them; once for each location.
 * Their texts live as long as the symbolizer. */
GArray *symbolizer_take_frames(Symbolizer *symbolizer, LocationId location);

const Binary *symbolizer_binary(const Symbolizer *symbolizer, LocationId location);

/* For a binary that has a location. */
SearchResult symbolizer_result(const Symbolizer *symbolizer, const Binary *binary);
