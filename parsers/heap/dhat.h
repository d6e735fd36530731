/* The JSON of Valgrind's DHAT and of dhat-rs. */
#pragma once

#include "parsers/common/json_reader.h"

void dhat_read(Json *json);
