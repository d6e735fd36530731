#include "layout/figure.h"

#include "layout/common/chart_block.h"
#include "layout/common/wording.h"
#include "model/error.h"

#include <math.h>

/* In ems. */
#define MIN_WIDTH 18

static bool check_units(const Figure *figure, GError **error)
{
    const Profile *first = figure->input.profiles[0];
    for (size_t i = 1; i < figure->input.count && !figure->options.normalize; i++) {
        const Profile *other = figure->input.profiles[i];
        if (other->metric.unit != first->metric.unit) {
            return fail(error, ERROR_INPUT,
                        "%s is in %s and %s is in %s, so they share no scale; compare their shares "
                        "with --normalize",
                        first->input->name, first->metric.unit, other->input->name,
                        other->metric.unit);
        }
        if (profile_events_differ(first, other)) {
            return fail(error, ERROR_INPUT,
                        "%s counts %s and %s counts %s, so they share no scale; compare their "
                        "shares with --normalize",
                        first->input->name, first->metric.name, other->input->name,
                        other->metric.name);
        }
    }
    return true;
}

static void add_without_advice(const ChartInput *input, NoteKind kind, GPtrArray *notes)
{
    const guint first = notes->len;
    chart_input_notes(input, kind, notes);
    for (guint i = first; i < notes->len; i++)
        note_drop_advice(notes->pdata[i]);
}

void figure_gather_notes(const Caption *caption, const ChartInput *input, GPtrArray *warnings,
                         GPtrArray *remarks)
{
    for (guint i = 0; caption->notes && i < caption->notes->len; i++)
        g_ptr_array_add(warnings, g_strdup(caption->notes->pdata[i]));
    if (caption->is_bare)
        return;
    chart_input_notes(input, NOTE_SELECTION, warnings);
    add_without_advice(input, NOTE_DAMAGE, warnings);
    add_without_advice(input, NOTE_LIMIT, remarks);
}

static ChartRequest request_for(const Figure *figure)
{
    const Size *size = &figure->style->size;
    const double height = size->height - 2 * size->margin;
    return (ChartRequest){
        .style = figure->style,
        .input = figure->input,
        .options = figure->options,
        .width = size->width - 2 * size->margin,
        .height = height,
        .continued_height = size->is_paginated && figure->has_pages ? height : 0,
        .fills = size->has_fixed_height && !size->is_paginated,
    };
}

static char *subtitle_of(const Figure *figure, bool has_own_title)
{
    const Caption *caption = &figure->caption;
    g_autofree char *own = caption->subtitle || caption->is_bare
                               ? NULL
                               : wording_subtitle(&figure->input, has_own_title);
    GString *line = g_string_new(own ? own : caption->subtitle);
    if (figure->input.comparison && !figure->chart->has_own_axis)
        wording_append(line, wording_change_meaning(figure->input.comparison));
    return g_string_free(line, false);
}

static Plot *draw_chart_block(const Figure *figure, const char *own_title)
{
    const Caption *caption = &figure->caption;
    const bool has_own_title =
        !caption->title && !caption->is_bare && !figure->style->size.is_captioned;
    g_autofree char *subtitle = subtitle_of(figure, has_own_title);
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GPtrArray) remarks = g_ptr_array_new_with_free_func(g_free);
    ChartBlock block = {
        .chart = figure->chart,
        .request = request_for(figure),
        .title = has_own_title ? own_title : caption->title,
        .subtitle = subtitle,
        .title_scale = figure->style->size.is_captioned ? 1.2 : 1.55,
        .shows_detail = !caption->is_bare,
        .is_bare = caption->is_bare,
        .warnings = warnings,
        .remarks = remarks,
    };
    figure_gather_notes(caption, &figure->input, warnings, remarks);
    return block.request.width >= MIN_WIDTH * figure->style->font_size ? chart_block_draw(&block)
                                                                       : NULL;
}

void number_pages(Scene *scene, const Style *style, const char *footer)
{
    const double margin = style->size.margin;
    const double y = scene->height - margin / 2;
    g_autoptr(Labeler) labeler = labeler_new(style);
    footer =
        label_text(labeler, footer, FACE_REGULAR, scene->width - 2 * margin - 8 * style->font_size);
    for (guint i = 0; i < scene->pages->len && margin >= style->row; i++) {
        g_autofree char *number = g_strdup_printf("%u of %u", i + 1, scene->pages->len);
        Drawing *page = scene->pages->pdata[i];
        if (footer)
            draw_text(page, style, (Point){margin, y}, (Pen){.color = style->theme->muted}, footer);
        draw_text(page, style, (Point){scene->width - margin, y},
                  (Pen){style->theme->muted, .align = ALIGN_RIGHT}, number);
    }
}

static Scene *put_on_pages(const Style *style, const Plot *plot, const char *title)
{
    const Size *size = &style->size;
    const double needed = ((const Drawing *)plot->parts->pdata[0])->height + 2 * size->margin;
    const double height =
        size->has_fixed_height ? size->height : fmin(style_snap(style, needed), size->height);
    Scene *scene = scene_new(title, size->width, height, style->theme->background);
    for (guint i = 0; i < plot->parts->len; i++)
        drawing_place(scene_add_page(scene), plot->parts->pdata[i],
                      (Point){size->margin, size->margin});
    if (scene->pages->len > 1)
        number_pages(scene, style, title);
    return scene;
}

Scene *figure_layout(const Figure *figure, CallGraph **shown, GError **error)
{
    if (!figure->chart->check(&figure->input, &figure->options, error) ||
        !check_units(figure, error))
        return NULL;
    g_autofree char *own_title = wording_title(&figure->input);
    g_autoptr(Plot) plot = draw_chart_block(figure, own_title);
    if (!plot) {
        fail(error, ERROR_USAGE,
             "the figure is too small for its %g pt type%s; give a larger --size, --width or "
             "--height, or a smaller --font-size%s",
             figure->style->font_size, figure->input.count > 1 ? " and this many inputs" : "",
             figure->input.count > 1 && !figure->chart->takes_series
                 ? ", or draw a bar for each input with `breakdown`"
                 : "");
        return NULL;
    }
    if (figure->options.legend == LEGEND_ONLY && plot->legend->len == 0) {
        fail(error, ERROR_USAGE, "this figure has no legend; leave out --legend only");
        return NULL;
    }
    if (shown)
        *shown = g_steal_pointer(&plot->graph);
    return put_on_pages(figure->style, plot,
                        figure->caption.title ? figure->caption.title : own_title);
}
