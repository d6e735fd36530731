/* Categories along time: a panel for each input on one axis, with a lane for each busy thread. */
#include "layout/common/columns.h"
#include "layout/common/heading.h"
#include "layout/timeline/counters.h"
#include "layout/timeline/lanes.h"
#include "model/error.h"

#include <math.h>

enum { MAX_STEPS = 150, MAX_DRAWN_STEPS = 5000, MAX_LANES = 12 };

/* In ems. */
#define MIN_STEP_WIDTH 0.35
#define MIN_AREA_HEIGHT 6
#define LANE_PITCH 1.65
#define PANEL_GAP 0.9
#define MIN_WIDTH_FOR_SIDE_LEGEND 55

typedef struct {
    const ChartRequest *request;
    const GPtrArray *sides; /* const Profile * */
    double step;
    Parts parts;
    Rate rate;
    GPtrArray *series; /* TimeSeries *, for each side */
    GPtrArray *lanes;  /* a GArray of Lane for each side */
    double peak;
    double lane_peak;
    double area_height;
    Scale across;
} TimelineLayout;

static double lane_pitch(const Style *style)
{
    return style_snap(style, LANE_PITCH * style->font_size);
}

static double lanes_height(const Style *style, const GArray *lanes)
{
    return lanes->len > 0 ? 0.5 * style->font_size + lanes->len * lane_pitch(style) : 0;
}

/* For the areas and lanes of all panels. */
static double free_height(const TimelineLayout *layout)
{
    const Style *style = layout->request->style;
    const double gap = PANEL_GAP * style->font_size;
    return layout->request->height - scale_axis_height(style) + gap -
           layout->sides->len * (panel_title_height(style) + gap);
}

static void note_untimed(const Profile *profile, const TimeSeries *series, Plot *plot)
{
    const double missing =
        profile_share(profile, tree_total(profile->tree) - category_weights_sum(&series->sum));
    if (!series->is_held && missing >= 0.05)
        plot_note(plot, "%s of the total has no time, and is not shown.",
                  number_percent(missing).text);
}

static void gather(TimelineLayout *layout, const Categories *categories, Plot *plot)
{
    const Style *style = layout->request->style;
    const double each = free_height(layout) / layout->sides->len;
    const double for_lanes = fmin(each - (MIN_AREA_HEIGHT + 0.5) * style->font_size, 0.55 * each);
    const bool wants_lanes = layout->request->options.group_by != GROUP_BY_THREAD;
    const size_t room =
        wants_lanes ? (size_t)CLAMP(for_lanes / lane_pitch(style), 0, MAX_LANES) : 0;
    Rate lane_rate = layout->rate;
    lane_rate.is_share = false;
    size_t all_left_out = 0;
    for (guint i = 0; i < layout->sides->len; i++) {
        TimeSeries *series = time_series_of(layout->sides->pdata[i], categories, layout->step);
        size_t left_out = 0;
        GArray *lanes =
            lanes_new(layout->sides->pdata[i], categories, layout->step, room, &left_out);
        g_ptr_array_add(layout->series, series);
        g_ptr_array_add(layout->lanes, lanes);
        layout->peak = fmax(layout->peak, rate_peak(&layout->rate, series));
        for (guint lane = 0; lane < lanes->len; lane++)
            layout->lane_peak = fmax(
                layout->lane_peak, rate_peak(&lane_rate, g_array_index(lanes, Lane, lane).series));
        all_left_out += left_out;
        note_untimed(layout->sides->pdata[i], series, plot);
        if (series->borrows_splits)
            plot_note(plot, "A snapshot with no stacks is split like the nearest that has them.");
    }
    if (all_left_out > 0)
        plot_note(plot, "%s less busy %s no lane.", number_grouped((double)all_left_out).text,
                  all_left_out == 1 ? "thread has" : "threads have");
}

/* What comes and goes lies on top, where it does not tear apart the bands of what is steady. The
 * order of --category stays. */
