/* A list of numbers, or one column of a log that has no header. */
#include "parsers/common/doubt.h"
#include "parsers/common/failed_requests.h"
#include "parsers/distributions/bucket_rows.h"
#include "parsers/distributions/value_counts.h"
#include "parsers/tables/headings.h"

#include <math.h>

#define METRIC_LATENCY "latency"

static Sniff sniff_values(Span head)
{
    return value_layout_find(head, 0, false).score;
}

static Span heading_name(Span heading)
{
    while (take_prefix(&heading, "#"))
        heading = span_trim_start(heading);
    if (take_prefix(&heading, "\""))
        take_suffix(&heading, "\"");
    take_suffix(&heading, ":");
    return heading;
}

/* What fio logs shows only in the name that it gives the file, as in `disk_bw.1.log`. */
static const char *fio_rate_unit(const Reader *reader)
{
    const char *name = reader->input->name;
    return strstr(name, "_bw.") ? "KiB/s" : strstr(name, "_iops.") ? "iops" : NULL;
}

/* The column that the log was made for, from 0; MAX_VALUE_FIELDS if none stands out. */
static size_t main_column(ValuesKind kind)
{
    static const size_t columns[] = {[VALUES_LIST] = 0,
                                     [VALUES_COLUMNS] = MAX_VALUE_FIELDS,
                                     [VALUES_PGBENCH] = 2,
                                     [VALUES_FIO] = 1};
    return columns[kind];
}

static Span main_name(const Reader *reader, const ValueLayout *layout)
{
    if (layout->kind == VALUES_LIST)
        return layout->heading.length > 0 ? heading_name(layout->heading) : SPAN("value");
    return layout->kind == VALUES_FIO && fio_rate_unit(reader) ? SPAN("rate")
                                                               : SPAN(METRIC_LATENCY);
}

/* Offers the main column by its name, and each by its number. */
static size_t choose_column(Reader *reader, const ValueLayout *layout)
{
    const size_t usual = main_column(layout->kind);
    size_t chosen = MAX_VALUE_FIELDS;
    if (usual == MAX_VALUE_FIELDS && !reader->options->metric) {
        reader_fail(reader,
                    "has %zu columns of numbers and no header; choose one by its number, as in "
                    "--metric %zu, or for stacks whose names are numbers give --from folded",
                    layout->width, layout->width);
        return chosen;
    }
    if (usual < MAX_VALUE_FIELDS && reader_offer_metric(reader, main_name(reader, layout)))
        chosen = usual;
    for (size_t i = 0; i < layout->width; i++) {
        const NumberText number = number_printf("%zu", i + 1);
        const bool is_wanted = g_strcmp0(reader->options->metric, number.text) == 0;
        if ((i != usual || is_wanted) && reader_offer_metric(reader, span_of(number.text)))
            chosen = i;
    }
    const NumberText numbered = number_printf("column %zu", chosen + 1);
    if (chosen < MAX_VALUE_FIELDS)
        metric_set_name(&reader->profile->metric,
                        chosen == usual ? main_name(reader, layout) : span_of(numbered.text));
    return chosen;
}

/* Of the main column; NULL if it is not known. fio 2 logged µs, and so --unit has the last word. */
static const char *main_unit(const Reader *reader, const ValueLayout *layout)
{
    if (layout->kind == VALUES_PGBENCH)
        return unit_canonical(UNIT_MICROSECONDS);
    if (layout->kind == VALUES_FIO)
        return unit_unless_given(reader,
                                 fio_rate_unit(reader) ? fio_rate_unit(reader) : UNIT_NANOSECONDS);
    const char *unit =
        layout->heading.length > 0 ? heading_unit(heading_name(layout->heading)) : NULL;
    if (unit || layout->unit.length == 0)
        return unit;
    /* Minutes and hours are no units of ours. */
    return written_unit_seconds(layout->unit) > 1 ? unit_canonical(UNIT_SECONDS)
                                                  : parse_unit(layout->unit);
}

