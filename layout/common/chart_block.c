#include "layout/common/chart_block.h"

#include "layout/common/heading.h"
#include "layout/common/panels.h"
#include "layout/common/paragraph.h"
#include "layout/common/wording.h"

#include <math.h>

static GPtrArray *all_notes(const ChartBlock *block, const Plot *plot)
{
    GPtrArray *notes = g_ptr_array_new();
    if (block->warnings)
        g_ptr_array_extend(notes, block->warnings, NULL, NULL);
    for (guint i = 0; !block->is_bare && i < plot->notes->len; i++)
        g_ptr_array_add(notes, g_array_index(plot->notes, PlotNote, i).text);
    if (block->remarks)
        g_ptr_array_extend(notes, block->remarks, NULL, NULL);
    return notes;
}

static char *join_notes(const GPtrArray *notes, guint count)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < count; i++)
        g_string_append(g_string_append(text, i > 0 ? " " : ""), notes->pdata[i]);
    if (count < notes->len)
        g_string_append_printf(text, " (%u more %s at a larger size.)", notes->len - count,
                               count + 1 == notes->len ? "note" : "notes");
    return g_string_free(text, false);
}

/* As one paragraph in at most `height`, which loses whole notes from its end to fit. */
static Drawing *draw_notes(const ChartBlock *block, const Plot *plot, double height)
{
    const Style *style = block->request.style;
    const Pen pen = {.color = style->theme->muted};
    const double gap = style_snap(style, (style->size.is_captioned ? 0.3 : 0.8) * style->font_size);
    const size_t max_lines = (size_t)fmax((height - gap) / style->line, 1);
    g_autoptr(GPtrArray) notes = all_notes(block, plot);
    Drawing *drawing = drawing_new();
    for (guint count = MIN(notes->len, 40); count > 0; count--) {
        g_autofree char *text = join_notes(notes, count);
        g_autoptr(GPtrArray) lines =
            paragraph_wrap(style, pen, text, block->request.width, max_lines + 1);
        if (lines->len <= max_lines || count == 1) {
            const Box box = {0, gap, block->request.width, (double)max_lines * style->line};
            drawing->height = gap + draw_paragraph(drawing, style, box, pen, text);
            break;
        }
    }
    return drawing;
}

static Drawing *draw_heading(const ChartBlock *block, const Plot *plot)
{
    const ChartInput *input = &block->request.input;
    const bool color_is_data =
        plot->needs_legend || input->comparison || (input->count > 1 && block->chart->takes_series);
    g_autoptr(GString) subtitle =
        g_string_new(block->shows_detail && plot->is_detail_alone ? "" : block->subtitle);
    if (block->shows_detail)
        wording_append(subtitle, plot->detail);
    const LegendChoice choice = block->request.options.legend;
    const bool has_legend =
        choice == LEGEND_AS_NEEDED ? !block->is_bare || color_is_data : choice != LEGEND_NONE;
    const Heading heading = {block->title, subtitle->str, has_legend ? plot->legend : NULL,
                             block->title_scale};
    return heading_draw(block->request.style, &heading, block->request.width);
}

typedef struct {
    Drawing *heading;
    Drawing *notes;
} HeadingAndNotes;

static void heading_and_notes_clear(HeadingAndNotes *around)
{
    g_clear_pointer(&around->heading, drawing_free);
    g_clear_pointer(&around->notes, drawing_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HeadingAndNotes, heading_and_notes_clear)

static HeadingAndNotes draw_heading_and_notes(const ChartBlock *block, const Plot *plot)
{
    const ChartRequest *request = &block->request;
    Drawing *heading = draw_heading(block, plot);
    const double spare =
        request->height - heading->height - panels_min_height(block->chart, request);
    const double max_notes = fmax(0.24 * request->height, 3 * request->style->row);
    return (HeadingAndNotes){heading, draw_notes(block, plot, fmin(spare, max_notes))};
}

static bool fits(const ChartRequest *room, const Plot *plot, const HeadingAndNotes *around)
{
    const Drawing *first = plot->parts->pdata[0];
    const Drawing *last = plot->parts->pdata[plot->parts->len - 1];
    const double first_height = around->heading->height + first->height;
    if (first == last)
        return first_height + around->notes->height <= room->height + 0.01;
    return first_height <= room->height + 0.01 &&
           last->height + around->notes->height <= room->continued_height + 0.01;
}

static void assemble(Plot *plot, HeadingAndNotes *around)
{
    Drawing *last = plot->parts->pdata[plot->parts->len - 1];
    drawing_place(last, around->notes, (Point){0, last->height});
    g_autoptr(Drawing) first = plot->parts->pdata[0];
    drawing_place(around->heading, first, (Point){0, around->heading->height});
    plot->parts->pdata[0] = g_steal_pointer(&around->heading);
}

static Plot *draw_legend_alone(const ChartBlock *block)
{
    const ChartRequest *request = &block->request;
    Plot *plot = panels_draw(block->chart, *request);
    g_ptr_array_set_size(plot->parts, 0);
    g_ptr_array_add(plot->parts, heading_draw(request->style, &(Heading){.legend = plot->legend},
                                              request->width));
    return plot;
}

/* The room for the chart depends on its legend and notes, and they depend on what it had room to
 * show. Each round only takes room away, so this ends; one or two rounds are usual. */
Plot *chart_block_draw(const ChartBlock *block)
{
    const ChartRequest *room = &block->request;
    ChartRequest request = *room;
    if (room->options.legend == LEGEND_ONLY &&
        room->height >= panels_min_height(block->chart, room))
        return draw_legend_alone(block);

    for (g_autoptr(Plot) plot = plot_new();;) {
        g_auto(HeadingAndNotes) around = draw_heading_and_notes(block, plot);
        if (plot->parts->len > 0 && fits(room, plot, &around)) {
            assemble(plot, &around);
            return g_steal_pointer(&plot);
        }
        const double left = room->height - around.heading->height - around.notes->height;
        request.height = left < request.height || plot->parts->len == 0
                             ? left
                             : request.height - room->style->row;
        if (request.continued_height > 0)
            request.continued_height =
                fmin(request.continued_height, room->continued_height - around.notes->height);
        if (request.height < panels_min_height(block->chart, room) - 0.01)
            return NULL;
        plot_free(plot);
        plot = panels_draw(block->chart, request);
    }
}