static void order_parts(TimelineLayout *layout)
{
    size_t absences[MAX_CATEGORIES + 1] = {0};
    size_t steps = 0;
    for (guint i = 0; i < layout->series->len; i++) {
        const TimeSeries *series = layout->series->pdata[i];
        for (size_t step = 0; step < series->count; step++, steps++) {
            for (size_t part = 0; part < layout->parts.count; part++)
                absences[part] += !(series->weights[step].of[part] > 0);
        }
    }
    const size_t named = layout->parts.count - 1;
    size_t place = 0;
    for (int is_rare = 0; is_rare <= 1; is_rare++) {
        for (CategoryId part = 0; part < named; part++) {
            if ((absences[part] > steps / 2) == is_rare)
                layout->parts.order[place++] = part;
        }
    }
}

static const char *lane_label(const TimelineLayout *layout, const Lane *lane)
{
    const ChartRequest *request = layout->request;
    const double width = fmin(0.26 * request->width, 14 * request->style->font_size);
    const char *label = label_text(request->labeler, lane->name, FACE_REGULAR, width);
    return label ? label : "";
}

static void place_axes(TimelineLayout *layout, double right)
{
    const ChartRequest *request = layout->request;
    const Style *style = request->style;
    double room = free_height(layout);
    double left = 0;
    for (guint i = 0; i < layout->lanes->len; i++) {
        const GArray *lanes = layout->lanes->pdata[i];
        room -= lanes_height(style, lanes);
        for (guint lane = 0; lane < lanes->len; lane++) {
            const char *label = lane_label(layout, &g_array_index(lanes, Lane, lane));
            left = fmax(left, text_width(style, label, FACE_REGULAR) + 0.4 * style->font_size);
        }
    }
    const double usual = CLAMP(0.24 * request->width, 11 * style->font_size, 22 * style->font_size);
    const double max_height = room / layout->sides->len;
    layout->area_height =
        request->fills ? max_height : fmin(max_height, usual / sqrt(layout->sides->len));
    const Scale up = rate_scale(&layout->rate, layout->peak, style, 0, layout->area_height);
    layout->across = time_scale(layout->series,
                                style_snap(style, fmax(left, scale_axis_width(&up, style))), right);
    layout->across.overhang = fmin(request->width - right, 0.3 * style->font_size);
}

static void add_tooltips(Drawing *drawing, const TimelineLayout *layout, guint side, Box box)
{
    const Profile *profile = layout->sides->pdata[side];
    const TimeSeries *series = layout->series->pdata[side];
    for (size_t step = 0; step < series->count; step++) {
        const CategoryWeights *weights = &series->weights[step];
        size_t heaviest = 0;
        for (size_t part = 1; part < layout->parts.count; part++)
            heaviest = weights->of[part] > weights->of[heaviest] ? part : heaviest;
        box.x = scale_position(&layout->across, series->edges[step]);
        box.width = scale_position(&layout->across, series->edges[step + 1]) - box.x;
        g_autofree char *name =
            g_strdup_printf("%s, at %s", layout->parts.names[heaviest],
                            number_tick(series->edges[step], series->clock_unit).text);
        if (weights->of[heaviest] > 0)
            draw_tooltip_in_unit(drawing, name, weights->of[heaviest], profile->unit,
                                 weights->of[heaviest] / category_weights_sum(weights) * 100, box,
                                 NO_ITEM);
    }
}

static void draw_lanes(Drawing *drawing, const TimelineLayout *layout, const GArray *lanes,
                       double bottom)
{
    const Style *style = layout->request->style;
    const double left = layout->across.start;
    const double height = 0.76 * lane_pitch(style);
    Rate rate = layout->rate;
    rate.is_share = false;
    for (guint i = 0; i < lanes->len; i++) {
        const Lane *lane = &g_array_index(lanes, Lane, i);
        const double ground = bottom - (lanes->len - 1 - i) * lane_pitch(style);
        const StepAxes axes = {
            style,
            &rate,
            layout->across,
            {0, layout->lane_peak, rate.unit, ground, height, .is_upright = true},
            &layout->parts};
        draw_horizontal_rule(drawing, style, left, left + layout->across.length,
                             ground + style->hairline / 2, style->theme->grid);
        step_area_draw(drawing, &axes, lane->series);
        draw_text(drawing, style, (Point){left - 0.4 * style->font_size, ground - height / 2},
                  (Pen){style->theme->ink, .align = ALIGN_RIGHT}, lane_label(layout, lane));
    }
}

