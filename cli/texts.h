/* The commands whose result is no figure. */
#pragma once

#include "analysis/pipeline.h"
#include "cli/outputs.h"

/* Fills the outputs, and prints the notes that they have no place for. For `check`, sets `verdict`.
 */
bool texts_run(const Settings *settings, const Analysis *analysis, GArray *outputs,
               Verdict *verdict, GError **error);
