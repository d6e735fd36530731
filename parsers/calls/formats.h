/* Further rows of the table of formats, each followed by a comma. */
#pragma once

#include "parsers/format.h"

extern const Format callgrind_format;
extern const Format flame_html_format;
extern const Format gprof_format;
extern const Format jfr_format;
extern const Format macos_sample_format;
extern const Format massif_format;
extern const Format pstats_format;
extern const Format stack_dump_format;

#define CALLS_FORMATS                                                                              \
    &jfr_format, &flame_html_format, &callgrind_format, &massif_format, &pstats_format,            \
        &gprof_format, &macos_sample_format, &stack_dump_format,
