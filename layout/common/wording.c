#include "layout/common/wording.h"

#include <math.h>

/* A count of this size is written with a prefix such as M or G. */
#define MIN_ABBREVIATED 1e8

bool wording_shows_unit(const char *unit)
{
    return unit_seconds(unit) > 0 || g_str_equal(unit, UNIT_BYTES) ||
           g_str_equal(unit, UNIT_PERCENT);
}

NumberText wording_weight(const Profile *profile, double weight)
{
    static const char prefixes[] = "kMGTPE";
    if (weight == 0)
        return number_grouped(0);
    if (wording_shows_unit(profile->unit) || profile->total < MIN_ABBREVIATED || weight < 1e3 ||
        weight >= 1e20)
        return number_in_column(weight, profile->unit);
    size_t prefix = 0;
    weight /= 1e3;
    for (; weight >= 999.5; prefix++)
        weight /= 1e3;
    NumberText text;
    g_snprintf(text.text, sizeof text.text, "%.*f %c", (weight < 99.95) + (weight < 9.995), weight,
               prefixes[prefix]);
    return text;
}

void wording_append(GString *line, const char *part)
{
    if (part && *part)
        g_string_append(g_string_append(line, line->len > 0 ? " · " : ""), part);
}

const char *wording_quantity(const Profile *profile)
{
    if (profile->waits->len > 0 && unit_seconds(profile->unit) > 0)
        return "waiting";
    if (profile->metric && g_str_has_prefix(profile->metric, "cpu") &&
        unit_seconds(profile->unit) > 0)
        return "CPU time";
    return unit_seconds(profile->unit) > 0 ? "time" : profile->unit;
}

static char *comparison_title(const Comparison *comparison)
{
    const Profile *before = comparison->before;
    const Profile *after = comparison->after;
    GString *title = g_string_new(NULL);
    g_string_printf(title, "%s against %s", after->name, before->name);
    const double change = profile_share(before, after->total - before->total);
    if (before->unit != after->unit || isnan(change) || g_str_equal(after->unit, UNIT_PERCENT))
        return g_string_free(title, false);
    const char *quantity = wording_quantity(after);
    const char *less = g_str_has_suffix(quantity, "s") ? "fewer" : "less";
    if (change == 0)
        g_string_append(title, ": the same total");
    else
        g_string_append_printf(title, ": %s %s %s", number_percent(fabs(change)).text,
                               change > 0 ? "more" : less, quantity);
    return g_string_free(title, false);
}

char *wording_title(const ChartInput *input)
{
    if (input->comparison)
        return comparison_title(input->comparison);
    const Profile *first = input->profiles[0];
    if (input->count == 1 && first->title)
        return g_strdup(first->title);
    if (input->count == 1 && g_str_equal(first->name, PROFILE_STANDARD_INPUT))
        return g_strdup(first->table ? "Counts" : "Profile");
    if (input->count > 3)
        return g_strdup_printf("%s and %zu others", first->name, input->count - 1);
    GString *title = g_string_new(first->name);
    for (size_t i = 1; i < input->count; i++)
        g_string_append_printf(title, "%s%s", i + 1 < input->count ? ", " : " and ",
                               input->profiles[i]->name);
    return g_string_free(title, false);
}

static void append_metric(GString *line, const Profile *profile)
{
    const bool says_more =
        profile->metric && g_ascii_strcasecmp(profile->metric, profile->unit) != 0;
    if (says_more && (!profile->table || g_ascii_strcasecmp(profile->metric, "count") != 0))
        wording_append(line, profile->metric);
}

static void append_samples(GString *line, const Profile *profile)
{
    if (!(profile->samples > 0) || (g_str_equal(profile->unit, UNIT_SAMPLES) && profile->total > 0))
        return;
    if (!profile->samples_are_rounded) {
        wording_append(line, number_with_unit(profile->samples, UNIT_SAMPLES).text);
        return;
    }
    wording_append(line, number_short(profile->samples).text);
    g_string_append(line, " samples");
}

char *wording_measured(const Profile *profile)
{
    GString *line = g_string_new(NULL);
    append_metric(line, profile);
    append_samples(line, profile);
    if (profile->total > 0 && !g_str_equal(profile->unit, UNIT_PERCENT))
        wording_append(line, number_with_unit(profile->total, profile->unit).text);
    return g_string_free(line, false);
}

static char *comparison_subtitle(const Comparison *comparison, bool has_title)
{
    const Profile *before = comparison->before;
    const Profile *after = comparison->after;
    GString *line = g_string_new(NULL);
    if (!has_title) {
        g_autofree char *title = comparison_title(comparison);
        wording_append(line, title);
    }
    append_metric(line, after);
    if (before->total > 0 && after->total > 0 && !g_str_equal(after->unit, UNIT_PERCENT)) {
        wording_append(line, number_with_unit(before->total, before->unit).text);
        const bool repeats_unit = before->unit == after->unit && after->total < MIN_ABBREVIATED &&
                                  before->total < MIN_ABBREVIATED;
        g_string_append_printf(
            line, " before, %s after",
            (repeats_unit ? number_in_column : number_with_unit)(after->total, after->unit).text);
    }
    if (comparison->normalized)
        wording_append(line, "change of share, in points");
    else if (before->total > 0)
        wording_append(line, "change in % of the total before");
    return g_string_free(line, false);
}

char *wording_subtitle(const ChartInput *input, bool has_title)
{
    if (input->comparison)
        return comparison_subtitle(input->comparison, has_title);
    return input->count == 1 ? wording_measured(input->profiles[0]) : g_strdup("");
}

bool wording_has_selection(const Profile *profile)
{
    bool is_selected = false;
    for (guint i = 0; i < profile->notes->len; i++)
        is_selected |= g_array_index(profile->notes, Note, i).kind == NOTE_SELECTION;
    return is_selected;
}
