/* The JSON of Ruby's stackprof. */
#pragma once

#include "parsers/common/json_reader.h"

void stackprof_read(Json *json);
