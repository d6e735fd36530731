/* What criterion saves under `target/criterion`: a folder for each benchmark, and in that one for
 * its last run (`new`) and for each baseline. */
#pragma once

#include "parsers/benchmark/results.h"

/* Whether the folder is such a run. */
bool is_criterion_result(const char *folder);

/* The results in those `folders` (char *) as one text, of the format `benchmark`. NULL if a file is
 * missing or damaged. */
GString *criterion_text(const GPtrArray *folders, GError **error);

/* Adds an estimate, whether saved or printed. */
void criterion_add(Results *results, size_t row, Measure estimate, double standard_error);
