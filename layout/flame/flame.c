/* Flame graphs and icicles: calls the steps in turn, and adds the axis and the notes. */

#include "layout/common/scale.h"
#include "layout/common/wording.h"
#include "layout/flame/callouts.h"
#include "layout/flame/frames.h"
#include "layout/flame/heights.h"
#include "layout/flame/over_time.h"
#include "layout/flame/paint.h"
#include "layout/flame/scattered.h"
#include "model/error.h"

#include <math.h>

enum { MAX_CALLOUTS = 6, MIN_ROWS_FOR_A_CALLOUT = 4 };

static double axis_span(const ChartRequest *request)
{
    const double weight = tree_total(request->input.profiles[0]->tree);
    const double total = request->input.profiles[0]->total;
    /* What perf's rounding loses or adds should not make an axis end at 99.9%. */
    const double span = weight > 0.98 * total ? fmax(weight, total) : weight;
    return request->options.axis_max > 0 ? request->options.axis_max : span;
}

static Scale scale_of(const ChartRequest *request)
{
    const Profile *profile = request->input.profiles[0];
    if (request->options.axis_max > 0)
        return (Scale){0, request->options.axis_max, profile->metric.unit,
                       .length = request->width};
    const double share = profile_share(profile, axis_span(request));
    return (Scale){0, fabs(share - 100) < 1 ? 100 : share, UNIT_PERCENT, .length = request->width,
                   .labels_end = true};
}

/* Panels on one scale share an axis under the last. */
static bool has_axis(const ChartRequest *request)
{
    const ChartInput *panels = request->panels;
    return !panels || request->options.axis_max == 0 ||
           request->input.profiles == &panels->profiles[panels->count - 1];
}

static bool shows_all_matches(const FlameLayout *layout)
{
    for (FrameId id = 0; id < layout->frames->len; id++) {
        const FlameFrame *frame = flame_frame(layout, id);
        NodeId callee =
            frame->is_cut ? profile_node(layout->profile, frame->node)->first_child : NO_NODE;
        for (; callee != NO_NODE; callee = profile_node(layout->profile, callee)->next_sibling) {
            if (layout->matches->is_essential[callee])
                return false;
        }
    }
    return true;
}

static bool has_pale_block(const FlameLayout *layout)
{
    for (FrameId id = 0; id < layout->frames->len; id++) {
        if (!flame_frame(layout, id)->symbol)
            return true;
    }
    return false;
}

static void add_notes(const FlameLayout *layout, size_t callout_count, Plot *plot)
{
    const Profile *profile = layout->profile;
    const Matches *matches = layout->matches;
    const double min_share = layout->request->options.min_share;
    const double shown = profile_share(profile, tree_total(profile->tree));
    if (shown < 98 && !profile->is_filtered)
        plot_note(plot, "These stacks are %s of the total.", number_percent(shown).text);
    if (!matches && !layout->comparison && !layout->is_over_time && !profile->is_reversed)
        note_scattered_functions(layout, plot);
    if (min_share > 0.001 && has_pale_block(layout))
        plot_note(plot, "Frames under %s%% are summed in pale blocks.",
                  number_grouped(min_share).text);
    if (matches && matches->functions->len > callout_count) {
        plot_note(plot, "%s %s highlighted; stacks through %s are %s.",
                  number_grouped(matches->functions->len).text,
                  matches->functions->len == 1 ? "function is" : "functions are",
                  matches->functions->len == 1 ? "it" : "them",
                  number_percent(profile_share(profile, matches->total)).text);
    }
    if (matches && !shows_all_matches(layout))
        plot_note(plot, "Some highlighted frames lie past the last row.");
}

/* Callouts use free space where there is some; else the frames give way by whole rows, and in
 * the end the callouts do. Returns them, and sets `height` to what frames and callouts take. */
static GArray *fit_frames(FlameLayout *layout, size_t callout_count, double room, double *height)
{
    const double row = layout->style->row;
    for (int rows = 0; rows == 0 || room - rows * row >= 2 * row;) {
        const double top = heights_assign(layout, room - rows * row, layout->request->fills);
        g_autoptr(GArray) callouts = callouts_place(layout, callout_count);
        *height = fmax(top, callouts_top(callouts));
        if (*height <= room + 0.01)
            return g_steal_pointer(&callouts);
        rows += (int)fmax((*height - room) / row / 2, 1);
    }
    *height = heights_assign(layout, room, layout->request->fills);
    return g_array_new(false, false, sizeof(Callout));
}

