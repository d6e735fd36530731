#include "parsers/tables/moments.h"

#include "model/compare.h"
#include "model/times.h"
#include "parsers/common/scan.h"
#include "parsers/tables/headings.h"

#include <math.h>

#define DAY 86400.0
#define MISSED_BEAT 1.9 /* in periods: a gap in which nothing happened, and no row was written */

double moment_of_date(Span cell)
{
    enum { DATE_BYTES = 10, MAX_BYTES = 40 };
    if (cell.length < DATE_BYTES || cell.length > MAX_BYTES || cell.data[4] != cell.data[7] ||
        (cell.data[4] != '-' && cell.data[4] != '/'))
        return NAN;
    take_suffix(&cell, " UTC");
    Span time = span_after(cell, DATE_BYTES + 1);
    const char *zone = span_find(time, " ");
    const Span offset = zone ? span_from(time, zone + 1) : SPAN("");
    time = zone ? span_between(time.data, zone) : time;
    const char *missing = time.length == 0                 ? "00:00:00"
                          : time.length == strlen("12:30") ? ":00"
                                                           : "";
    char text[2 * MAX_BYTES];
    g_snprintf(text, sizeof text, "%.4s-%.2s-%.2sT%.*s%s%.*s", cell.data, cell.data + 5,
               cell.data + 8, SPAN_ARGS(time), missing, SPAN_ARGS(offset));
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autoptr(GDateTime) date = g_date_time_new_from_iso8601(text, utc);
    return date ? (double)g_date_time_to_unix(date) + g_date_time_get_microsecond(date) / 1e6
                : (double)NAN;
}

double moment_of_short_clock(Span cell)
{
    Span head = {0};
    double hours = 0;
    double minutes = 0;
    const bool is_clock = take_field(&cell, ':', &head) && cell.length == 2 &&
                          parse_whole_number(head, &hours) && parse_whole_number(cell, &minutes);
    return is_clock && hours < 24 && minutes < 60 ? 60 * (60 * hours + minutes) : (double)NAN;
}

/* In seconds, the unit by which it is a Unix time; or 0. */
static double unix_unit(double number)
{
    static const double units[] = {1, 1e-3, 1e-6, 1e-9};
    for (size_t i = 0; i < G_N_ELEMENTS(units); i++) {
        if (number * units[i] >= 1e9 && number * units[i] < 3e9)
            return units[i];
    }
    return 0;
}

bool is_unix_time(double number)
{
    return unix_unit(number) > 0;
}

MomentColumn moment_column(Span heading, double first, char mark)
{
    const char *stated = heading_has(heading, "minute") ? "min" : heading_unit(heading);
    const double unit = stated ? written_unit_seconds(span_of(stated)) : unix_unit(first);
    return (MomentColumn){unit > 0 ? unit : 1, mark, 0, 0};
}

/* Entries are written a little out of order, also around midnight. */
static double follow_clock(MomentColumn *column, double clock)
{
    column->days += clock < column->clock - DAY / 2                       ? DAY
                    : clock > column->clock + DAY / 2 && column->days > 0 ? -DAY
                                                                          : 0;
    column->clock = clock;
    return column->days + clock;
}

double moment_of(MomentColumn *column, Span cell)
{
    WrittenNumber number;
    if (!written_number_parse(cell, &number)) {
        const double clock = moment_of_short_clock(cell);
        return clock >= 0 ? follow_clock(column, clock) : moment_of_date(cell);
    }
    /* Programs do not group the digits of a time, so any mark in it is the decimal one. */
    const DecimalMark mark = column->mark               ? decimal_mark_of(column->mark)
                             : span_contains(cell, ",") ? MARK_COMMA
                                                        : MARK_POINT;
    const double value = written_number_value(&number, mark);
    if (span_contains(cell, ":"))
        return follow_clock(column, value);
    const double unit = number.unit.length > 0 ? written_unit_seconds(number.unit) : column->unit;
    return unit > 0 ? value * unit : (double)NAN;
}

/* The times of the samples in their order, less those that follow another within `slack`. */
static GArray *moments_of(const GArray *samples, double slack)
{
    GArray *moments = g_array_sized_new(false, false, sizeof(double), samples->len);
    for (guint i = 0; i < samples->len; i++)
        g_array_append_val(moments, g_array_index(samples, Sample, i).seconds);
    g_array_sort(moments, compare_doubles);
    double *seconds = (double *)(void *)moments->data;
    guint kept = 0;
    for (guint i = 0; i < moments->len; i++) {
        if (kept == 0 || seconds[i] > seconds[kept - 1] + slack)
            seconds[kept++] = seconds[i];
    }
    return g_array_set_size(moments, kept);
}

/* How often the rows were written, if four in five gaps are within a quarter of that; else 0. */
static double period_of(const GArray *moments)
{
    g_autoptr(GArray) gaps = g_array_new(false, false, sizeof(double));
    for (guint i = 1; i < moments->len; i++) {
        const double gap =
            g_array_index(moments, double, i) - g_array_index(moments, double, i - 1);
        g_array_append_val(gaps, gap);
    }
    if (gaps->len < 2)
        return 0;
    g_array_sort(gaps, compare_doubles);
    const double median = g_array_index(gaps, double, gaps->len / 2);
    guint regular = 0;
    for (guint i = 0; i < gaps->len; i++)
        regular += fabs(g_array_index(gaps, double, i) - median) <= median / 4;
    return regular * 5 >= gaps->len * 4 ? median : 0;
}

static guint last_until(const GArray *moments, double seconds)
{
    guint low = 0;
    for (guint high = moments->len; high - low > 1;) {
        const guint middle = low + (high - low) / 2;
        if (g_array_index(moments, double, middle) <= seconds)
            low = middle;
        else
            high = middle;
    }
    return low;
}

void spread_over_periods(GArray *samples)
{
    g_autoptr(GArray) all = moments_of(samples, 0);
    const double period = period_of(all);
    if (period == 0)
        return;
    /* The clock may tick between the rows of one report. */
    g_autoptr(GArray) moments = moments_of(samples, period / 10);
    const double *seconds = (const double *)(void *)moments->data;
    const double beat = (seconds[moments->len - 1] - seconds[0]) / (moments->len - 1);
    bool keeps_beat = true;
    for (guint i = 1; i < moments->len; i++)
        keeps_beat &= fabs(seconds[0] + i * beat - seconds[i]) < period &&
                      seconds[i] - seconds[i - 1] < MISSED_BEAT * period;
    for (guint i = 0; i < samples->len; i++) {
        Sample *sample = &g_array_index(samples, Sample, i);
        if (keeps_beat)
            sample->seconds = seconds[0] + last_until(moments, sample->seconds) * beat;
        sample->duration = keeps_beat ? beat : period;
    }
}
