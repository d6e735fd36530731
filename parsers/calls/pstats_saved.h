/* The file that Python's profilers write with `-o`. */
#pragma once

#include "parsers/format.h"

extern const Format pstats_saved_format;
