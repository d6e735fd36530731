/* From folders of benchmarks to one table of them, with the comparison of each behind its row. */
#pragma once

#include "analysis/pipeline.h"

/* Whether the files of a folder (Input *) are plainly not runs of one thing: their names differ in
 * more than a number, and their profiles are unlike. `baseline` holds those of the other side, or
 * is NULL; it has to have the same names. */
bool files_are_benchmarks(const GPtrArray *files, const GPtrArray *baseline);

/* As analysis_run(), for inputs that are suites. */
bool suites_run(Analysis *analysis, const AnalysisOptions *options, GError **error);