static NumberText describe_axes(const TimelineLayout *layout, const TimeSeries *series)
{
    const char *words = layout->rate.words.text;
    if (!g_str_equal(series->clock_unit, UNIT_SECONDS))
        return number_printf("%s, with time counted in %s", words, series->clock_unit);
    if (series->is_held)
        return layout->rate.words;
    return number_printf("%s, in steps of %s", words, number_tick(layout->step, UNIT_SECONDS).text);
}

/* Returns its bottom. */
static double draw_panel(Drawing *drawing, const TimelineLayout *layout, guint side, double top)
{
    const Style *style = layout->request->style;
    const Profile *profile = layout->sides->pdata[side];
    const TimeSeries *series = layout->series->pdata[side];
    const NumberText meaning = describe_axes(layout, series);
    draw_panel_title(drawing, layout->request, top + style->line / 2,
                     layout->sides->len > 1 ? profile->name : NULL, meaning.text);
    const double ground = top + panel_title_height(style) + layout->area_height;
    const StepAxes axes = {
        style, &layout->rate, layout->across,
        rate_scale(&layout->rate, layout->peak, style, ground, layout->area_height),
        &layout->parts};
    const double left = layout->across.start;
    scale_draw_grid(&axes.up, drawing, style, left, left + layout->across.length);
    scale_draw_numbers(&axes.up, drawing, style, left - 0.4 * style->font_size);
    step_area_draw(drawing, &axes, series);
    add_tooltips(drawing, layout, side,
                 (Box){0, ground - layout->area_height, 0, layout->area_height});
    const GArray *lanes = layout->lanes->pdata[side];
    draw_lanes(drawing, layout, lanes, ground + lanes_height(style, lanes));
    return ground + lanes_height(style, lanes);
}

/* Beside a wide chart of one input, the legend follows the order of the stack and gives shares. */
static Columns *side_legend_new(const TimelineLayout *layout)
{
    const ChartRequest *request = layout->request;
    const Style *style = request->style;
    const Profile *profile = layout->sides->pdata[0];
    const TimeSeries *series = layout->series->pdata[0];
    if (layout->sides->len > 1 || request->width < MIN_WIDTH_FOR_SIDE_LEGEND * style->font_size ||
        free_height(layout) < (double)layout->parts.count * style->row)
        return NULL;
    Columns *legend = columns_new(style, 0.45 * style->font_size);
    columns_add(legend, (Column){.width = 0.85 * style->font_size});
    Column *names = columns_add(legend, (Column){.kind = COLUMN_LEFT});
    Column *shares = columns_add(legend, (Column){.kind = COLUMN_RIGHT});
    for (size_t part = 0; part < layout->parts.count; part++) {
        const double share = profile_share(profile, series->sum.of[part]);
        const bool is_shown = series->sum.of[part] > 0;
        columns_add_cell(legend, names, is_shown ? layout->parts.labels[part] : "",
                         style->theme->ink, FACE_REGULAR);
        columns_add_cell(legend, shares,
                         is_shown && share > 0 && !series->is_held ? number_percent(share).text
                                                                   : "",
                         style->theme->muted, FACE_REGULAR);
        columns_add_row(legend, style->row);
    }
    return legend;
}

static void draw_side_legend(Drawing *drawing, const TimelineLayout *layout, const Columns *legend,
                             double left)
{
    const Style *style = layout->request->style;
    const TimeSeries *series = layout->series->pdata[0];
    const double swatch = style_snap(style, 0.85 * style->font_size);
    g_autoptr(Drawing) piece = drawing_new();
    for (size_t place = layout->parts.count; place-- > 0;) {
        const CategoryId part = layout->parts.order[place];
        if (!(series->sum.of[part] > 0))
            continue;
        const double y = piece->height + style->row / 2;
        draw_area(piece, style, (Box){0, y - swatch / 2, swatch, swatch},
                  layout->parts.paints[part]);
        columns_draw_row(legend, piece, part, y);
        piece->height += style->row;
    }
    const double top = panel_title_height(style) + fmax(layout->area_height - piece->height, 0);
    drawing_place(drawing, piece, (Point){left, top});
}

