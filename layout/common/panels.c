#include "layout/common/panels.h"

#include "layout/common/gone.h"
#include "layout/common/heading.h"
#include "layout/common/scale.h"
#include "layout/common/wording.h"

#include <math.h>

static double panel_gap(const Style *style)
{
    return style_snap(style, 0.8 * style->font_size);
}

static double min_chart_height(const Style *style)
{
    return 4 * style->row;
}

static bool has_panels(const Chart *chart, const ChartRequest *request)
{
    return request->input.count > 1 && !chart->takes_series;
}

double panels_min_height(const Chart *chart, const ChartRequest *request)
{
    const Style *style = request->style;
    if (!has_panels(chart, request))
        return min_chart_height(style);
    return (double)request->input.count * (min_chart_height(style) + style->row + panel_gap(style));
}

static bool is_common(const GPtrArray *panels, const PlotNote *note)
{
    bool is_shared = true;
    for (guint i = 0; i < panels->len; i++)
        is_shared &= plot_has_note(panels->pdata[i], note->text);
    return is_shared || note->explains_mark;
}

/* Panels share a legend. The notes of single panels say whose they are, and come last, so that no
 * common note reads as part of one. */
static void gather_legends_and_notes(Plot *plot, const GPtrArray *panels, const ChartInput *input)
{
    g_autoptr(GPtrArray) own = g_ptr_array_new_with_free_func(g_free);
    for (guint i = 0; i < panels->len; i++) {
        const Plot *panel = panels->pdata[i];
        plot->needs_legend |= panel->needs_legend;
        for (guint e = 0; e < panel->legend->len; e++) {
            const LegendEntry *entry = &g_array_index(panel->legend, LegendEntry, e);
            plot_add_legend(plot, entry->label, entry->paint);
        }
        for (guint n = 0; n < panel->notes->len; n++) {
            const PlotNote *note = &g_array_index(panel->notes, PlotNote, n);
            if (is_common(panels, note))
                plot_note(plot, "%s", note->text);
            else
                g_ptr_array_add(
                    own, g_strdup_printf("%s: %s", input->profiles[i]->input->name, note->text));
        }
    }
    for (guint i = 0; i < own->len; i++)
        plot_note(plot, "%s", (const char *)own->pdata[i]);
}

static double heaviest_total(const ChartInput *input)
{
    double heaviest = 0;
    for (size_t i = 0; i < input->count; i++)
        heaviest = fmax(heaviest, tree_total(input->profiles[i]->tree));
    return heaviest;
}

static void draw_panels(const Chart *chart, const ChartRequest *whole, Plot *plot)
{
    const Style *style = whole->style;
    Drawing *drawing = plot_add_part(plot);
    g_autoptr(GPtrArray) panels = g_ptr_array_new_with_free_func((GDestroyNotify)plot_free);
    ChartRequest request = *whole;
    request.continued_height = 0;
    request.panels = &whole->input;
    if (request.options.axis_max == 0 && !request.options.normalize)
        request.options.axis_max = heaviest_total(&whole->input);
    for (size_t i = 0; i < whole->input.count; i++) {
        const double top = i > 0 ? drawing->height + panel_gap(style) : 0;
        const double left_to_draw = (double)(whole->input.count - i);
        request.input = (ChartInput){&whole->input.profiles[i], 1, NULL};
        /* The last panel may hold an axis for all. */
        const double kept =
            left_to_draw > 1 && request.options.axis_max > 0 ? scale_axis_height(style) : 0;
        const double share = (whole->height - kept - top + panel_gap(style)) / left_to_draw;
        request.height = fmax(share - panel_gap(style) - style->row, min_chart_height(style));
        Plot *panel = plot_new();
        g_ptr_array_add(panels, panel);
        chart->draw(&request, panel);
        g_autofree char *measured = wording_measured(whole->input.profiles[i]);
        draw_panel_title(drawing, &request, top + style->line / 2,
                         whole->input.profiles[i]->input->name, measured);
        drawing_place(drawing, panel->parts->pdata[0], (Point){0, top + style->row});
    }
    gather_legends_and_notes(plot, panels, &whole->input);
}

static void draw_with_gone(const Chart *chart, ChartRequest request, Plot *plot)
{
    const double spare = request.height - min_chart_height(request.style);
    g_autoptr(Drawing) gone =
        gone_draw(&request, fmin(spare, fmax(0.28 * request.height, 2.5 * request.style->row)));
    request.height -= gone->height;
    request.continued_height -= request.continued_height > 0 ? gone->height : 0;
    chart->draw(&request, plot);
    Drawing *last = plot->parts->pdata[plot->parts->len - 1];
    drawing_place(last, gone, (Point){0, last->height});
    gone_add_note(request.input.comparison, plot);
}

Plot *panels_draw(const Chart *chart, ChartRequest request)
{
    const ChartInput *input = &request.input;
    g_autoptr(Labeler) own = request.labeler ? NULL : chart_input_labeler_new(input, request.style);
    request.labeler = own ? own : request.labeler;

    Plot *plot = plot_new();
    if (has_panels(chart, &request))
        draw_panels(chart, &request, plot);
    else if (input->comparison && !chart->takes_series && !request.omits_gone)
        draw_with_gone(chart, request, plot);
    else
        chart->draw(&request, plot);
    return plot;
}
