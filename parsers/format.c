#include "parsers/format.h"

const Format *const FORMATS[] = {
    &perf_data_format,
    &pprof_format,
    &trace_dat_format,
    &flame_svg_format,
    &perf_report_format,
    &cpuprofile_format,
    &speedscope_format,
    &heapprofile_format,
    &trace_event_format,
    &firefox_format,
    &stackprof_format,
    &dhat_format,
    &fio_format,
    &benchmark_format,
    &jfr_format,
    &flame_html_format,
    &callgrind_format,
    &massif_format,
    &pstats_format,
    &gprof_format,
    &macos_sample_format,
    &stack_dump_format,
    &perf_stat_format,
    &latency_stats_format,
    &ftrace_graph_format,
    &ftrace_format,
    &perf_script_format,
    &bpftrace_format,
    &bcc_format,
    &dtrace_format,
    &rprof_format,
    &importtime_format,
    &ghc_format,
    &instruments_format,
    &nsys_format,
    &nvprof_format,
    &perf_trace_format,
    &node_prof_format,
    &strace_format,
    &hdr_histogram_format,
    &cyclictest_format,
    &flame_text_format,
    &table_format,
    &values_format,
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
