/* The messages of pprof.proto, which parsers/pprof/ reads and export/pprof.c writes. */
#pragma once

#include "model/pprof.pb-c.h"
#include "model/profile.h"

enum { SAVED_VERSION = 1 };

/* The model's enums are stored by their numbers, and old files must keep their meaning. So a new
 * value goes at the end, and into pprof.proto; one that has to go between others needs a table. */
#define ASSERT_STORED_AS(value, stored)                                                            \
    _Static_assert((int)(value) == (int)(stored), "saved files hold the number of " #value)

ASSERT_STORED_AS(KIND_RUNNABLE, PPROF__FRAME_KIND__RUNNABLE);
ASSERT_STORED_AS(KIND_COUNT - 1, PPROF__FRAME_KIND__RUNNABLE);
ASSERT_STORED_AS(NOTE_SELECTION, PPROF__NOTE_KIND__SELECTION);
ASSERT_STORED_AS(METRIC_READING, PPROF__METRIC_KIND__READING);
ASSERT_STORED_AS(BETTER_LOWER, PPROF__BETTER__LOWER);
ASSERT_STORED_AS(QUANTITY_ALLOCATION, PPROF__QUANTITY__ALLOCATION);
