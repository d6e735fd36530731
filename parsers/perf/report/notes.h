/* Telling the reader of a figure what the report did not hold. */
#pragma once

#include "model/profile.h"
#include "parsers/perf/report/style.h"

/* `shares` is from rebuild_tree(). */
void note_limits(Profile *profile, const Report *report, Style style, const CallTree *shares);
