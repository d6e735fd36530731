#include "layout/common/wording.h"

#include "analysis/comparison/verdict_text.h"
#include "analysis/runs/runs.h"

#include <math.h>

void wording_append(GString *line, const char *part)
{
    if (part && *part)
        g_string_append(g_string_append(line, line->len > 0 ? " · " : ""), part);
}

char *wording_title(const ChartInput *input)
{
    if (input->comparison)
        return verdict_headline(input->comparison);
    const Profile *first = input->profiles[0];
    if (input->count == 1 && first->input->title)
        return g_strdup(first->input->title);
    if (input->count == 1 && g_str_equal(first->input->name, STANDARD_INPUT))
        return g_strdup(profile_has_rows(first) ? "Counts" : "Profile");
    if (input->count > 3)
        return g_strdup_printf("%s and %zu others", first->input->name, input->count - 1);
    GString *title = g_string_new(first->input->name);
    for (size_t i = 1; i < input->count; i++)
        g_string_append_printf(title, "%s%s", i + 1 < input->count ? ", " : " and ",
                               input->profiles[i]->input->name);
    return g_string_free(title, false);
}

static void append_metric(GString *line, const Profile *profile)
{
    const bool says_more =
        profile->metric.name && g_ascii_strcasecmp(profile->metric.name, profile->metric.unit) != 0;
    if (says_more &&
        (!profile_has_rows(profile) || g_ascii_strcasecmp(profile->metric.name, "count") != 0))
        wording_append(line, profile->metric.name);
}

/* "MB/s · higher is better", for readings whose unit would stand nowhere else: times and sizes have
 * theirs with each number, and amounts with their total. */
static void append_rate_unit(GString *line, const Profile *profile)
{
    const Metric metric = profile->metric;
    if (metric_adds_up(metric) || !profile_has_rows(profile))
        return;
    if (metric.unit_is_stated && !number_shows_unit(metric.unit) &&
        !table_has_mixed_units(profile->table) && !strcasestr(line->str, metric.unit))
        wording_append(line, metric.unit);
    if (metric.better == BETTER_HIGHER)
        wording_append(line, "higher is better");
}

static void append_samples(GString *line, const Profile *profile)
{
    if (!(profile->samples > 0) || profile_has_waits(profile) ||
        (g_str_equal(profile->metric.unit, UNIT_SAMPLES) && profile->total > 0))
        return;
    if (!profile->samples_are_rounded) {
        wording_append(line, number_with_unit(profile->samples, UNIT_SAMPLES).text);
        return;
    }
    wording_append(line, number_short(profile->samples).text);
    g_string_append(line, " samples");
}

/* A table may repeat one row three times and another not at all. */
static bool some_rows_have_fewer_runs(const Profile *profile, size_t runs)
{
    if (runs < 2 || !profile_has_rows(profile) || profile_run_count(profile) > 1)
        return false;
    const Table *table = profile->table;
    for (guint row = 0; row < table->rows->len; row++) {
        if (table_spread(table, row, table->chosen).runs < (double)runs &&
            !isnan(table_value(table, row, table->chosen)))
            return true;
    }
    return false;
}

static void append_runs(GString *line, size_t runs, bool is_most, const char *ending)
{
    if (runs < 2)
        return;
    wording_append(line, is_most ? "mean of up to " : "mean of ");
    g_string_append_printf(line, "%zu runs%s", runs, ending);
}

char *wording_measured(const Profile *profile)
{
    GString *line = g_string_new(NULL);
    const size_t runs = profile_runs_behind(profile);
    if (runs < 2 || g_strcmp0(profile->metric.name, "mean") != 0)
        append_metric(line, profile);
    append_rate_unit(line, profile);
    append_runs(line, runs, some_rows_have_fewer_runs(profile, runs), "");
    append_samples(line, profile);
    if (profile->total > 0 && !g_str_equal(profile->metric.unit, UNIT_PERCENT)) {
        wording_append(line, number_with_unit(profile->total, profile->metric.unit).text);
        g_string_append(line, profile->operations > 0 ? " per operation" : "");
    }
    if (profile->input->elapsed > 0 && profile_has_rows(profile)) {
        wording_append(line, number_with_unit(profile->input->elapsed, UNIT_SECONDS).text);
        g_string_append(line, " elapsed");
    }
    return g_string_free(line, false);
}

static void append_side(GString *line, const Profile *profile)
{
    g_string_append(line, profile->input->name);
    if (profile->total > 0 && !g_str_equal(profile->metric.unit, UNIT_PERCENT))
        g_string_append_printf(line, " (%s)",
                               number_with_unit(profile->total, profile->metric.unit).text);
    else if (profile->input->elapsed > 0)
        g_string_append_printf(line, " (%s elapsed)",
                               number_with_unit(profile->input->elapsed, UNIT_SECONDS).text);
}

const char *wording_change_meaning(const Comparison *comparison)
{
    if (comparison->normalized)
        return "change of share, in points";
    return comparison->before->total > 0 ? "change in % of the total before"
                                         : "change in % of each row";
}

static char *comparison_subtitle(const Comparison *comparison, bool has_title)
{
    g_autofree char *headline = has_title ? NULL : verdict_headline(comparison);
    g_autofree char *evidence = verdict_evidence(comparison);
    GString *line = g_string_new(headline);
    g_string_append(line, headline ? " · " : "");
    append_side(line, comparison->after);
    append_side(g_string_append(line, " against "), comparison->before);
    append_metric(line, comparison->after);
    wording_append(line, evidence);
    return g_string_free(line, false);
}

/* Only what holds for all of them. */
static char *several_subtitle(const ChartInput *input)
{
    size_t runs = profile_runs_behind(input->profiles[0]);
    for (size_t i = 1; i < input->count; i++)
        runs = profile_runs_behind(input->profiles[i]) == runs ? runs : 0;
    GString *line = g_string_new(NULL);
    append_runs(line, runs, false, " each");
    return g_string_free(line, false);
}

char *wording_subtitle(const ChartInput *input, bool has_title)
{
    if (input->comparison)
        return comparison_subtitle(input->comparison, has_title);
    return input->count == 1 ? wording_measured(input->profiles[0]) : several_subtitle(input);
}

const char *wording_weight_head(const char *unit)
{
    return unit_seconds(unit) > 0 ? "time" : unit;
}
