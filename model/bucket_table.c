#include "model/bucket_table.h"

#include <math.h>

enum { MAX_SERIES_COLUMNS = 256, MAX_HISTOGRAM_ROWS = 200 };

static const Series *series_at(const Profile *profile, guint index)
{
    return &g_array_index(profile->distributions->series, Series, index);
}

static GArray *sorted_buckets(const Profile *const *profiles, size_t count)
{
    g_autoptr(Distribution) all = distribution_new();
    for (size_t i = 0; i < count; i++) {
        for (guint at = 0; at < profiles[i]->distributions->series->len; at++)
            distribution_add(all, series_at(profiles[i], at)->values, 1);
    }
    return distribution_buckets(all);
}

/* The value that decides a bucket's row. A range ends just short of its upper bound. */
static double upper_end(Bucket bucket)
{
    return bucket.low < bucket.high ? nextafter(bucket.high, 0) : bucket.high;
}

static void add_range(GArray *rows, double low, double high)
{
    g_array_append_vals(rows, &(Bucket){low, high, 0}, 1);
}

GArray *doubling_rows(const Profile *const *profiles, size_t count)
{
    g_autoptr(GArray) buckets = sorted_buckets(profiles, count);
    GArray *rows = g_array_new(false, false, sizeof(Bucket));
    int lowest = INT_MAX;
    int highest = INT_MIN;
    double overflow = INFINITY;
    for (guint i = 0; i < buckets->len; i++) {
        const Bucket bucket = g_array_index(buckets, Bucket, i);
        if (isinf(bucket.high)) {
            overflow = fmin(overflow, bucket.low);
        } else if (bucket.high > 0) {
            lowest = MIN(lowest, ilogb(upper_end(bucket)));
            highest = MAX(highest, ilogb(upper_end(bucket)));
        } else if (rows->len == 0) {
            add_range(rows, 0, 0);
        }
    }
    for (int exponent = lowest; exponent <= highest; exponent++)
        add_range(rows, ldexp(1, exponent), ldexp(2, exponent));
    if (isfinite(overflow))
        add_range(rows, overflow, INFINITY);
    return rows;
}

GArray *histogram_rows(const Profile *const *profiles, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        for (guint at = 0; at < profiles[i]->distributions->series->len; at++) {
            if (!series_at(profiles[i], at)->values->is_histogram)
                return NULL;
        }
    }
    g_autoptr(GArray) buckets = sorted_buckets(profiles, count);
    g_autoptr(GArray) rows = g_array_new(false, false, sizeof(Bucket));
    for (guint i = 0; i < buckets->len; i++) {
        const Bucket bucket = g_array_index(buckets, Bucket, i);
        const double reached = i > 0 ? g_array_index(buckets, Bucket, i - 1).high : bucket.low;
        if (bucket.low == bucket.high || bucket.low < reached * (1 - 1e-9) ||
            i == MAX_HISTOGRAM_ROWS)
            return NULL;
        if (bucket.low > reached * (1 + 1e-9))
            add_range(rows, reached, bucket.low);
        add_range(rows, bucket.low, bucket.high);
    }
    return g_steal_pointer(&rows);
}

static NumberText bound_text(double bound)
{
    if (isinf(bound))
        return number_printf("∞");
    return bound < 1 ? number_grouped(bound) : number_printf("%.15g", bound);
}

static NumberText row_name(Bucket range, const char *unit)
{
    const NumberText bounds =
        range.high == 0
            ? number_printf("[0]")
            : number_printf("[%s, %s)", bound_text(range.low).text, bound_text(range.high).text);
    return unit ? number_printf("%s %s", bounds.text, unit) : bounds;
}

static void add_rows(Profile *profile, const GArray *rows, const char *unit)
{
    for (guint i = 0; i < rows->len; i++) {
        const Bucket range = g_array_index(rows, Bucket, i);
        const SymbolId name =
            symbols_intern(profile->symbols, span_of(row_name(range, unit).text), KIND_UNSTATED);
        const size_t row = table_row(profile->table, name);
        table_row_at(profile->table, row)->parameter = range.low;
    }
}

