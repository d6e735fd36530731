/* Whether the rows that were read are one report, and enough of it. */
#pragma once

#include "parsers/common/reader.h"
#include "parsers/perf/report/columns.h"
#include "parsers/perf/report/report.h"

/* Drops the rows of a second report that has no heading of its own, with a warning. */
void drop_second_report(Profile *profile, Report *report, const Columns *columns);

/* Fails the reader, with the cause, where a figure of these rows would mislead. */
void refuse_if_unusable(Reader *reader, const Report *report, const Columns *columns,
                        bool is_collapsed);