static void set_window(Reader *reader, const ValueLayout *layout, ValueQuery *query)
{
    const double start = value_row_seconds(layout->kind, layout->first_row, layout->separator);
    if (!reader->options->has_window || isnan(start))
        return;
    reader_in_window(reader, start);
    /* Clients log in turns, so a row may be a little earlier than the first. */
    query->from =
        reader->options->from_seconds > 0 ? start + reader->options->from_seconds : -HUGE_VAL;
    query->to = start + reader->options->to_seconds;
}

/* fio gives a block size of 0 to what it has averaged. */
static void note_averages(Reader *reader, const ValueLayout *layout)
{
    Span fields[4] = {0};
    if (layout->kind != VALUES_FIO || fio_rate_unit(reader))
        return;
    split_values(layout->first_row, layout->separator, fields, G_N_ELEMENTS(fields));
    if (span_is(fields[3], "0"))
        input_note(reader->input, NOTE_DAMAGE, 0,
                   "Each value is the mean of an interval, which hides the tail; record without "
                   "--log_avg_msec.");
}

static void add_values(Reader *reader, const ValueQuery *query, Distributions *all)
{
    static const char *const directions[MAX_VALUE_SERIES] = {"read", "write", "trim"};
    Distribution *const series[MAX_VALUE_SERIES] = {distribution_new(), distribution_new(),
                                                    distribution_new()};
    const double missing = count_values(reader, query, series);
    double count = missing;
    for (size_t i = 0; i < MAX_VALUE_SERIES; i++) {
        g_autoptr(Distribution) values = series[i];
        if (values->count == 0)
            continue;
        const SymbolId name =
            query->kind == VALUES_FIO ? reader_row_name(reader, span_of(directions[i])) : NO_SYMBOL;
        distribution_add(distributions_series(all, name)->values, values, 1);
        count += values->count;
    }
    if (missing > 0)
        input_note(reader->input, note_kind_of_doubt(missing, count), 0,
                   "Rows with no value are left out: %s.", number_grouped(missing).text);
    /* It logs `failed` or `skipped` in place of a latency. */
    if (query->kind == VALUES_PGBENCH)
        note_failed_requests(reader->input, missing, count);
}

/* A number or two may as well be a version, or what is left of a cut profile. */
static bool is_too_short(const ValueLayout *layout)
{
    enum { MIN_BARE_VALUES = 3 };
    return layout->kind == VALUES_LIST && layout->rows < MIN_BARE_VALUES &&
           layout->unit.length == 0 &&
           !(layout->heading.length > 0 && heading_is_measure(heading_name(layout->heading)));
}

static void read_values(Reader *reader)
{
    const ReadOptions *options = reader->options;
    const bool wants_columns = g_strcmp0(options->metric, "2") == 0;
    ValueLayout layout =
        value_layout_find(reader_head(reader), options->decimal_mark, wants_columns);
    if (layout.width == 0)
        layout = value_layout_find(reader_head(reader), options->decimal_mark, false);
    if (layout.width == 0) {
        reader_fail(reader, "has no lines of only numbers near its start; leave out --from");
        return;
    }
    if (is_too_short(&layout) && !options->format && !options->unit) {
        reader_fail(reader, "has only a number or two, which shows no format; if they are "
                            "measurements, give --from values");
        return;
    }
    const size_t column = choose_column(reader, &layout);
    if (column == MAX_VALUE_FIELDS)
        return;
    const char *unit = column == main_column(layout.kind) ? main_unit(reader, &layout) : NULL;
    g_autofree char *heading = span_copy(layout.heading);
    ValueQuery query = {layout.kind, layout.separator, layout.mark,
                        column,      span_of(heading), .unit = unit};
    set_window(reader, &layout, &query);
    note_averages(reader, &layout);
    if (layout.doubt)
        input_note(reader->input, NOTE_DAMAGE, 0, "%s", layout.doubt);
    Distributions *all = distributions_new(unit, true);
    add_values(reader, &query, all);
    set_primary_distributions(reader, all);
    const Better by_heading = heading_better(heading_name(layout.heading));
    if (by_heading != BETTER_UNSTATED)
        reader->profile->metric.better = by_heading;
    else if (unit && unit_is_rate(unit))
        reader->profile->metric.better = BETTER_HIGHER;
}

const Format values_format = {
    .name = "values",
    .summary = "a list of numbers, or a log with no header such as pgbench's and fio's",
    .sniff = sniff_values,
    .read = read_values,
};
