#include "layout/chart.h"

#include "analysis/comparison/verdict_text.h"
#include "model/error.h"

#include <math.h>

const Chart *const CHARTS[] = {
    &flame_chart,     &icicle_chart,   &tree_chart,         &graph_chart, &bars_chart,
    &breakdown_chart, &timeline_chart, &distribution_chart, &curve_chart, NULL};

GPtrArray *chart_input_sides(const ChartInput *input)
{
    GPtrArray *sides = g_ptr_array_new();
    if (input->comparison)
        g_ptr_array_add(sides, (gpointer)input->comparison->before);
    for (size_t i = 0; i < input->count; i++)
        g_ptr_array_add(sides, (gpointer)input->profiles[i]);
    return sides;
}

void chart_input_notes(const ChartInput *input, NoteKind kind, GPtrArray *notes)
{
    g_autofree const Input **inputs = g_new(const Input *, input->count + 1);
    for (size_t i = 0; i < input->count; i++)
        inputs[i] = input->profiles[i]->input;
    if (input->comparison)
        inputs[input->count] = input->comparison->before->input;
    inputs_list_notes(inputs, input->count + (input->comparison != NULL), kind, notes);
    if (input->comparison && kind == NOTE_SELECTION)
        verdict_add_remarks(input->comparison, notes);
}

Labeler *chart_input_labeler_new(const ChartInput *input, const Style *style)
{
    Labeler *labeler = labeler_new(style);
    for (size_t i = 0; i < input->count; i++)
        labeler_protect(labeler, input->profiles[i]->symbols);
    if (input->comparison)
        labeler_protect(labeler, input->comparison->before->symbols);
    return labeler;
}

const Chart *chart_for(const ChartInput *input)
{
    g_autoptr(GPtrArray) sides = chart_input_sides(input);
    bool are_distributions = true;
    for (guint i = 0; i < sides->len; i++)
        are_distributions &= profile_is_distribution(sides->pdata[i]);
    if (are_distributions)
        return &distribution_chart;
    bool has_calls = false;
    for (size_t i = 0; i < input->count; i++) {
        const Profile *profile = input->profiles[i];
        if (profile_has_rows(profile) || profile_has_waits(profile))
            return &bars_chart;
        has_calls = has_calls || profile_has_calls(profile);
    }
    return has_calls ? &flame_chart : &bars_chart;
}

bool chart_options_convert_axis(ChartOptions *options, const char *unit, double total,
                                GError **error)
{
    const char *given = g_steal_pointer(&options->axis_unit);
    if (!given)
        return true;
    const bool is_share = g_str_equal(given, UNIT_PERCENT) && !g_str_equal(unit, UNIT_PERCENT);
    options->axis_max *= is_share ? total / 100 : unit_factor(given, unit);
    return options->axis_max > 0 || fail(error, ERROR_USAGE,
                                         "--axis-max is in %s, and the axis in %s; give it in a "
                                         "unit that converts, or in none",
                                         given, unit);
}

Paint chart_paint_of(const ChartRequest *request, const char *name, Paint paint)
{
    const GArray *colors = request->options.colors;
    for (guint i = 0; colors && !request->style->theme->is_grey && i < colors->len; i++) {
        if (g_str_equal(g_array_index(colors, NamedColor, i).name, name))
            return (Paint){.fill = g_array_index(colors, NamedColor, i).color};
    }
    return paint;
}

void plot_describe(Plot *plot, const ChartRequest *request, char *text)
{
    plot->is_detail_alone = !request->input.comparison && !request->options.has_subtitle;
    plot->detail = plot->is_detail_alone ? text : NULL;
    if (!plot->is_detail_alone)
        g_free(text);
}

bool chart_check_stacks(const ChartInput *input, G_GNUC_UNUSED const ChartOptions *options,
                        GError **error)
{
    for (size_t i = 0; i < input->count; i++) {
        const Profile *profile = input->profiles[i];
        if (profile_has_rows(profile) && profile->table->lists_frames) {
            return fail(
                error, ERROR_INPUT,
                "%s: is only the text of a flame graph, which does not say who called whom; "
                "draw it with `bars`, or give the SVG itself",
                profile->input->name);
        }
        if (profile->input->benchmarks) {
            return fail(
                error, ERROR_INPUT,
                "%s: is a suite; draw it with `bars` or `report`, or name one of its benchmarks",
                profile->input->name);
        }
        if (profile_has_longest_waits(profile)) {
            return fail(error, ERROR_INPUT,
                        "%s: longest waits do not add up to their callers'; draw them with `bars`",
                        profile->input->name);
        }
        if (profile_has_rows(profile)) {
            return fail(error, ERROR_INPUT, "%s: is a table and has no stacks; draw it with `bars`",
                        profile->input->name);
        }
    }
    return true;
}

