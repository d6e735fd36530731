/* The inputs of a run: files and folders read, added up and named, and then analysed. */
#pragma once

#include "analysis/pipeline.h"
#include "cli/settings.h"

/* Prints the warnings. `analysis` needs clearing either way. */
bool inputs_load(Analysis *analysis, const Settings *settings, GError **error);

/* The paths (char *) of the runs in a folder, sorted; NULL if `path` is one input. */
GPtrArray *inputs_in_folder(const char *path);
