/* Reads the repeated runs of one thing. */
#pragma once

#include "parsers/common/reader.h"

/* Input *, for each of `paths` (char *). With no --metric, all have the default metric of the first
 * run if they offer it. The error is that of the first run that fails. Several may be read at once,
 * but nothing in the result depends on that. */
GPtrArray *read_runs(const GPtrArray *paths, const ReadOptions *options, GError **error);
