#include "layout/timeline/counters.h"

#include "layout/common/heading.h"
#include "layout/timeline/step_area.h"

#include <math.h>

/* Of one chart without its title, in ems. */
#define MIN_HEIGHT 2.6
#define USUAL_HEIGHT 5.5
#define GAP 0.7

typedef struct {
    const char *name;
    SymbolId row;
    const char *unit;
    GPtrArray *series; /* TimeSeries *, for each input; empty where it lacks the row */
    Rate rate;
    double peak;
} Counter;

static void clear_counter(gpointer counter)
{
    g_ptr_array_unref(((Counter *)counter)->series);
}

static TimeSeries *series_of_row(const Profile *profile, const Counter *counter, double step)
{
    TimeSeries *series = time_series_new(profile->times, step);
    const size_t row = table_find_row(profile->table, counter->row);
    const double factor =
        row == NO_ROW ? 0 : unit_factor(profile_row_unit(profile, row), counter->unit);
    const NodeId node = tree_find_child(profile->tree, ROOT, counter->row);
    for (g_auto(StepWalk) walk = step_walk(series->steps, profile->times); step_walk_next(&walk);) {
        walk.weight *= factor;
        if (walk.sample->stack == node)
            time_series_add(series, &walk, 0);
    }
    return series;
}

static void fill_counter(Counter *counter, const GPtrArray *sides, double step)
{
    counter->rate = rate_of(counter->unit, counter->name, false);
    if (g_str_has_prefix(counter->rate.words.text, counter->name))
        counter->rate.words = number_printf("a second");
    else if (g_str_has_prefix(counter->rate.words.text,
                              "threads")) /* It may be the clock's time. */
        counter->rate.words = number_printf("seconds a second");
    counter->series = g_ptr_array_new_with_free_func((GDestroyNotify)time_series_free);
    for (guint i = 0; i < sides->len; i++) {
        TimeSeries *series = series_of_row(sides->pdata[i], counter, step);
        g_ptr_array_add(counter->series, series);
        counter->peak = fmax(counter->peak, rate_peak(&counter->rate, series));
    }
}

/* The first `room` rows that were counted, in the order of the inputs. Returns how many there are.
 */
static size_t gather_counters(GArray *counters, const GPtrArray *sides, double step, size_t room)
{
    g_autofree bool *is_listed =
        g_new0(bool, ((const Profile *)sides->pdata[0])->symbols->count + 1);
    size_t count = 0;
    for (guint i = 0; i < sides->len; i++) {
        const Profile *profile = sides->pdata[i];
        for (size_t row = 0; row < profile->table->rows->len; row++) {
            const SymbolId name = table_row_at(profile->table, row)->name;
            if (is_listed[name] || isnan(table_value(profile->table, row, profile->table->chosen)))
                continue;
            is_listed[name] = true;
            if (count++ < room) {
                Counter counter = {profile_symbol(profile, name)->name, name,
                                   .unit = profile_row_unit(profile, row)};
                fill_counter(&counter, sides, step);
                g_array_append_val(counters, counter);
            }
        }
    }
    return count;
}

/* In grey, only the first two series can be told apart by their shade. */
static Paint line_paint(const Theme *theme, guint input)
{
    return theme->is_grey
               ? (Paint){color_mix(theme->ink, theme->background, 0.3 * (input % 3)), HATCH_NONE}
               : theme->series[input % SERIES_COUNT];
}

static void draw_counter(Drawing *drawing, const Counter *counter, const StepAxes *axes)
{
    const Style *style = axes->style;
    const double left = axes->across.start;
    for (int is_top = 0; is_top <= 1; is_top++) {
        const double value = is_top ? axes->up.high : 0;
        const double y = scale_position(&axes->up, value);
        draw_horizontal_rule(drawing, style, left, left + axes->across.length, y,
                             is_top ? style->theme->grid : style->theme->rule);
        draw_text(drawing, style, (Point){left - 0.4 * style->font_size, y},
                  (Pen){style->theme->muted, .align = ALIGN_RIGHT},
                  number_tick(value, axes->up.unit).text);
    }
    if (counter->series->len == 1)
        step_area_draw(drawing, axes, counter->series->pdata[0]);
    for (guint i = 0; counter->series->len > 1 && i < counter->series->len; i++) {
        const TimeSeries *series = counter->series->pdata[i];
        if (series->sum.of[0] > 0)
            step_line_draw(drawing, axes, series, (Stroke){.width = 0.12 * style->font_size},
                           line_paint(style->theme, i).fill);
    }
}

/* A chart so low has a number only at each end. */
static Scale counter_scale(const Counter *counter, const Style *style, double bottom, double height)
{
    Scale scale = rate_scale(&counter->rate, counter->peak, style, bottom, height);
    const double step = scale_round_step(scale.high, scale.unit, 6);
    scale.high = ceil(scale.high / step - 1e-9) * step;

    return scale;
}

static double widest_axis(const GArray *counters, const Style *style, double height)
{
    double widest = 0;
    for (guint i = 0; i < counters->len; i++) {
        const Counter *counter = &g_array_index(counters, Counter, i);
        const Scale scale = counter_scale(counter, style, 0, height);
        widest =
            fmax(widest, text_width(style, number_tick(scale.high, scale.unit).text, FACE_REGULAR));
    }
    return widest + 0.4 * style->font_size;
}

void counters_draw(const ChartRequest *request, const GPtrArray *sides, double step, Plot *plot)
{
    const Style *style = request->style;
    const double em = style->font_size;
    const double over = panel_title_height(style) + GAP * em;
    const double room = request->height - scale_axis_height(style) + GAP * em;
    const size_t fitting = (size_t)fmax(room / (over + MIN_HEIGHT * em), 1);
    g_autoptr(GArray) counters = g_array_new(false, false, sizeof(Counter));
    g_array_set_clear_func(counters, clear_counter);
    const size_t count =
        gather_counters(counters, sides, step,
                        request->options.top > 0 ? MIN(request->options.top, fitting) : fitting);
    const double max_height = room / MAX(counters->len, 1) - over;
    const double height = request->fills ? max_height : fmin(max_height, USUAL_HEIGHT * em);
    const double left = widest_axis(counters, style, height);

    Drawing *drawing = plot_add_part(plot);
    chart_begin_tooltips(drawing, timeline_chart.name, sides->pdata[sides->len - 1]);
    for (guint i = 0; i < counters->len; i++) {
        const Counter *counter = &g_array_index(counters, Counter, i);
        const double top = i * (over + height);
        const double bottom = top + over - GAP * em + height;
        const Parts parts = parts_of_names(request, &counter->name, 1, false);
        const StepAxes axes = {style, &counter->rate,
                               time_scale(counter->series, left, request->width),
                               counter_scale(counter, style, bottom, height), &parts};
        draw_panel_title(drawing, request, top + style->line / 2, counter->name,
                         counter->rate.words.text);
        draw_counter(drawing, counter, &axes);
        if (i + 1 == counters->len)
            scale_draw_axis(&axes.across, drawing, style, bottom, AXIS_AFTER);
        drawing->height = bottom + scale_axis_height(style);
    }
    for (guint i = 0; sides->len > 1 && i < sides->len; i++)
        plot_add_legend(plot, ((const Profile *)sides->pdata[i])->name,
                        line_paint(style->theme, i));
    plot->detail = g_strdup_printf("steps of %s", number_tick(step, UNIT_SECONDS).text);
    if (count > counters->len)
        plot_note(plot, "Shown: %u of the %zu counters; choose with --focus.", counters->len,
                  count);
}
