#include "cli/drawing.h"

#include "cli/messages.h"
#include "export/dot.h"
#include "layout/figure.h"
#include "layout/report/report.h"
#include "model/error.h"
#include "render/render.h"

Fonts *drawing_open_fonts(const Settings *settings, GError **error)
{
    Fonts *fonts = fonts_new(settings->font);
    if (!fonts && settings->font)
        fail(error, ERROR_USAGE,
             "the font “%s” is not installed; `fc-list : family` lists those that are",
             settings->font);
    else if (!fonts)
        fail(error, ERROR_OUTPUT, "no font is installed; install Roboto Condensed or any other");
    return fonts;
}

static Size size_of(const Settings *settings)
{
    const Size *preset = settings->command == COMMAND_REPORT ? size_named("a4") : &SIZES[0];
    Size size = settings->size ? *settings->size : *preset;
    if (settings->width > 0)
        size.width = settings->width;
    if (settings->height > 0)
        size.height = settings->height;
    if (settings->font_size > 0)
        size.font_size = settings->font_size;
    /* Gaps that were made for finer pixels would vanish here and there. */
    if (settings->dpi > 0)
        size.dpi = CLAMP(settings->dpi, 72, size.dpi);
    size.has_fixed_height |= settings->height > 0;
    size.margin = MIN(size.margin, MIN(size.width, size.height) / 12);
    return size;
}

/* The reproducible-builds convention, which Cairo does not follow by itself. */
static char *source_date(void)
{
    const char *epoch = g_getenv("SOURCE_DATE_EPOCH");
    gint64 seconds = 0;
    if (!epoch || !g_ascii_string_to_signed(epoch, 10, 0, G_MAXINT64, &seconds, NULL))
        return NULL;
    g_autoptr(GDateTime) date = g_date_time_new_from_unix_utc(seconds);
    return date ? g_date_time_format(date, "%Y-%m-%dT%H:%M:%SZ") : NULL;
}

/* At a paginated size, a PDF has its own layout, since only it can go on to further pages. */
typedef struct {
    const Settings *settings;
    Figure figure;
    Scene *scenes[2]; /* by `has_pages` */
    CallGraph *graph;
} Layouts;

static void layouts_clear(Layouts *layouts)
{
    for (size_t i = 0; i < G_N_ELEMENTS(layouts->scenes); i++)
        g_clear_pointer(&layouts->scenes[i], scene_free);
    g_clear_pointer(&layouts->graph, call_graph_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Layouts, layouts_clear)

static const Scene *scene_for(Layouts *layouts, OutputFormat format, GError **error)
{
    Figure *figure = &layouts->figure;
    figure->has_pages = format == OUTPUT_PDF && figure->style->size.is_paginated;
    Scene **scene = &layouts->scenes[figure->has_pages];
    if (!*scene && layouts->settings->command == COMMAND_REPORT)
        *scene = report_layout(figure, layouts->settings->reported_options->str, error);
    else if (!*scene)
        *scene = figure_layout(figure, figure->has_pages ? NULL : &layouts->graph, error);
    return *scene;
}

static bool fill_output(Layouts *layouts, Fonts *fonts, Output *output, GError **error)
{
    const Settings *settings = layouts->settings;
    const Scene *scene = scene_for(layouts, output->format, error);
    if (!scene)
        return false;
    g_autofree char *date = output->format == OUTPUT_PDF ? source_date() : NULL;
    const RenderOptions options = {settings->dpi > 0 ? settings->dpi
                                                     : layouts->figure.style->size.dpi,
                                   settings->svg_text, date};
    const char *fault = NULL;
    if (output->format == OUTPUT_DOT)
        export_dot(layouts->graph, scene->title, output->bytes);
    else if (output->format == OUTPUT_PDF)
        fault = render_pdf(scene, fonts, &options, output->bytes);
    else if (output->format == OUTPUT_PNG)
        fault = render_png(scene, fonts, &options, output->bytes);
    else
        fault = render_svg(scene, fonts, &options, output->bytes);
    return !fault || fail(error, ERROR_OUTPUT, "%s: %s",
                          output->path ? output->path : "standard output", fault);
}

bool drawing_run(Settings *settings, Fonts *fonts, ChartInput input, GArray *outputs,
                 GError **error)
{
    const Chart *chart = settings->chart ? settings->chart : chart_for(&input);
    const Profile *first = input.profiles[0];
    if (settings->command == COMMAND_FIGURE && !settings->chart &&
        !settings_fit_chart(settings, chart, error))
        return false;
    if (!chart->has_own_axis &&
        !chart_options_convert_axis(&settings->chart_options, first->metric.unit, first->total,
                                    error))
        return false;
    ChartOptions options = settings->chart_options;
    options.has_metric = settings->read.metric != NULL;
    options.has_unit = settings->read.unit || settings->read.better != BETTER_UNSTATED;
    options.has_subtitle = settings->subtitle != NULL;
    const Style style = style_new(size_of(settings), settings->theme, fonts_measurer(fonts));
    const Caption caption = {settings->title, settings->subtitle, settings->notes, settings->bare};
    g_auto(Layouts) layouts = {settings, .figure = {&style, chart, input, options, caption, false}};
    for (guint i = 0; i < outputs->len; i++) {
        if (!fill_output(&layouts, fonts, &g_array_index(outputs, Output, i), error))
            return false;
    }
    g_autofree char *missing = fonts_missing_warning(fonts);
    if (missing)
        warn("%s", missing);
    return true;
}