/* Adds to `counts`, which has a place for each row. An overflow has the last row to itself. Returns
 * whether any bucket begins before its row. */
static bool count_values(const Table *table, bool has_overflow, const Distribution *values,
                         double *counts)
{
    g_autoptr(GArray) buckets = distribution_buckets(values);
    const size_t bounded = table->rows->len - has_overflow;
    bool any_straddles = false;
    size_t row = 0;
    for (guint i = 0; i < buckets->len; i++) {
        const Bucket bucket = g_array_index(buckets, Bucket, i);
        while (row + 1 < bounded && table_row_at(table, row + 1)->parameter <= upper_end(bucket))
            row++;
        row = isinf(bucket.high) ? table->rows->len - 1 : row;
        counts[row] += bucket.count;
        any_straddles |= bucket.low < table_row_at(table, row)->parameter * (1 - 1e-9);
    }
    return any_straddles;
}

static bool has_overflow(const Profile *profile)
{
    g_autoptr(GArray) buckets = sorted_buckets(&profile, 1);
    return buckets->len > 0 && isinf(g_array_index(buckets, Bucket, buckets->len - 1).high);
}

/* Of the series from `first` up to `end`. */
static void add_column(Profile *profile, const char *heading, guint first, guint end,
                       bool overflows)
{
    Table *table = profile->table;
    const size_t column = table_column(table, heading);
    const size_t runs = profile_run_count(profile);
    metric_set_unit(table_metric(table, column), UNIT_EVENTS);
    for (size_t run = 0; run < runs; run++) {
        g_autofree double *counts = g_new0(double, table->rows->len + 1);
        for (guint at = first; at < end; at++) {
            const Series *series = series_at(profile, at);
            const Distribution *values = runs == 1                 ? series->values
                                         : run < series->runs->len ? series->runs->pdata[run]
                                                                   : NULL;
            if (values && count_values(table, overflows, values, counts))
                input_note(profile->input, NOTE_LIMIT, 0,
                           "A bucket that reaches over two rows counts in the upper one.");
        }
        for (size_t row = 0; row < table->rows->len; row++)
            (runs > 1 ? table_add_run : table_add)(table, row, column, counts[row]);
    }
}

void profile_count_in_rows(Profile *profile, const GArray *rows, const char *heading,
                           const char *unit)
{
    const guint count = profile->distributions->series->len;
    const bool overflows = rows->len > 0 && isinf(g_array_index(rows, Bucket, rows->len - 1).high);
    g_clear_pointer(&profile->table, table_free);
    profile->table = table_new();
    profile->table->ordered = true;
    add_rows(profile, rows, unit);
    add_column(profile, heading, 0, count, overflows);
    for (guint i = 0; count > 1 && count <= MAX_SERIES_COLUMNS && i < count; i++) {
        const SymbolId name = series_at(profile, i)->name;
        if (name != NO_SYMBOL &&
            table_find_column(profile->table, profile_symbol(profile, name)->name) == NO_COLUMN)
            add_column(profile, profile_symbol(profile, name)->name, i, i + 1, overflows);
    }
}

/* The values count what is under 0 as 0, so only sums up to a bound above 0 can be compared. */
bool profile_rows_match_values(const Profile *profile)
{
    const Table *table = profile->table;
    const bool overflows = has_overflow(profile);
    const double factor =
        (double)profile_run_count(profile) * (profile->operations > 0 ? profile->operations : 1);
    g_autofree double *counts = g_new0(double, table->rows->len + 1);
    for (guint i = 0; i < profile->distributions->series->len; i++)
        count_values(table, overflows, series_at(profile, i)->values, counts);
    double excess = 0;
    for (size_t row = 0; row < table->rows->len; row++) {
        excess += factor * fmax(table_value(table, row, table->chosen), 0) - counts[row];
        const bool is_last = row + 1 == table->rows->len;
        if (fabs(excess) > 0.01 && (is_last || table_row_at(table, row + 1)->parameter > 0))
            return false;
    }
    return true;
}
