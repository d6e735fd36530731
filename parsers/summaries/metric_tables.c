#include "parsers/summaries/metric_tables.h"

#include "model/limits.h"
#include "parsers/common/doubt.h"

#include <math.h>

static const char *const COLUMN_NAMES[SUMMARY_COLUMN_COUNT] = {"total", "calls", "errors",
                                                               "mean",  "min",   "max"};

MetricRow metric_row_empty(void)
{
    return (MetricRow){{NAN, NAN, NAN, NAN, NAN, NAN}, NAN};
}

static void free_table(gpointer table)
{
    table_free(((MetricTable *)table)->table);
    g_free(table);
}

MetricTables metric_tables_new(Reader *reader)
{
    return (MetricTables){reader, g_ptr_array_new_with_free_func(free_table),
                          g_hash_table_new(g_str_hash, g_str_equal)};
}

void metric_tables_clear(MetricTables *summary)
{
    g_hash_table_unref(summary->table_of_name);
    g_ptr_array_unref(summary->tables);
}

MetricTable *metric_tables_get(MetricTables *summary, Span name, const char *unit)
{
    Metric named = metric_default();
    metric_set_name(&named, name);
    MetricTable *table = g_hash_table_lookup(summary->table_of_name, named.name);
    if (table)
        return table;
    table = g_new(MetricTable, 1);
    *table = (MetricTable){named.name, unit_canonical(unit), table_new(), .percent_left = 100};
    for (SummaryColumn column = 0; column < SUMMARY_COLUMN_COUNT; column++)
        table_column(table->table, COLUMN_NAMES[column]);
    g_ptr_array_add(summary->tables, table);
    g_hash_table_insert(summary->table_of_name, (char *)table->name, table);
    if (summary->tables->len > LIMIT_METRICS)
        reader_fail(summary->reader, "there are more tables than the limit of 10,000");
    return table;
}

MetricTable *metric_tables_begin(MetricTables *summary, Span name, const char *unit)
{
    MetricTable *table = metric_tables_get(summary, name, unit);
    table->percent_left = 100;
    if (table->table->rows->len > 0)
        input_note(summary->reader->input, NOTE_DAMAGE, summary->reader->line,
                   "Tables of one kind are added up; if they are of several runs, save them apart "
                   "and use --baseline.");
    return table;
}

void metric_table_add_row(MetricTable *target, SymbolId name, MetricRow added)
{
    /* The coarsest of these tools prints tenths of a percent. */
    static const double PERCENT_STEP = 0.1;
    Table *table = target->table;
    const size_t row = table_row(table, name);
    for (SummaryColumn column = 0; column < SUMMARY_MEAN; column++)
        table_add(table, row, column, added.cells[column]);
    table_set(table, row, SUMMARY_MIN,
              fmin(table_value(table, row, SUMMARY_MIN), added.cells[SUMMARY_MIN]));
    table_set(table, row, SUMMARY_MAX,
              fmax(table_value(table, row, SUMMARY_MAX), added.cells[SUMMARY_MAX]));
    const double calls = table_value(table, row, SUMMARY_CALLS);
    if (calls > 0)
        table_set(table, row, SUMMARY_MEAN, table_value(table, row, SUMMARY_TOTAL) / calls);
    if (isnan(added.percent))
        return;
    target->percent_left -= added.percent - PERCENT_STEP;
    target->total =
        fmax(target->total, added.cells[SUMMARY_TOTAL] * 100 / (added.percent + PERCENT_STEP));
}

static bool has_column(const Table *table, SummaryColumn column)
{
    for (size_t row = 0; row < table->rows->len; row++) {
        if (!isnan(table_value(table, row, column)))
            return true;
    }
    return false;
}

static void describe_column(Metric *metric, const MetricTable *table, SummaryColumn column)
{
    const bool is_count = column == SUMMARY_CALLS || column == SUMMARY_ERRORS;
    metric_set_unit(metric, is_count ? COLUMN_NAMES[column] : table->unit);
    metric->is_exact = is_count;
    metric->kind = column >= SUMMARY_MEAN ? METRIC_READING : METRIC_AMOUNT;
}

/* Copies the columns that have values. */
static void set_table(Profile *profile, const MetricTable *from, SummaryColumn chosen)
{
    Table *table = profile->table = table_new();
    table->overlapping = from->table->overlapping;
    for (SummaryColumn column = 0; column < SUMMARY_COLUMN_COUNT; column++) {
        if (column != chosen && !has_column(from->table, column))
            continue;
        const size_t copy =
            table_column(table, column == SUMMARY_TOTAL ? from->name : COLUMN_NAMES[column]);
        describe_column(table_metric(table, copy), from, column);
        table->chosen = column == chosen ? copy : table->chosen;
        for (size_t row = 0; row < from->table->rows->len; row++)
            table_add(table, table_row(table, table_row_at(from->table, row)->name), copy,
                      table_value(from->table, row, column));
    }
    describe_column(&profile->metric, from, chosen);
}

/* People paste only the first rows, and some tools print no more. */
static void set_total(Profile *profile, const MetricTable *table)
{
    enum { MIN_NOTED_PERCENT = 1 };
    double sum = 0;
    for (size_t row = 0; row < table->table->rows->len; row++)
        sum += table_value(table->table, row, SUMMARY_TOTAL);
    const double missing = 100 * (1 - sum / table->total);
    if (!(missing >= MIN_NOTED_PERCENT) || table->table->overlapping)
        return;
    profile->total = round(table->total);
    input_note(profile->input, note_kind_of_doubt(missing, 100), 0,
               "Rows with %.0f%% of the total are missing.", missing);
}

static const MetricTable *default_table(const MetricTables *summary, const char *preferred)
{
    const MetricTable *found = NULL;
    for (guint i = 0; i < summary->tables->len; i++) {
        const MetricTable *table = summary->tables->pdata[i];
        if (table->table->rows->len > 0 && (!found || g_str_equal(table->name, preferred)))
            found = table;
    }
    return found;
}

void metric_tables_finish(MetricTables *summary, const char *preferred)
{
    Reader *reader = summary->reader;
    const MetricTable *usual = default_table(summary, preferred);
    if (!usual || reader_failed(reader))
        return;
    const MetricTable *chosen = usual;
    SummaryColumn chosen_column = SUMMARY_TOTAL;
    reader_offer_metric(reader, span_of(usual->name));
    for (guint i = 0; i < summary->tables->len; i++) {
        const MetricTable *table = summary->tables->pdata[i];
        reader_fail_at_limit(reader, table->table->exceeded);
        if (table->table->rows->len > 0 && reader_offer_metric(reader, span_of(table->name)))
            chosen = table;
    }
    for (SummaryColumn column = SUMMARY_CALLS; column < SUMMARY_COLUMN_COUNT; column++) {
        if (has_column(usual->table, column) &&
            reader_offer_metric(reader, span_of(COLUMN_NAMES[column])))
            chosen_column = column;
    }
    if (chosen->percent_left < 0)
        input_note(
            reader->input, NOTE_DAMAGE, 0,
            "The shares add up to more than 100%%, so rows of another table may be among them.");
    set_table(reader->profile, chosen, chosen_column);
    if (chosen_column == SUMMARY_TOTAL)
        set_total(reader->profile, chosen);
}
