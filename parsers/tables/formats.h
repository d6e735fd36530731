/* Further rows of the table of formats, each followed by a comma. */
#pragma once

#include "parsers/format.h"

#define TABLES_FORMATS
