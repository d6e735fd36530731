#include "parsers/tables/cell_log.h"

#include "parsers/distributions/bucket_rows.h"
#include "parsers/tables/moments.h"

#include <math.h>

enum {
    MAX_SERIES = 256,    /* all later keys share one more */
    MIN_SERIES_ROWS = 5, /* on average, for each name to have its series */
    MIN_VALUES = 20,     /* for rows of different names to be one */
};

struct CellLog {
    const TableBuilder *builder;
    bool needs_times;
    bool starts_at_zero; /* and not at the earliest row */
    MomentColumn moments;
    double now;
    double start;                      /* the earliest time of the first rows */
    Times *times[MARK_COUNT];          /* a sample's stack is a key, or in a wide table a column */
    Distributions *values[MARK_COUNT]; /* a series's name is a key, or else a column */
    bool has_series_of_columns;
};

static double earliest_time(const TableBuilder *builder, MomentColumn moments)
{
    double earliest = NAN;
    g_auto(Cells) cells;
    cells_init(&cells);
    Span rest = builder->layout.body;
    for (Span line; take_line(&rest, &line);) {
        if (line_shape(&cells, line, &builder->layout.dialect) == SHAPE_ROW)
            earliest = fmin(earliest, moment_of(&moments, cell_at(&cells, builder->roles.time)));
    }
    return earliest;
}

/* Seconds from 100 to 159 are the author's own, who knows that the outage came at 130. Seconds
 * from 84,211 to 84,270 are a machine's uptime, and are counted from the first. */
static bool counts_from_zero(const SurveyColumn *column)
{
    enum { MAX_LEAD = 10 }; /* times the span of the first rows */
    return column->clocks == 0 && column->numbers > 0 && column->first > 0 &&
           column->first <= MAX_LEAD * (column->last - column->first);
}

CellLog *cell_log_new(const TableBuilder *builder)
{
    const ReadOptions *options = builder->reader->options;
    CellLog *log = g_new0(CellLog, 1);
    log->builder = builder;
    log->now = NAN;
    for (size_t i = 0; i < builder->columns->len; i++)
        log->has_series_of_columns |=
            i != builder->chosen && builder_column(builder, i)->has_series;
    log->needs_times =
        builder->roles.time != NO_CELL && (options->keeps_times || options->has_window);
    for (int mark = 0; mark < MARK_COUNT; mark++) {
        log->times[mark] = log->needs_times && options->keeps_times ? times_new() : NULL;
        log->values[mark] = options->keeps_durations || builder->has_latencies
                                ? distributions_new(NULL, false)
                                : NULL;
    }
    if (!log->needs_times)
        return log;
    const SurveyColumn *column = &builder->survey.columns[builder->roles.time];
    log->moments = moment_column(span_of(column->heading), column->first, options->decimal_mark);
    if (column->short_clocks > 0)
        input_note(builder->reader->input, NOTE_LIMIT, 0, "“%s” is read as hours and minutes.",
                   column->heading);
    log->starts_at_zero = counts_from_zero(column);
    log->start = log->starts_at_zero ? 0 : earliest_time(builder, log->moments);
    if (options->has_window && !isnan(log->start))
        reader_in_window(builder->reader, log->start);
    return log;
}

void cell_log_free(CellLog *log)
{
    for (int mark = 0; mark < MARK_COUNT; mark++) {
        g_clear_pointer(&log->times[mark], times_free);
        g_clear_pointer(&log->values[mark], distributions_free);
    }
    g_free(log);
}

RowTime cell_log_start_row(CellLog *log, const Cells *cells)
{
    /* A load generator writes a request when it ends, with the time when it began. */
    const double max_disorder = 1;
    Reader *reader = log->builder->reader;
    if (!log->needs_times)
        return ROW_INSIDE;
    log->now = moment_of(&log->moments, cell_at(cells, log->builder->roles.time));
    if (isnan(log->now))
        return ROW_WITHOUT_TIME;
    if (!reader->options->has_window)
        return ROW_INSIDE;
    if (log->now < log->start - max_disorder)
        reader_fail(reader, "this row is earlier than the first ones; sort the rows for --time");
    return reader_in_window(reader, log->now) ? ROW_INSIDE : ROW_OUTSIDE;
}

static bool is_total(const TableBuilder *builder, RowKey key)
{
    const GArray *summaries = builder->summaries;
    return summaries->len > 0 &&
           g_array_index(summaries, SummaryRow, summaries->len - 1).key == key &&
           g_array_index(summaries, SummaryRow, summaries->len - 1).label != LABEL_MAYBE_TOTAL;
}

void cell_log_add(CellLog *log, RowKey key, size_t column, const WrittenNumber *number)
{
    const TableBuilder *builder = log->builder;
    const bool is_chosen = column == builder->chosen;
    for (int mark = 0; (log->times[0] || log->values[0]) && mark < MARK_COUNT; mark++) {
        const double value = written_number_value(number, (DecimalMark)mark);
        if (!(value >= 0))
            continue;
        if (log->times[mark] && (is_chosen || builder->is_wide))
            times_add(log->times[mark], &(Sample){.stack = builder->is_wide ? (NodeId)column : key,
                                                  .thread = NO_SYMBOL,
                                                  .weight = value,
                                                  .has_time = true,
                                                  .seconds = log->now});
        const SymbolId series =
            MIN(log->has_series_of_columns ? (SymbolId)column : key, MAX_SERIES);
        if (log->values[mark] && builder_column(builder, column)->has_series &&
            !(key >= MAX_SERIES && is_total(builder, key)))
            distribution_add_value(distributions_series(log->values[mark], series)->values, value,
                                   1);
    }
}

