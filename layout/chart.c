#include "layout/chart.h"

#include "model/error.h"

#include <math.h>

const Chart *const CHARTS[] = {&flame_chart, &icicle_chart,    &tree_chart,     &graph_chart,
                               &bars_chart,  &breakdown_chart, &timeline_chart, NULL};

GPtrArray *chart_input_sides(const ChartInput *input)
{
    GPtrArray *sides = g_ptr_array_new();
    if (input->comparison)
        g_ptr_array_add(sides, (gpointer)input->comparison->before);
    for (size_t i = 0; i < input->count; i++)
        g_ptr_array_add(sides, (gpointer)input->profiles[i]);
    return sides;
}

static const Profile *input_at(const ChartInput *input, size_t index)
{
    return index < input->count ? input->profiles[index] : input->comparison->before;
}

void chart_input_notes(const ChartInput *input, NoteKind kind, GPtrArray *notes)
{
    const size_t count = input->count + (input->comparison != NULL);
    for (size_t i = 0; i < count; i++) {
        const Profile *profile = input_at(input, i);
        for (guint n = 0; n < profile->notes->len; n++) {
            const Note *note = &g_array_index(profile->notes, Note, n);
            bool is_shared = true;
            for (size_t other = 0; other < count && is_shared; other++)
                is_shared = profile_has_note(input_at(input, other), note->text);
            if (note->kind == kind && !is_shared)
                g_ptr_array_add(notes, g_strdup_printf("%s: %s", profile->name, note->text));
            else if (note->kind == kind && i == 0)
                g_ptr_array_add(notes, g_strdup(note->text));
        }
    }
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
    bool has_calls = false;
    for (size_t i = 0; i < input->count; i++) {
        const Profile *profile = input->profiles[i];
        if (profile_has_rows(profile) || profile_has_waits(profile))
            return &bars_chart;
        has_calls = has_calls || profile_has_calls(profile);
    }
    return has_calls ? &flame_chart : &bars_chart;
}

bool chart_check_stacks(const ChartInput *input, G_GNUC_UNUSED const ChartOptions *options,
                        GError **error)
{
    for (size_t i = 0; i < input->count; i++) {
        const Profile *profile = input->profiles[i];
        if (profile_has_rows(profile) && profile->table->kind == ROWS_OF_FRAMES) {
            return fail(
                error, ERROR_INPUT,
                "%s: is only the text of a flame graph, which does not say who called whom; "
                "draw it with `bars`, or give the SVG itself",
                profile->name);
        }
        if (profile_has_rows(profile)) {
            return fail(error, ERROR_INPUT, "%s: is a table and has no stacks; draw it with `bars`",
                        profile->name);
        }
    }
    return true;
}

void chart_begin_tooltips(Drawing *drawing, const char *chart_name, const Profile *profile)
{
    drawing_add_tooltip(drawing, NULL, (Box){0}, NO_ITEM);
    drawing_add_datum(drawing, "chart", chart_name);
    drawing_add_datum(drawing, "title", profile->title ? profile->title : profile->name);
    drawing_add_datum(drawing, "unit", profile->unit);
    if (!isnan(profile->total))
        drawing_add_datum(drawing, "total", number_plain(profile->total).text);
    if (profile->samples > 0 && !profile->samples_are_rounded)
        drawing_add_datum(drawing, "samples", number_plain(profile->samples).text);
    if (profile->metric)
        drawing_add_datum(drawing, "metric", profile->metric);
    if (profile->is_reversed)
        drawing_add_datum(drawing, "reversed", "1");
    g_autoptr(GString) notes = g_string_new(NULL);
    for (guint i = 0; i < profile->notes->len; i++) {
        const Note *note = &g_array_index(profile->notes, Note, i);
        if (!note->tells_reversal) /* A reader turns the stacks back. */
            g_string_append_printf(notes, "%s%s", notes->len > 0 ? "\n" : "", note->text);
    }
    if (notes->len > 0)
        drawing_add_datum(drawing, "notes", notes->str);
}

static void clear_legend_entry(gpointer entry)
{
    g_free(((LegendEntry *)entry)->label);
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
    const LegendEntry entry = {g_strdup(label), paint};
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
