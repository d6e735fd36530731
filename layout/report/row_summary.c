/* What a table or a distribution comes to. */
#include "analysis/comparison/cause_text.h"
#include "analysis/distributions.h"
#include "layout/report/writer.h"
#include "model/compare.h"

#include <math.h>

enum {
    MAX_NAMED_ROWS = 3,
    MANY_ROWS = 13, /* from here on, what ten of them make up is news */
    MAX_SERIES_DESCRIBED = 3,
    MIN_VALUES_FOR_P99 = 100,
};

typedef struct {
    SymbolId name;
    double value;
} RowValue;

static int compare_values(gconstpointer left, gconstpointer right)
{
    return COMPARE(((const RowValue *)right)->value, ((const RowValue *)left)->value);
}

/* Those that have a value, largest first, whatever order the table keeps. */
static GArray *rows_by_value(const Table *table)
{
    GArray *rows = g_array_new(false, false, sizeof(RowValue));
    for (size_t row = 0; row < table->rows->len; row++) {
        const RowValue own = {table_row_at(table, row)->name,
                              table_value(table, row, table->chosen)};
        if (!isnan(own.value))
            g_array_append_val(rows, own);
    }
    g_array_sort(rows, compare_values);
    return rows;
}

static void describe_amounts(const SummaryWriter *writer, const RowValue *rows, size_t count)
{
    const Profile *profile = writer->profile;
    GString *lead = writer->summary.lead;
    size_t named = 1;
    while (named < MIN(count, MAX_NAMED_ROWS) && profile_share(profile, rows[named].value) >= 1)
        named++;
    say(lead, "%s, ", writer_whole(writer));
    for (size_t i = 0; i < named; i++)
        g_string_append_printf(lead, "%s%s %s%s", list_joint(i, named),
                               writer_name(writer, rows[i].name), i == 0 ? "has " : "",
                               writer_share(writer, rows[i].value).text);
    g_string_append_c(lead, '.');
    double sum = 0;
    for (size_t i = 0; i < MIN(count, 10); i++)
        sum += rows[i].value;
    if (count >= MANY_ROWS && !profile->table->overlapping)
        say(writer->summary.rest, "Ten of the %s rows make up %s.",
            number_grouped((double)count).text, writer_share(writer, sum).text);
}

/* Readings have no total, and neither end of their range need be the better one. */
static void describe_range(const SummaryWriter *writer, const RowValue *rows, size_t count)
{
    const Profile *profile = writer->profile;
    const char *unit = profile->metric.unit;
    const char *noun = profile->input->benchmarks ? "benchmarks" : "rows";
    const char *opening = profile->table->columns->len > 1 && profile->metric.name
                              ? writer_printf(writer, "In “%s”, the", profile->metric.name)
                              : "The";
    const RowValue high = rows[0];
    const RowValue low = rows[count - 1];
    GString *lead = writer->summary.lead;
    if (count == 1)
        say(lead, "%s %s %s.", writer_name(writer, high.name),
            unit_seconds(unit) > 0 ? "takes" : "is at", sentence_value(high.value, unit).text);
    else if (high.value == low.value)
        say(lead, "All %s %s are at %s.", number_grouped((double)count).text, noun,
            sentence_value(high.value, unit).text);
    else
        say(lead, "%s %s %s range from %s (%s) to %s (%s).", opening,
            number_grouped((double)count).text, noun, sentence_value(low.value, unit).text,
            writer_name(writer, low.name), sentence_value(high.value, unit).text,
            writer_name(writer, high.name));
    if (count > 1 && profile->metric.better == BETTER_HIGHER)
        say(writer->summary.rest, "Higher is better.");
}

void describe_rows(SummaryWriter *writer)
{
    const Profile *profile = writer->profile;
    g_autoptr(GArray) rows = rows_by_value(profile->table);
    const RowValue *items = (const RowValue *)(const void *)rows->data;
    if (rows->len == 0)
        say(writer->summary.lead, "No row has a value.");
    else if (table_has_mixed_units(profile->table))
        say(writer->summary.lead, "The %s %s differ in unit, and so have no total.",
            number_grouped(profile->table->rows->len).text,
            profile->input->benchmarks ? "benchmarks" : "rows");
    else if (profile->total > 0)
        describe_amounts(writer, items, rows->len);
    else
        describe_range(writer, items, rows->len);
    /* Rows that do not add up have no phases to find, and their course is the news. */
    writer->summary.needs_timeline = profile_has_times(profile) && profile_why_no_sum(profile);
}

/* "At most" holds for the upper bounds of a histogram too, whose last bucket may have none. */
static void describe_series(const SummaryWriter *writer, GString *text, const NamedSeries *named)
{
    const Distribution *values = named->series->values;
    const char *unit = writer->profile->distributions->unit;
    g_autoptr(GArray) buckets = distribution_buckets(values);
    if (buckets->len == 0)
        return;
    const Bucket last = g_array_index(buckets, Bucket, buckets->len - 1);
    const double median = distribution_percentile(values, 50);
    const double p99 = distribution_percentile(values, 99);
    const char *clauses[3];
    size_t count = 0;
    if (values->count > 1 && median < last.high)
        clauses[count++] =
            writer_printf(writer, "half are at most %s", sentence_value(median, unit).text);
    if (values->count >= MIN_VALUES_FOR_P99 && p99 < last.high)
        clauses[count++] = writer_printf(writer, "99%% at most %s", sentence_value(p99, unit).text);
    if (isinf(last.high))
        clauses[count++] =
            writer_printf(writer, "%s %s at least %s", number_grouped(round(last.count)).text,
                          last.count < 2 ? "is" : "are", sentence_value(last.low, unit).text);
    else
        clauses[count++] =
            writer_printf(writer, values->is_histogram ? "none is over %s" : "the largest is %s",
                          sentence_value(last.high, unit).text);
    say(text, "Of %s %s%s%s, ", number_grouped(round(values->count)).text,
        values->count < 2 ? "value" : "values", named->function ? " for " : "",
        named->function ? named->name : "");
    for (size_t i = 0; i < count; i++)
        g_string_append_printf(text, "%s%s", list_joint(i, count), clauses[i]);
    g_string_append_c(text, '.');
}

void describe_distribution(SummaryWriter *writer)
{
    g_autoptr(GArray) series = choose_series(&writer->profile, 1, MAX_SERIES_DESCRIBED);
    for (guint i = 0; i < series->len; i++)
        describe_series(writer, i == 0 ? writer->summary.lead : writer->summary.rest,
                        &g_array_index(series, NamedSeries, i));
}
