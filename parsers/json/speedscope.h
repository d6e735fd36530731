/* speedscope's JSON: a table of frames, and profiles that share it, usually one for each thread. */
#pragma once

#include "parsers/common/json_reader.h"

/* Reads a whole file. */
void speedscope_read(Json *json);
