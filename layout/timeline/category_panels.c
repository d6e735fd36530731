#include "layout/timeline/category_panels.h"

#include "layout/common/columns.h"
#include "layout/common/heading.h"
#include "layout/common/wording.h"
#include "layout/timeline/lane_picture.h"
#include "layout/timeline/state_lanes.h"

#include <math.h>

enum { MAX_LANES = 12, MAX_STATE_LANES = 16 };

/* In ems. */
#define MIN_AREA_HEIGHT 6
#define MIN_STATE_STEP_WIDTH 0.3
#define PANEL_GAP 0.9
#define MIN_WIDTH_FOR_SIDE_LEGEND 55

typedef struct {
    const TimelineRequest *timeline;
    const ChartRequest *request;
    const GPtrArray *sides; /* const Profile * */
    double step;
    Palette parts;
    Rate rate;
    LaneLook look;
    double height;     /* of all but the legend of states */
    GPtrArray *series; /* TimeSeries *, for each side */
    GPtrArray *lanes;  /* a GArray of Lane for each side */
    double peak;
    double area_height;
    Scale across;
} TimelineLayout;

/* For the areas and lanes of all panels. */
static double free_height(const TimelineLayout *layout)
{
    const Style *style = layout->request->style;
    const double gap = PANEL_GAP * style->font_size;
    return layout->height - scale_axis_height(style) + gap -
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

static size_t room_for_lanes(const TimelineLayout *layout)
{
    const Style *style = layout->request->style;
    const double each = free_height(layout) / layout->sides->len;
    const double height = fmin(each - (MIN_AREA_HEIGHT + 1) * style->font_size,
                               (layout->look.has_states ? 0.7 : 0.55) * each);
    if (layout->request->options.group_by == GROUP_BY_THREAD && !layout->look.has_states)
        return 0;
    return (size_t)CLAMP(height / layout->look.pitch, 0,
                         layout->look.has_states ? MAX_STATE_LANES : MAX_LANES);
}

/* Switches are not sampled, so these steps can be as short as can be seen. */
static double state_step(const TimelineLayout *layout)
{
    const ChartRequest *request = layout->request;
    double span = 0;
    for (guint i = 0; i < layout->sides->len; i++) {
        const Times *times = ((const Profile *)layout->sides->pdata[i])->times;
        span = fmax(span, times->end - times->start);
    }
    const double steps = request->width / (MIN_STATE_STEP_WIDTH * request->style->font_size);
    return request->options.step > 0
               ? layout->step
               : fmin(scale_round_step(fmax(span, 1e-7), UNIT_SECONDS, steps), layout->step);
}

static void gather(TimelineLayout *layout, const Groups *categories, Plot *plot)
{
    const size_t room = room_for_lanes(layout);
    size_t all_left_out = 0;
    for (guint i = 0; i < layout->sides->len; i++) {
        const Profile *profile = layout->sides->pdata[i];
        TimeSeries *series = time_series_of(profile, categories, layout->step);
        size_t left_out = 0;
        GArray *lanes =
            layout->look.has_states && room > 0
                ? lanes_of_states(profile, state_step(layout), room, plot)
                : lanes_of_categories(profile, categories, layout->step, room, &left_out);
        g_ptr_array_add(layout->series, series);
        g_ptr_array_add(layout->lanes, lanes);
        layout->peak = fmax(layout->peak, rate_peak(&layout->rate, series));
        for (guint lane = 0; lane < lanes->len; lane++)
            layout->look.peak =
                fmax(layout->look.peak, time_series_peak(g_array_index(lanes, Lane, lane).series));
        all_left_out += left_out;
        note_untimed(profile, series, plot);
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
        for (SymbolId part = 0; part < named; part++) {
            if ((absences[part] > steps / 2) == is_rare)
                layout->parts.order[place++] = part;
        }
    }
}

/* A few lanes of states are the better part of the figure, and get more than their least height. */
static void share_height(TimelineLayout *layout, bool has_side_legend)
{
    const ChartRequest *request = layout->request;
    const Style *style = request->style;
    const double em = style->font_size;
    const double sides = layout->sides->len;
    const double usual = layout->look.has_states
                             ? fmax(CLAMP(0.16 * request->width, 8 * em, 22 * em),
                                    has_side_legend * (double)layout->parts.count * style->row)
                             : CLAMP(0.24 * request->width, 11 * em, 22 * em);
    double room = free_height(layout);
    double lanes = 0;
    for (guint i = 0; i < layout->lanes->len; i++) {
        room -= lanes_height(&layout->look, layout->lanes->pdata[i]);
        lanes += ((const GArray *)layout->lanes->pdata[i])->len;
    }
    if (layout->look.has_states && lanes > 0) {
        const double spare = fmin(room - usual * sqrt(sides), 0.05 * request->width + 3 * em);
        const double added = CLAMP(spare / lanes, 0, 0.7 * layout->look.pitch);
        layout->look.pitch += added;
        room -= lanes * added;
    }
    layout->area_height = request->fills ? room / sides : fmin(room / sides, usual / sqrt(sides));
}

static void place_time(TimelineLayout *layout, double right)
{
    const Style *style = layout->request->style;
    const Scale up =
        rate_scale(&layout->rate, layout->peak, layout->request, 0, layout->area_height);
    double left = scale_axis_width(&up, style);
    double from = INFINITY;
    double to = -INFINITY;
    for (guint i = 0; i < layout->series->len; i++) {
        const TimeSeries *series = layout->series->pdata[i];
        left = fmax(left, lanes_name_width(&layout->look, layout->lanes->pdata[i]));
        from = fmin(from, series->edges[0]);
        to = fmax(to, series->edges[series->count]);
    }
    layout->across = time_scale(layout->timeline, from, to, style_snap(style, left), right);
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
            draw_tooltip_in_unit(drawing, name, weights->of[heaviest], profile->metric.unit,
                                 weights->of[heaviest] / category_weights_sum(weights) * 100, box,
                                 NO_ITEM);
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
                     layout->sides->len > 1 ? profile->input->name : NULL, meaning.text);
    const double ground = top + panel_title_height(style) + layout->area_height;
    const StepAxes axes = {
        style, &layout->rate, layout->across,
        rate_scale(&layout->rate, layout->peak, layout->request, ground, layout->area_height),
        .parts = &layout->parts};
    const double left = layout->across.start;
    scale_draw_grid(&axes.up, drawing, style, left, left + layout->across.length);
    scale_draw_numbers(&axes.up, drawing, style, left - 0.4 * style->font_size);
    step_area_draw(drawing, &axes, series);
    add_tooltips(drawing, layout, side,
                 (Box){0, ground - layout->area_height, 0, layout->area_height});
    const GArray *lanes = layout->lanes->pdata[side];
    lanes_draw(drawing, &layout->look, lanes, layout->across,
               ground + lanes_height(&layout->look, lanes));
    return ground + lanes_height(&layout->look, lanes);
}

