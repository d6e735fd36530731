/* The latencies in fio's `--output-format=json` and `json+`. */
#pragma once

#include "parsers/common/json_reader.h"

void fio_read(Json *json);
