/* A row and a chain may spell one function in different ways. */
#pragma once

#include "parsers/perf/report/report.h"

/* The id of a frame's name, which is not empty. An address gets one spelling, and a source position
 * is dropped. */
SymbolId report_name(Report *report, Span name);

/* In rows, -t turns its separator into a full stop. This names such rows as chains do. */
void restore_separators(Report *report, char separator);

/* Sets `is_subject` on every link. A row whose symbol was cut short, or is longer than a chain can
 * print, first takes the name that its chains have. */
void find_subjects(Report *report);
