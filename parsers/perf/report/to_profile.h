/* The last stage: a rebuilt tree and the rows' own figures, in the profile's symbols and unit. */
#pragma once

#include "parsers/common/reader.h"
#include "parsers/perf/report/style.h"

/* `shares` is from rebuild_tree(). */
void deliver_profile(Reader *reader, const Report *report, Style style, const CallTree *shares);
