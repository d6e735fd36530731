#include "layout/curve/curve_data.h"

#include "analysis/runs/runs.h"
#include "model/compare.h"

#include <math.h>

typedef struct {
    CurveData *data;
    const GPtrArray *sides;
    GHashTable *subjects; /* from an interned name to its number, from 1 */
    PairIndex *places;    /* of a subject and a side among the lines */
    GPtrArray *names;     /* const char *, of each subject; NULL for the one with no name */
} CurveGatherer;

static bool is_point(const Table *table, size_t row, size_t column)
{
    return isfinite(table_row_at(table, row)->parameter) &&
           isfinite(table_value(table, row, column));
}

bool profile_has_curves(const Profile *profile)
{
    const Table *table = profile->table;
    for (size_t row = 0; table && table->parameter_name && row < table->rows->len; row++) {
        if (is_point(table, row, table->chosen))
            return true;
    }
    return false;
}

static bool rows_name_curves(const Table *table)
{
    for (size_t row = 0; row < table->rows->len; row++) {
        if (table_row_at(table, row)->curve)
            return true;
    }
    return false;
}

/* What brings a column to the unit of the chosen one; 0 if it measures something else. Headings
 * such as `simple` and `prepared` say nothing of that, and then are taken to be alike. */
static double column_factor(const Profile *profile, size_t column, const ChartOptions *options)
{
    const Metric chosen = profile->metric;
    const Metric own = profile_column_metric(profile, column);
    if (column == profile->table->chosen)
        return 1;
    /* `tps_stddev` is in the unit of `tps`, and has already become its whiskers. */
    if (own.kind != chosen.kind || own.quantity == QUANTITY_SPREAD)
        return 0;
    if (options->has_unit && !own.unit_is_stated && own.better == BETTER_UNSTATED)
        return 1;
    return own.better == chosen.better ? unit_factor(own.unit, chosen.unit) : 0;
}

static bool is_wide(const Profile *profile, const ChartOptions *options)
{
    size_t alike = 0;
    for (size_t column = 0; column < profile->table->columns->len; column++)
        alike += column_factor(profile, column, options) > 0;
    return alike > 1 && !options->has_metric && !rows_name_curves(profile->table);
}

static SeriesLine *line_for(const CurveGatherer *gatherer, const char *name, guint side)
{
    guint number = GPOINTER_TO_UINT(g_hash_table_lookup(gatherer->subjects, name));
    if (number == 0) {
        g_ptr_array_add(gatherer->names, (gpointer)name);
        number = gatherer->names->len;
        g_hash_table_insert(gatherer->subjects, (gpointer)name, GUINT_TO_POINTER(number));
    }
    GArray *lines = gatherer->data->lines;
    const uint32_t place = pair_index_add(gatherer->places, number, side, NULL);
    if (place == lines->len)
        lines_add(lines, "", number - 1, side)->source = gatherer->sides->pdata[side];
    return line_at(lines, place);
}

static void count_runs(CurveData *data, Spread spread)
{
    if (!(spread.deviation > 0))
        return;
    data->has_stated_margins |= spread.runs < 2;
    if (spread.runs >= 2) {
        data->fewest_runs =
            data->most_runs > 0 ? fmin(data->fewest_runs, spread.runs) : spread.runs;
        data->most_runs = fmax(data->most_runs, spread.runs);
    }
}

/* `Base (s)` would be read against ticks in ms, so it loses its unit, unless only that tells it
 * from another column. Interned. */
static const char *name_of_column(const Table *table, size_t column, const char *unit)
{
    const char *whole = table_metric(table, column)->name;
    const Span bare = name_without_unit(whole, unit);
    for (size_t other = 0; other < table->columns->len && bare.length < strlen(whole); other++) {
        const char *rival = table_metric(table, other)->name;
        if (other != column && strncmp(rival, whole, bare.length) == 0 &&
            span_equals(bare, name_without_unit(rival, unit)))
            return whole;
    }
    g_autofree char *name = span_copy(bare);
    return g_intern_string(name);
}

static void add_column(const CurveGatherer *gatherer, guint side, size_t column, double factor,
                       bool names_curve)
{
    const Profile *profile = gatherer->sides->pdata[side];
    const Table *table = profile->table;
    const char *heading = names_curve ? name_of_column(table, column, gatherer->data->unit) : NULL;
    for (size_t row = 0; row < table->rows->len; row++) {
        const TableRow *named = table_row_at(table, row);
        const double value = table_value(table, row, column);
        const double by =
            factor * unit_factor(profile_row_unit(profile, row), gatherer->data->unit);
        if (!is_point(table, row, column) || by == 0) {
            gatherer->data->unplaced += column == table->chosen && !isnan(value);
            continue;
        }
        const Spread spread = table_spread(table, row, column);
        const LinePoint point = {named->parameter, by * value, by * margin_of_spread(spread)};
        const char *name = names_curve ? heading : named->curve;
        g_array_append_val(line_for(gatherer, name, side)->points, point);
        count_runs(gatherer->data, spread);
    }
}

static int compare_points(gconstpointer left, gconstpointer right)
{
    return COMPARE(((const LinePoint *)left)->x, ((const LinePoint *)right)->x);
}

static int compare_lines(gconstpointer left, gconstpointer right)
{
    const SeriesLine *a = left;
    const SeriesLine *b = right;
    return a->subject != b->subject ? COMPARE(a->subject, b->subject) : COMPARE(a->side, b->side);
}

static void finish_lines(const CurveGatherer *gatherer)
{
    GArray *lines = gatherer->data->lines;
    g_array_sort(lines, compare_lines);
    for (guint i = 0; i < lines->len; i++) {
        SeriesLine *line = line_at(lines, i);
        const char *input = ((const Profile *)line->source)->input->name;
        const char *own = gatherer->names->pdata[line->subject];
        g_free(line->name);
        line->name = own && gatherer->sides->len == 1  ? g_strdup(own)
                     : own && gatherer->names->len > 1 ? g_strdup_printf("%s: %s", input, own)
                                                       : g_strdup(input);
        g_array_sort(line->points, compare_points);
    }
}

CurveData curve_data_of(const GPtrArray *sides, const ChartOptions *options)
{
    const Profile *first = sides->pdata[0];
    CurveData data = {lines_new(), .metric = first->metric.name, .unit = first->metric.unit};
    g_autoptr(GHashTable) subjects = g_hash_table_new(NULL, NULL);
    g_autoptr(PairIndex) places = pair_index_new();
    g_autoptr(GPtrArray) names = g_ptr_array_new();
    const CurveGatherer gatherer = {&data, sides, subjects, places, names};
    for (guint side = 0; side < sides->len; side++) {
        const Profile *profile = sides->pdata[side];
        const bool names_curves = is_wide(profile, options);
        for (size_t column = 0; column < profile->table->columns->len; column++) {
            const double factor = column_factor(profile, column, options);
            if (column == profile->table->chosen || (names_curves && factor > 0))
                add_column(&gatherer, side, column, factor, names_curves);
        }
        data.metric = names_curves || profile->metric.name != data.metric ? NULL : data.metric;
    }
    finish_lines(&gatherer);
    data.subjects = names->len;
    data.shared_name = names->len == 1 && sides->len > 1 ? names->pdata[0] : NULL;
    return data;
}

void curve_data_clear(CurveData *data)
{
    g_clear_pointer(&data->lines, g_array_unref);
}
