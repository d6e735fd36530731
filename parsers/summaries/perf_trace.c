/* The summary of `perf trace -s`: a table of system calls for each thread.
 *
 *     mill (2352), 106 events, 77.9%
 *       syscall     calls  errors  total     min     avg     max   stddev
 *       fsync           2      0   7.950   3.964   3.975   3.986    0.27%
 */
#include "model/limits.h"
#include "parsers/common/non_profile.h"
#include "parsers/common/written_number.h"
#include "parsers/format.h"
#include "parsers/summaries/metric_tables.h"

#include <math.h>

#define METRIC_ALL "time"

typedef struct {
    MetricTables summary;
    MetricTable *all;
    MetricTable *thread; /* or NULL */
    bool has_header;
    bool has_errors; /* since Linux 5.5 */
} PerfTrace;

static bool is_header(Span line)
{
    return span_starts_with(line, "syscall ") && span_contains(line, " calls ") &&
           span_contains(line, " total ") && span_ends_with(line, " stddev");
}

/* With -S the summary follows a line for each call. */
static Sniff sniff_perf_trace(Span head)
{
    return span_contains(head, "(msec)") && has_line_with(head, " stddev", is_header)
               ? SNIFF_CERTAIN
               : SNIFF_NO;
}

static bool take_milliseconds(Span *line, double *value)
{
    Span word = {0};
    *value = take_word(line, &word) ? written_ungrouped_number(word) : (double)NAN;
    return *value >= 0;
}

static bool read_row(PerfTrace *trace, Span line)
{
    MetricRow row = metric_row_empty();
    double *cells = row.cells;
    Span name = {0};
    if (!take_word(&line, &name) || !take_whole_number(&line, &cells[SUMMARY_CALLS]) ||
        (trace->has_errors && !take_whole_number(&line, &cells[SUMMARY_ERRORS])) ||
        !take_milliseconds(&line, &cells[SUMMARY_TOTAL]) ||
        !take_milliseconds(&line, &cells[SUMMARY_MIN]) ||
        !take_milliseconds(&line, &cells[SUMMARY_MEAN]) ||
        !take_milliseconds(&line, &cells[SUMMARY_MAX]) || !span_ends_with(line, "%"))
        return false;
    const SymbolId symbol = reader_row_name(trace->summary.reader, name);
    metric_table_add_row(trace->all, symbol, row);
    if (trace->thread)
        metric_table_add_row(trace->thread, symbol, row);
    return true;
}

/* A busy machine has more threads than an input may have metrics. The later ones are only in the
 * sum. */
static bool read_thread(PerfTrace *trace, Span line)
{
    enum { MAX_THREAD_TABLES = LIMIT_METRICS / 10 };
    const char *end = span_find(line, "), ");
    if (!end || !span_contains(span_from(line, end), " events, "))
        return false;
    trace->thread = trace->summary.tables->len <= MAX_THREAD_TABLES
                        ? metric_tables_get(&trace->summary, span_between(line.data, end + 1),
                                            UNIT_MILLISECONDS)
                        : NULL;
    return true;
}

/* The units, the rule, or a line of --errno-summary such as `ENOENT: 1`. */
static bool is_remark(Span line)
{
    return span_starts_with(line, "(msec)") || span_starts_with(line, "------") ||
           span_starts_with(line, "total, ") ||
           (span_starts_with(line, "E") && span_contains(line, ": "));
}

static void read_line(PerfTrace *trace, Span line)
{
    Reader *reader = trace->summary.reader;
    if (trace->has_header && read_row(trace, line)) {
        reader_use_line(reader);
    } else if (is_header(line)) {
        trace->has_header = true;
        trace->has_errors = span_contains(line, " errors ");
        reader_ignore_line(reader);
    } else if (span_is(line, "Summary of events:")) {
        metric_tables_begin(&trace->summary, SPAN(METRIC_ALL), UNIT_MILLISECONDS);
        reader_ignore_line(reader);
    } else if (read_thread(trace, line) || is_remark(line) ||
               (!trace->has_header && !looks_like_run_heading(line))) {
        reader_ignore_line(reader);
    }
}

static void read_perf_trace(Reader *reader)
{
    PerfTrace trace = {.summary = metric_tables_new(reader)};
    trace.all = metric_tables_get(&trace.summary, SPAN(METRIC_ALL), UNIT_MILLISECONDS);
    for (Span line; reader_next_line(reader, &line);)
        read_line(&trace, span_trim_start(line));
    metric_tables_finish(&trace.summary, METRIC_ALL);
    metric_tables_clear(&trace.summary);
}

const Format perf_trace_format = {
    .name = "perf-trace",
    .summary = "the summary of system calls that `perf trace -s` prints",
    .sniff = sniff_perf_trace,
    .read = read_perf_trace,
};