static void add_samples(const CellLog *log, const SymbolId *names, const DecimalMark *marks)
{
    const TableBuilder *builder = log->builder;
    Reader *reader = builder->reader;
    reader->keeps_samples_whole = true;
    /* Rows need not be in the order of time. */
    if (log->times[0]->samples->len > 0)
        reader_in_window(reader, log->starts_at_zero ? 0 : log->times[0]->start);
    for (DecimalMark mark = 0; mark <= MARK_COMMA; mark++) {
        if (!builder->is_wide && marks[builder->chosen] != mark)
            continue;
        GArray *samples = log->times[mark]->samples;
        if (metric_adds_up(reader->profile->metric) && !log->times[mark]->is_thinned)
            spread_over_periods(samples);
        for (guint i = 0; i < samples->len; i++) {
            Sample sample = g_array_index(samples, Sample, i);
            if (names[sample.stack] == NO_SYMBOL ||
                marks[builder->is_wide ? sample.stack : builder->chosen] != mark)
                continue;
            sample.stack = tree_child(reader->profile->tree, ROOT, names[sample.stack]);
            reader_add_sample(reader, sample);
        }
    }
}

static void add_distributions(const CellLog *log, const SymbolId *names, DecimalMark mark)
{
    const TableBuilder *builder = log->builder;
    const GArray *kept = log->values[mark]->series;
    const guint keys = builder->repeats->len;
    double count = 0;
    for (guint i = 0; i < kept->len; i++)
        count += g_array_index(kept, Series, i).values->count;
    const bool repeat_much = keys <= MAX_SERIES && count >= (double)keys * MIN_SERIES_ROWS;
    /* The points of a sweep are no values of one thing. */
    if (count == 0 || (!repeat_much && (count < MIN_VALUES || builder->roles.has_parameter)))
        return;
    Profile *profile = builder->reader->profile;
    const char *unit = builder_column(builder, builder->chosen)->unit;
    const bool are_primary = builder->has_latencies && count >= MIN_LOG_ROWS;
    profile->distributions =
        distributions_new(unit ? unit : builder->reader->options->unit, are_primary);
    const bool has_names = builder->key_cells->len > 0;
    const bool has_several_columns = builder->is_wide && profile->table->rows->len > 1;
    for (guint i = 0; i < kept->len; i++) {
        const Series *series = &g_array_index(kept, Series, i);
        if (has_names && series->name < MAX_SERIES && names[series->name] == NO_SYMBOL)
            continue;
        const SymbolId name = has_names && repeat_much ? names[series->name]
                              : has_several_columns    ? names[builder->chosen]
                                                       : NO_SYMBOL;
        distribution_add(distributions_series(profile->distributions, name)->values, series->values,
                         1);
    }
}

static void add_series_of_columns(const CellLog *log, const DecimalMark *marks)
{
    const TableBuilder *builder = log->builder;
    Reader *reader = builder->reader;
    const char *unit = builder_column(builder, builder->chosen)->unit;
    Distributions *all = distributions_new(unit ? unit : reader->options->unit,
                                           builder->survey.rows >= MIN_LOG_ROWS);
    for (SymbolId i = 0; i < MIN(builder->columns->len, MAX_SERIES); i++) {
        const Column *column = builder_column(builder, i);
        const Series *series = distributions_find(log->values[marks[i]], i);
        if (!series || column->unit != unit)
            continue;
        const SymbolId name = reader_row_name(reader, name_without_unit(column->heading, unit));
        distribution_add(distributions_series(all, name)->values, series->values, 1);
    }
    reader->profile->distributions = all;
}

/* `latency_ms,count`: a histogram as people tabulate it. */
static bool counts_values(const TableBuilder *builder)
{
    const char *parameter = builder->reader->profile->table->parameter_name;
    return parameter && !builder->reader->options->parameter && builder->key_cells->len == 1 &&
           heading_is_duration(span_of(parameter)) &&
           heading_has_only(span_of(builder_column(builder, builder->chosen)->heading),
                            "count counts frequency occurrences samples");
}

static void add_counted_values(Reader *reader)
{
    const Profile *profile = reader->profile;
    const Table *table = profile->table;
    const char *unit = heading_unit(span_of(table->parameter_name));
    Distributions *all = distributions_new(unit ? unit : reader->options->unit, true);
    Distribution *values = distributions_series(all, NO_SYMBOL)->values;
    double beyond = 0;
    for (size_t row = 0; row < table->rows->len; row++) {
        const double value = table_row_at(table, row)->parameter;
        const double count = table_value(table, row, table->chosen);
        const Span name = symbol_name(profile_symbol(profile, table_row_at(table, row)->name));
        if (!(count > 0))
            continue;
        if (value >= 0 && isfinite(value))
            distribution_add_value(values, value, count);
        else if (heading_has(name, "inf infinity overflow") || span_contains(name, ">") ||
                 span_ends_with(name, "+"))
            beyond += count;
        else
            input_note(reader->input, NOTE_DAMAGE, 0,
                       "The row “%.*s” has no value, and is left out.", SPAN_ARGS(name));
    }
    if (beyond > 0)
        distribution_add_range(
            values, (Bucket){fmax(distribution_percentile(values, 100), 0), INFINITY, beyond});
    set_primary_distributions(reader, all);
}

void cell_log_finish(const CellLog *log, const SymbolId *names, const DecimalMark *marks)
{
    if (log->times[0])
        add_samples(log, names, marks);
    if (counts_values(log->builder))
        add_counted_values(log->builder->reader);
    else if (log->values[0] && log->has_series_of_columns)
        add_series_of_columns(log, marks);
    else if (log->values[0])
        add_distributions(log, names, marks[log->builder->chosen]);
}
