#include "parsers/format.h"

#include "parsers/calls/formats.h"
#include "parsers/json/formats.h"
#include "parsers/tables/formats.h"
#include "parsers/tracers/formats.h"

const Format *const FORMATS[] = {
    &perf_data_format,
    &pprof_format,
    &flame_svg_format,
    &perf_report_format,
    &cpuprofile_format,
    &speedscope_format,
    JSON_FORMATS CALLS_FORMATS &perf_stat_format,
    &latency_stats_format,
    &ftrace_graph_format,
    &ftrace_format,
    &perf_script_format,
    &bpftrace_format,
    &bcc_format,
    &dtrace_format,
    TRACERS_FORMATS TABLES_FORMATS &flame_text_format,
    &table_format,
    &folded_format,
    &folded_diff_format,
    NULL,
};

const Format *format_named(const char *name)
{
    const Format *const *format = FORMATS;
    while (*format && g_ascii_strcasecmp((*format)->name, name) != 0)
        format++;
    return *format;
}