static void add_legend(const TimelineLayout *layout, Plot *plot)
{
    CategoryWeights sums = {0};
    for (guint i = 0; i < layout->series->len; i++)
        category_weights_add(&sums, &((const TimeSeries *)layout->series->pdata[i])->sum);
    parts_add_legend(&layout->parts, &sums, plot);
}

static void draw_categories(const ChartRequest *request, const GPtrArray *sides, double step,
                            Plot *plot)
{
    const Style *style = request->style;
    const Profile *first = sides->pdata[0];
    g_autoptr(Categories) categories = chart_categories_new(request);
    g_autoptr(GPtrArray) series = g_ptr_array_new_with_free_func((GDestroyNotify)time_series_free);
    g_autoptr(GPtrArray) lanes = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    TimelineLayout layout = {request,
                             sides,
                             step,
                             parts_of_categories(request, categories),
                             rate_of(first->unit, first->metric, first->times->has_snapshots),
                             .series = series,
                             .lanes = lanes};
    if (request->options.normalize)
        layout.rate = (Rate){1, true, UNIT_PERCENT, number_printf("shares")};
    gather(&layout, categories, plot);
    if (!patterns_given(request->options.categories))
        order_parts(&layout);
    g_autoptr(Columns) legend = side_legend_new(&layout);
    const double legend_left = request->width - (legend ? columns_place(legend, 0) : 0);
    place_axes(&layout, legend_left - (legend ? 1.4 * style->font_size : 0));

    Drawing *drawing = plot_add_part(plot);
    chart_begin_tooltips(drawing, timeline_chart.name, request->input.profiles[0]);
    double bottom = -PANEL_GAP * style->font_size;
    for (guint side = 0; side < sides->len; side++)
        bottom = draw_panel(drawing, &layout, side, bottom + PANEL_GAP * style->font_size);
    scale_draw_axis(&layout.across, drawing, style, bottom, AXIS_AFTER);
    drawing->height = bottom + scale_axis_height(style);
    if (legend)
        draw_side_legend(drawing, &layout, legend, legend_left);
    else
        add_legend(&layout, plot);
}

static bool has_counters(const Profile *profile)
{
    return why_rows_do_not_add(profile) != NULL;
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
    (has_counters(sides->pdata[0]) ? counters_draw : draw_categories)(request, sides, step, plot);
    for (guint i = 0; i < sides->len; i++) {
        if (((const Profile *)sides->pdata[i])->times->is_thinned)
            plot_note(
                plot,
                "Steps are estimated from a thinned set of samples; --time shows a part exactly.");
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
                    profile->name, number_with_unit(span, profile->times->clock_unit).text);
    }
    if (profile->operations > 0)
        return fail(error, ERROR_USAGE,
                    "a timeline shows rates, which --per would falsify; leave it out");
    if (has_counters(profile) != has_counters(first) ||
        profile->times->has_snapshots != first->times->has_snapshots ||
        profile->times->clock_unit != first->times->clock_unit) {
        return fail(error, ERROR_INPUT, "%s: shares no scale with %s; draw a `timeline` of each",
                    profile->name, first->name);
    }
    return !has_counters(profile) || !options->normalize ||
           fail(error, ERROR_INPUT,
                "%s: has no total to take shares of; draw `timeline` without --normalize",
                profile->name);
}

static bool check_timeline(const ChartInput *input, const ChartOptions *options, GError **error)
{
    g_autoptr(GPtrArray) sides = chart_input_sides(input);
    for (guint i = 0; i < sides->len; i++) {
        if (!check_side(sides->pdata[i], sides->pdata[0], options, error))
            return false;
    }
    return chart_check_categories(input, options, timeline_chart.name, error);
}

const Chart timeline_chart = {
    .name = "timeline",
    .summary = "categories, events or counters along time",
    .supported_options = SUPPORTS_GROUP_BY | SUPPORTS_CATEGORY | SUPPORTS_STEP | SUPPORTS_TOP,
    .needs_times = true,
    .takes_series = true,
    .check = check_timeline,
    .draw = draw_timeline,
};
