/* The inputs of a run: files and folders read, added up and named, and then analysed. */
#pragma once

#include "analysis/pipeline.h"
#include "cli/settings.h"

/* Prints the warnings. `analysis` needs clearing either way. */
bool inputs_load(Analysis *analysis, Settings *settings, GError **error);

/* Prints what the inputs do not say, with the advice that figures leave out. */
void inputs_print_limits(const Settings *settings, const Analysis *analysis);
