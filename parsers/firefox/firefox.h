/* The JSON of the Firefox Profiler, which samply writes too. */
#pragma once

#include "parsers/common/json_reader.h"

void firefox_read(Json *json);
