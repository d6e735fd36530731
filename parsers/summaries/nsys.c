/* The summaries that `nsys stats` and `nsys profile --stats=true` print, each under a heading that
 * has changed from release to release. */
#include "parsers/common/non_profile.h"
#include "parsers/format.h"
#include "parsers/summaries/gpu_table.h"

#define METRIC_KERNELS "kernels"

/* The usual reports by their names since 2023, their names before, and the start of their titles
 * before 2021. Any other goes by its name. */
static const struct {
    const char *metric;
    const char *spellings[5];
} REPORTS[] = {
    {METRIC_KERNELS, {"cuda_gpu_kern_sum", "gpukernsum", "CUDA Kernel Statistics"}},
    {"api", {"cuda_api_sum", "cudaapisum", "CUDA API Statistics"}},
    {"memory-size",
     {"cuda_gpu_mem_size_sum", "gpumemsizesum", "CUDA Memory Operation Statistics (by size",
      "CUDA Memory Operation Statistics (KiB"}},
    {"memory-time", {"cuda_gpu_mem_time_sum", "gpumemtimesum", "CUDA Memory Operation Statistics"}},
    {"os-runtime", {"osrt_sum", "osrtsum", "Operating System Runtime API Statistics"}},
    {"nvtx", {"nvtx_sum", "nvtxsum", "nvtxppsum", "NVTX "}},
};

typedef struct {
    MetricTables summary;
    GpuTable layout;
    GString *report;    /* that the last heading named */
    MetricTable *table; /* NULL from a heading to the header of its table */
} NsysStats;

/* The report's name, or the old title, in
 *
 *     ** CUDA API Summary (cuda_api_sum):
 *     [5/8] Executing 'cuda_api_sum' stats report
 *     Processing [run.sqlite] with [/opt/nsys/reports/cuda_api_sum.py]...
 *     Running [/opt/nsys/reports/cudaapisum.py run.sqlite]...
 *     CUDA API Statistics:
 */
static bool parse_heading(Span line, Span *report)
{
    const bool names_script = span_starts_with(line, "Processing [") ||
                              span_starts_with(line, "Running [") ||
                              span_starts_with(line, "Exporting [");
    const char *script_end = names_script ? span_find(line, ".py") : NULL;
    if (script_end) {
        *report = span_between(line.data, script_end);
        while (take_through(report, "/") || take_through(report, "\\") || take_through(report, "["))
            continue;
        return true;
    }
    if (span_starts_with(line, "** ") && take_suffix(&line, "):") && span_contains(line, "(")) {
        *report = span_from(line, span_find_last(line, '(') + 1);
        return true;
    }
    if (span_ends_with(line, "' stats report"))
        return take_through(&line, "'") && take_field(&line, '\'', report);
    static const char *const titles[] = {"CUDA ", "Operating System ", "NVTX ", NULL};
    *report = line;
    return span_starts_with_any(line, titles) && span_contains(line, " Statistics");
}

static Sniff sniff_nsys(Span head)
{
    head = span_head(head, 1 << 16);
    if (!span_contains(head, "(%)"))
        return SNIFF_NO;
    bool has_heading = false;
    for (Span line, report; take_line(&head, &line);) {
        line = span_trim_start(line);
        if (has_heading &&
            (span_starts_with(line, "Time (%)") || span_starts_with(line, "Time(%)")))
            return SNIFF_CERTAIN;
        has_heading |= parse_heading(line, &report);
    }
    return SNIFF_NO;
}

/* --metric takes nsys's own name too. */
static Span metric_of(Span report, const char *wanted)
{
    for (size_t i = 0; i < G_N_ELEMENTS(REPORTS) && !(wanted && span_is(report, wanted)); i++) {
        if (span_starts_with_any(report, REPORTS[i].spellings))
            return span_of(REPORTS[i].metric);
    }
    return report;
}

static void begin_table(NsysStats *stats)
{
    const Span report = span_of_string(stats->report);
    const Span metric = metric_of(report, stats->summary.reader->options->metric);
    const char *unit = stats->layout.units[stats->layout.total_cell];
    if (!unit)
        unit = stats->layout.starts_with_percent ? UNIT_NANOSECONDS : "KiB";
    stats->table = metric_tables_begin(&stats->summary, metric, unit);
    /* Ranges lie inside one another. */
    stats->table->table->overlapping = span_starts_with_caseless(report, "nvtx");
}

static void read_line(NsysStats *stats, Span line)
{
    static const char *const remarks[] = {"SKIPPED", "Generat", "NOTICE", "Using ", "/", NULL};
    Reader *reader = stats->summary.reader;
    Span report = {0};
    GpuRow row;
    if (stats->table && gpu_table_read_row(&stats->layout, line, stats->table->unit, &row)) {
        metric_table_add_row(stats->table, reader_row_name(reader, row.name), row.numbers);
        reader_use_line(reader);
    } else if (parse_heading(line, &report)) {
        span_assign(stats->report, report);
        stats->table = NULL;
        reader_ignore_line(reader);
    } else if (stats->report->len > 0 && gpu_table_read_header(&stats->layout, line)) {
        begin_table(stats);
        reader_ignore_line(reader);
    } else if (stats->report->len > 0 && is_digit(line.data[0])) {
        reader_skip_line(reader);
    } else if (stats->table ? line_is_rule(line) || span_starts_with_any(line, remarks)
                            : !looks_like_run_heading(line)) {
        reader_ignore_line(reader); /* Outside the tables stands the program's own output. */
    }
}

static void read_nsys(Reader *reader)
{
    g_autoptr(GString) report = g_string_new(NULL);
    NsysStats stats = {metric_tables_new(reader), .report = report};
    gpu_table_init(&stats.layout, reader->options);
    for (Span line; reader_next_line(reader, &line);) {
        if (line.length > 0)
            read_line(&stats, span_trim_start(line));
    }
    metric_tables_finish(&stats.summary, METRIC_KERNELS);
    gpu_table_clear(&stats.layout);
    metric_tables_clear(&stats.summary);
}

const Format nsys_format = {
    .name = "nsys",
    .summary = "the summaries of Nsight Systems' `nsys stats`",
    .sniff = sniff_nsys,
    .read = read_nsys,
};
