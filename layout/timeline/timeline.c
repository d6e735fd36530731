/* What happened when: categories and lanes, or counters. */
#include "layout/timeline/category_panels.h"
#include "layout/timeline/counters.h"
#include "model/error.h"

#include <math.h>

enum { MAX_STEPS = 150, MAX_DRAWN_STEPS = 5000 };

/* In ems. */
#define MIN_STEP_WIDTH 0.35

static bool has_counters(const Profile *profile)
{
    return profile_why_no_sum(profile) != NULL;
}

/* Whether --axis-max is in the unit of what goes up, in any of the charts. */
static bool limits_height(const Profile *profile, const ChartOptions *options)
{
    if (!has_counters(profile)) {
        const Rate rate = category_rate(profile, options);
        return rate_limit(&rate, options) > 0;
    }
    for (size_t row = 0; row < profile->table->rows->len; row++) {
        const Rate rate = counter_rate(profile, row);
        if (rate_limit(&rate, options) > 0)
            return true;
    }
    return false;
}

/* Else it may be a time, at which the axis ends. 0 if it is not. */
static double end_of_time(const Profile *profile, const ChartOptions *options)
{
    return options->axis_unit && !limits_height(profile, options)
               ? options->axis_max * unit_factor(options->axis_unit, profile->times->clock_unit)
               : 0;
}

static void draw_timeline(const ChartRequest *request, Plot *plot)
{
    g_autoptr(GPtrArray) sides = chart_input_sides(&request->input);
    const double max_steps =
        fmin(0.85 * request->width / (MIN_STEP_WIDTH * request->style->font_size), MAX_STEPS);
    const double step =
        request->options.step > 0
            ? request->options.step
            : time_series_step((const Profile *const *)sides->pdata, sides->len, max_steps);
    const TimelineRequest timeline = {request, sides, step,
                                      end_of_time(sides->pdata[0], &request->options)};
    (has_counters(sides->pdata[0]) ? counters_draw : category_panels_draw)(&timeline, plot);
    for (guint i = 0; i < sides->len; i++) {
        const Times *times = ((const Profile *)sides->pdata[i])->times;
        if (timeline.end > times->start && times->end > timeline.end)
            plot_note(plot, "What comes after %s lies beyond the axis.",
                      number_tick(timeline.end, times->clock_unit).text);
        if (times->is_thinned)
            plot_note(plot, NOTE_THINNED);
    }
}

static bool check_side(const Profile *profile, const Profile *first, const ChartOptions *options,
                       GError **error)
{
    const char *instead = profile_has_rows(profile) || !profile_has_calls(profile)
                              ? "draw it with `bars`"
                              : "draw it with `flame` or `breakdown`";
    if (!steps_check(profile, options->step, instead, error))
        return false;
    const double span = profile->times->end - profile->times->start;
    if (options->step > 0 && span / options->step > MAX_DRAWN_STEPS) {
        return fail(error, ERROR_USAGE,
                    "%s: its %s hold more steps than can be seen; give a longer --step, or a part "
                    "with --time",
                    profile->input->name, number_with_unit(span, profile->times->clock_unit).text);
    }
    if (profile->operations > 0)
        return fail(error, ERROR_USAGE,
                    "a timeline shows rates, which --per would falsify; leave it out");
    if (has_counters(profile) != has_counters(first) ||
        metric_adds_up(profile->metric) != metric_adds_up(first->metric) ||
        profile->times->has_snapshots != first->times->has_snapshots ||
        profile->times->clock_unit != first->times->clock_unit) {
        return fail(error, ERROR_INPUT, "%s: shares no scale with %s; draw a `timeline` of each",
                    profile->input->name, first->input->name);
    }
    return !has_counters(profile) || !options->normalize ||
           fail(error, ERROR_INPUT,
                "%s: has no total to take shares of; draw `timeline` without --normalize",
                profile->input->name);
}

static bool check_timeline(const ChartInput *input, const ChartOptions *options, GError **error)
{
    g_autoptr(GPtrArray) sides = chart_input_sides(input);
    for (guint i = 0; i < sides->len; i++) {
        if (!check_side(sides->pdata[i], sides->pdata[0], options, error))
            return false;
    }
    const Profile *first = sides->pdata[0];
    if (options->axis_unit && !limits_height(first, options) && end_of_time(first, options) == 0) {
        return fail(
            error, ERROR_USAGE,
            "--axis-max is in %s, which neither axis of this timeline is; give a time, or a "
            "height in the axis's unit or in none",
            options->axis_unit);
    }
    return chart_check_categories(input, options, timeline_chart.name, error);
}

const Chart timeline_chart = {
    .name = "timeline",
    .summary = "categories, events, counters or readings along time",
    .supported_options =
        SUPPORTS_GROUP_BY | SUPPORTS_CATEGORY | SUPPORTS_STEP | SUPPORTS_TOP | SUPPORTS_AXIS_MAX,
    .needs_times = true,
    .has_own_axis = true,
    .takes_series = true,
    .check = check_timeline,
    .draw = draw_timeline,
};