/* Beside a wide chart of one input, the legend follows the order of the stack and gives shares. */
static Columns *side_legend_new(const TimelineLayout *layout)
{
    const ChartRequest *request = layout->request;
    const Style *style = request->style;
    const Profile *profile = layout->sides->pdata[0];
    const TimeSeries *series = layout->series->pdata[0];
    if (!legend_is_with_chart(request->options.legend) || layout->sides->len > 1 ||
        request->width < MIN_WIDTH_FOR_SIDE_LEGEND * style->font_size ||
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
        const SymbolId part = layout->parts.order[place];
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
    palette_add_legend(&layout->parts, &sums, plot);
}

/* It stands under the lanes, since in the heading it would mingle with that of the categories.
 * `sides` is as for lanes_add_legend(). */
static Drawing *draw_state_legend(const LaneLook *look, const GPtrArray *sides)
{
    const ChartRequest *request = look->request;
    g_autoptr(Plot) states = plot_new();
    if (look->has_states && legend_is_with_chart(request->options.legend))
        lanes_add_legend(look, sides, states);
    return heading_draw(request->style, &(Heading){.legend = states->legend}, request->width);
}

/* The axis shows the clock's seconds, and a reader would take those of the total for the same. */
static void describe_total(const ChartRequest *request, Plot *plot)
{
    const Profile *profile = request->input.profiles[0];
    const Quantity quantity = profile->metric.quantity;
    if (request->input.count > 1 || profile_has_rows(profile) ||
        unit_seconds(profile->metric.unit) == 0 ||
        (quantity != QUANTITY_CPU_TIME && quantity != QUANTITY_WALL_TIME &&
         quantity != QUANTITY_WAITING))
        return;
    g_autofree char *measured = wording_measured(profile);
    plot_describe(
        plot, request,
        g_strconcat(measured,
                    quantity == QUANTITY_CPU_TIME ? " of CPU time" : " in all threads together",
                    NULL));
}

Rate category_rate(const Profile *profile, const ChartOptions *options)
{
    return options->normalize ? (Rate){1, true, UNIT_PERCENT, number_printf("shares")}
                              : rate_of(profile->metric, profile->times->has_snapshots);
}

static void draw_panels(const TimelineLayout *layout, Drawing *drawing)
{
    const Style *style = layout->request->style;
    double bottom = -PANEL_GAP * style->font_size;
    for (guint side = 0; side < layout->sides->len; side++)
        bottom = draw_panel(drawing, layout, side, bottom + PANEL_GAP * style->font_size);
    scale_draw_axis(&layout->across, drawing, style, bottom, AXIS_AFTER);
    drawing->height = bottom + scale_axis_height(style);
    g_autoptr(Drawing) states = draw_state_legend(&layout->look, layout->lanes);
    /* A heading ends in a gap, which here belongs above it. */
    const double gap = fmin(states->height, 0.35 * style->font_size);
    states->height -= gap;
    drawing_place(drawing, states, (Point){0, drawing->height + gap});
}

void category_panels_draw(const TimelineRequest *timeline, Plot *plot)
{
    const ChartRequest *request = timeline->request;
    const GPtrArray *sides = timeline->sides;
    g_autoptr(Groups) categories = chart_categories_new(request);
    g_autoptr(GPtrArray) series = g_ptr_array_new_with_free_func((GDestroyNotify)time_series_free);
    g_autoptr(GPtrArray) lanes = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    TimelineLayout layout = {timeline,
                             request,
                             sides,
                             timeline->step,
                             palette_of_categories(request, categories),
                             category_rate(sides->pdata[0], &request->options),
                             .series = series,
                             .lanes = lanes};
    bool has_states = true;
    for (guint i = 0; i < sides->len; i++)
        has_states &= profile_has_thread_states(sides->pdata[i]);
    layout.look = lane_look(request, has_states, &layout.parts);
    g_autoptr(Drawing) longest_legend = draw_state_legend(&layout.look, NULL);
    layout.height = request->height - longest_legend->height;
    gather(&layout, categories, plot);
    if (!patterns_given(request->options.categories))
        order_parts(&layout);
    /* Lanes of categories stack them in the order that was just chosen. */
    if (!has_states)
        layout.look.parts = layout.parts;
    g_autoptr(Columns) legend = side_legend_new(&layout);
    const double legend_left = request->width - (legend ? columns_place(legend, 0) : 0);
    share_height(&layout, legend != NULL);
    place_time(&layout, legend_left - (legend ? 1.4 * request->style->font_size : 0));

    Drawing *drawing = plot_add_part(plot);
    chart_begin_tooltips(drawing, timeline_chart.name, request->input.profiles[0]);
    draw_panels(&layout, drawing);
    if (legend)
        draw_side_legend(drawing, &layout, legend, legend_left);
    else
        add_legend(&layout, plot);
    if (has_states && request->options.legend == LEGEND_ONLY)
        lanes_add_legend(&layout.look, lanes, plot);
    const Scale up = rate_scale(&layout.rate, layout.peak, request, 0, layout.area_height);
    note_cut_peak(&up, layout.peak, plot);
    describe_total(request, plot);
}
