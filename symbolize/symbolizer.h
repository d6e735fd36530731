/* Names each distinct address once, on other threads while the caller goes on reading. All calls
 * come from one thread, and no result depends on the number of jobs. */
#pragma once

#include "symbolize/address_space.h"
#include "symbolize/binary_names.h"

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
 * They have no names from a file that the addresses so far do not bear out. Their texts live as
 * long as the symbolizer. */
GArray *symbolizer_take_frames(Symbolizer *symbolizer, LocationId location);

const Binary *symbolizer_binary(const Symbolizer *symbolizer, LocationId location);

/* Whether a map file has several functions there. */
bool symbolizer_is_ambiguous(const Symbolizer *symbolizer, LocationId location);

/* NULL unless the binary has a location. */
const BinaryNames *symbolizer_names(const Symbolizer *symbolizer, const Binary *binary);
