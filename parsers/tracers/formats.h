/* Further rows of the table of formats, each followed by a comma. */
#pragma once

#include "parsers/format.h"

#define TRACERS_FORMATS