static void draw_by_weight(FlameLayout *layout, double points_per_weight, Plot *plot)
{
    const ChartRequest *request = layout->request;
    const Style *style = layout->style;
    const double axis = has_axis(request) ? scale_axis_height(style) : 0;
    const bool axis_is_above = layout->is_icicle && !request->panels;
    const double clearance = axis_is_above ? 0 : style_snap(style, 0.25 * style->font_size);
    const double room = request->height - axis - clearance;
    const double max_callouts = CLAMP(room / style->row / MIN_ROWS_FOR_A_CALLOUT, 1, MAX_CALLOUTS);
    const size_t callout_count =
        layout->matches ? MIN(layout->matches->functions->len, (size_t)max_callouts) : 0;
    frames_from_tree(layout, points_per_weight);
    double height = 0;
    g_autoptr(GArray) callouts = fit_frames(layout, callout_count, room, &height);
    const double pixel = style_pixel(style);
    height = clearance + (request->fills ? room : fmin(ceil(height / pixel - 0.01) * pixel, room));
    layout->root_y = axis_is_above ? axis : layout->is_icicle ? 0 : height;

    Drawing *drawing = plot_add_part(plot);
    drawing->height = height + axis;
    add_notes(layout, callouts->len, plot);
    chart_begin_tooltips(drawing, layout->is_icicle ? "icicle" : "flame", layout->profile);
    paint_frames(layout, drawing, plot);
    callouts_draw(layout, callouts, drawing);
    const Scale scale = scale_of(request);
    if (axis > 0)
        scale_draw_axis(&scale, drawing, style, axis_is_above ? axis : height,
                        axis_is_above ? AXIS_BEFORE : AXIS_AFTER);
}

static void draw_chart(const ChartRequest *request, bool is_icicle, Plot *plot)
{
    const double points_per_weight = request->width / axis_span(request);
    g_autoptr(Matches) matches =
        matches_find(request->input.profiles[0], request->options.highlight,
                     frames_min_width(request->style) / points_per_weight);
    g_autoptr(FlameLayout) layout = flame_layout_new(request, matches, is_icicle);
    if (layout->is_over_time) {
        over_time_draw(layout, plot);
        add_notes(layout, 0, plot);
    } else {
        draw_by_weight(layout, points_per_weight, plot);
    }
}

static bool check_flame(const ChartInput *input, const ChartOptions *options, GError **error)
{
    if (!chart_check_stacks(input, options, error))
        return false;
    const bool has_categories = patterns_given(options->categories);
    if (input->comparison && (options->color_by != COLOR_BY_DEFAULT || has_categories))
        return fail(error, ERROR_USAGE, "in a comparison colour shows the change; leave out %s",
                    has_categories ? "--category" : "--color-by");
    if (has_categories && options->color_by != COLOR_BY_DEFAULT &&
        options->color_by != COLOR_BY_CATEGORY)
        return fail(error, ERROR_USAGE,
                    "--category decides the colours here; leave out --color-by");
    if (options->order == ORDER_TIME)
        return over_time_check(input, options, error);
    for (size_t i = 0; i < input->count && options->axis_max > 0; i++) {
        const Profile *profile = input->profiles[i];
        if (tree_total(profile->tree) > options->axis_max * (1 + 1e-9)) {
            return fail(error, ERROR_INPUT,
                        "%s: has %s, which would not fit; raise --axis-max above that",
                        profile->input->name,
                        number_with_unit(tree_total(profile->tree), profile->metric.unit).text);
        }
    }
    return true;
}

static void draw_flame(const ChartRequest *request, Plot *plot)
{
    draw_chart(request, false, plot);
}

static void draw_icicle(const ChartRequest *request, Plot *plot)
{
    draw_chart(request, true, plot);
}

#define FLAME_OPTIONS                                                                              \
    (SUPPORTS_COLOR_BY | SUPPORTS_SORT | SUPPORTS_COMPACT | SUPPORTS_AXIS_MAX |                    \
     SUPPORTS_SORT_TIME | SUPPORTS_CATEGORY)

const Chart flame_chart = {
    .name = "flame",
    .summary = "flame graph, with the root at the bottom",
    .supported_options = FLAME_OPTIONS,
    .check = check_flame,
    .draw = draw_flame,
};

const Chart icicle_chart = {
    .name = "icicle",
    .summary = "the same with the root at the top",
    .supported_options = FLAME_OPTIONS,
    .check = check_flame,
    .draw = draw_icicle,
};
