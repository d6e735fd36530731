/* The summary that nvprof prints when the program ends. Since CUDA 9 its first column gives the
 * type of the rows; before, each type had a table of its own. */
#include "parsers/common/non_profile.h"
#include "parsers/format.h"
#include "parsers/summaries/gpu_table.h"

#define METRIC_KERNELS "kernels"

typedef struct {
    MetricTables summary;
    GpuTable layout;
    const char *section; /* the metric of a table with no types; NULL where tables are not read */
    MetricTable *table;  /* or NULL */
} Nvprof;

static Sniff sniff_nvprof(Span head)
{
    head = span_head(head, 1 << 16);
    if (!span_contains(head, "Time(%)"))
        return SNIFF_NO;
    bool has_header = false;
    bool has_message = false;
    for (Span line; take_line(&head, &line);) {
        line = span_trim_start(line);
        take_prefix(&line, "\"");
        has_message |= span_starts_with(line, "==") && span_ends_with(line, "== Profiling result:");
        if (has_header && (has_message || span_starts_with(line, "GPU activities")))
            return SNIFF_CERTAIN;
        has_header |= span_starts_with(line, "Time(%)") ||
                      (span_starts_with(line, "Type") && span_contains(line, "Time(%)"));
    }
    return SNIFF_NO;
}

/* What follows `==4041== `. The tables of each NVTX range repeat parts of the first. */
static void read_message(Nvprof *nvprof, Span message)
{
    static const char *const sections[][2] = {
        {"Profiling result:", METRIC_KERNELS},
        {"API calls:", "api"},
        {"Unified Memory profiling result:", "unified-memory"},
        {"NVTX result:", NULL},
    };
    if (take_prefix(&message, "Profiling application:"))
        input_add_fact(nvprof->summary.reader->input, FACT_COMMAND, span_trim(message));
    for (size_t i = 0; i < G_N_ELEMENTS(sections); i++) {
        if (span_is(message, sections[i][0])) {
            nvprof->section = sections[i][1];
            nvprof->table = NULL;
        }
    }
}

static void add_row(Nvprof *nvprof, GpuRow row)
{
    MetricTables *summary = &nvprof->summary;
    if (row.type.length > 0 || !nvprof->table) {
        const Span metric = span_is(row.type, "GPU activities") ? SPAN(METRIC_KERNELS)
                            : span_is(row.type, "API calls")    ? SPAN("api")
                            : row.type.length > 0               ? row.type
                                                                : span_of(nvprof->section);
        /* In CSV every row has its type. */
        if (nvprof->table != metric_tables_get(summary, metric, UNIT_NANOSECONDS))
            nvprof->table = metric_tables_begin(summary, metric, UNIT_NANOSECONDS);
        nvprof->table->table->overlapping = span_ends_with(metric, "(incl)");
    }
    metric_table_add_row(nvprof->table, reader_row_name(summary->reader, row.name), row.numbers);
}

static void read_line(Nvprof *nvprof, Span line)
{
    static const char *const remarks[] = {"Device \"", "Total CPU ", "No kernels", "No API", NULL};
    Reader *reader = nvprof->summary.reader;
    GpuRow row;
    if (span_starts_with(line, "==") && take_through(&line, "== ")) {
        read_message(nvprof, span_trim(line));
        reader_ignore_line(reader);
    } else if (nvprof->section &&
               gpu_table_read_row(&nvprof->layout, line, unit_canonical(UNIT_NANOSECONDS), &row)) {
        add_row(nvprof, row);
        reader_use_line(reader);
    } else if (gpu_table_read_header(&nvprof->layout, line) ||
               gpu_table_read_units(&nvprof->layout, line) || span_starts_with_any(line, remarks) ||
               !nvprof->section || (nvprof->layout.width == 0 && !looks_like_run_heading(line))) {
        reader_ignore_line(reader); /* Before the first table stands the program's own output. */
    }
}

static void read_nvprof(Reader *reader)
{
    Nvprof nvprof = {metric_tables_new(reader), .section = METRIC_KERNELS};
    gpu_table_init(&nvprof.layout, reader->options);
    for (Span line; reader_next_line(reader, &line);) {
        if (line.length > 0)
            read_line(&nvprof, span_trim_start(line));
    }
    metric_tables_finish(&nvprof.summary, METRIC_KERNELS);
    gpu_table_clear(&nvprof.layout);
    metric_tables_clear(&nvprof.summary);
}

const Format nvprof_format = {
    .name = "nvprof",
    .summary = "the summary of NVIDIA's nvprof",
    .sniff = sniff_nvprof,
    .read = read_nvprof,
};