void chart_begin_tooltips(Drawing *drawing, const char *chart_name, const Profile *profile)
{
    drawing_add_tooltip(drawing, NULL, (Box){0}, NO_ITEM);
    drawing_add_datum(drawing, "chart", chart_name);
    drawing_add_datum(drawing, "title",
                      profile->input->title ? profile->input->title : profile->input->name);
    drawing_add_datum(drawing, "unit", profile->metric.unit);
    if (!isnan(profile->total))
        drawing_add_datum(drawing, "total", number_plain(profile->total).text);
    if (profile->samples > 0 && !profile->samples_are_rounded)
        drawing_add_datum(drawing, "samples", number_plain(profile->samples).text);
    if (profile->metric.name)
        drawing_add_datum(drawing, "metric", profile->metric.name);
    if (profile->is_reversed)
        drawing_add_datum(drawing, "reversed", "1");
    g_autoptr(GString) notes = g_string_new(NULL);
    for (guint i = 0; i < profile->input->notes->len; i++) {
        const Note *note = &g_array_index(profile->input->notes, Note, i);
        if (!note->tells_reversal) /* A reader turns the stacks back. */
            g_string_append_printf(notes, "%s%s", notes->len > 0 ? "\n" : "", note->text);
    }
    if (notes->len > 0)
        drawing_add_datum(drawing, "notes", notes->str);
}

static void clear_legend_entry(gpointer entry)
{
    g_free(((LegendEntry *)entry)->label);
    g_clear_pointer(&((LegendEntry *)entry)->key, drawing_free);
}

static void clear_note(gpointer note)
{
    g_free(((PlotNote *)note)->text);
}

Plot *plot_new(void)
{
    Plot *plot = g_new0(Plot, 1);
    plot->parts = g_ptr_array_new_with_free_func((GDestroyNotify)drawing_free);
    plot->legend = g_array_new(false, false, sizeof(LegendEntry));
    g_array_set_clear_func(plot->legend, clear_legend_entry);
    plot->notes = g_array_new(false, false, sizeof(PlotNote));
    g_array_set_clear_func(plot->notes, clear_note);
    return plot;
}

void plot_free(Plot *plot)
{
    g_ptr_array_unref(plot->parts);
    g_array_unref(plot->legend);
    g_array_unref(plot->notes);
    g_free(plot->detail);
    g_clear_pointer(&plot->graph, call_graph_free);
    g_free(plot);
}

Drawing *plot_add_part(Plot *plot)
{
    Drawing *part = drawing_new();
    g_ptr_array_add(plot->parts, part);
    return part;
}

void plot_add_legend(Plot *plot, const char *label, Paint paint)
{
    for (guint i = 0; i < plot->legend->len; i++) {
        if (g_str_equal(g_array_index(plot->legend, LegendEntry, i).label, label))
            return;
    }
    const LegendEntry entry = {g_strdup(label), .paint = paint};
    g_array_append_val(plot->legend, entry);
}

void plot_add_change_legend(Plot *plot, const Theme *theme)
{
    plot_add_legend(plot, "shrank", theme_change_paint(theme, -100, 100));
    plot_add_legend(plot, "same", theme_change_paint(theme, 0, 100));
    plot_add_legend(plot, "grew", theme_change_paint(theme, 100, 100));
}

Paint plot_mark_new(Plot *plot, const Theme *theme, Paint paint)
{
    plot_add_legend(plot, "new", (Paint){theme_change_paint(theme, 40, 100).fill, HATCH_RISING});
    return (Paint){paint.fill, HATCH_RISING};
}

bool plot_has_note(const Plot *plot, const char *text)
{
    for (guint i = 0; i < plot->notes->len; i++) {
        if (g_str_equal(g_array_index(plot->notes, PlotNote, i).text, text))
            return true;
    }
    return false;
}

static void add_note(Plot *plot, bool explains_mark, const char *text)
{
    if (!plot_has_note(plot, text))
        g_array_append_vals(plot->notes, &(PlotNote){g_strdup(text), explains_mark}, 1);
}

void plot_explain(Plot *plot, const char *text)
{
    add_note(plot, true, text);
}

void plot_note(Plot *plot, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *note = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    add_note(plot, false, note);
}

void plot_note_choice(Plot *plot, size_t shown, size_t count, const char *nouns)
{
    if (shown < count)
        plot_note(plot, "Shown: %zu of %s %s.", shown, number_grouped((double)count).text, nouns);
}
