#include "layout/graph/picture.h"

#include "layout/graph/curves.h"

#include <math.h>

typedef struct {
    const Diagram *diagram;
    const Style *style;
    Drawing *drawing;
    Plot *plot;
    double darkest; /* the self, or in a comparison the change, that has the full colour */
    bool is_muted;  /* something is highlighted */
} Painting;

static double change_of(const CallGraph *graph, const GraphFunction *function)
{
    return comparison_change(graph->comparison, function->before.total, function->weight.total);
}

/* A flat profile should look flat, and panels must not each have a scale of their own. */
static double find_darkest(const Diagram *diagram, const ChartRequest *request)
{
    const CallGraph *graph = diagram->graph;
    const bool is_panel = request->options.axis_max > 0 || request->options.normalize;
    if (is_panel && !graph->comparison)
        return 0.5 * diagram->full_weight;
    double darkest = graph->comparison ? 0 : 0.15 * diagram->full_weight;
    for (size_t i = 0; i < graph->function_count; i++) {
        const GraphFunction *function = &graph->functions[i];
        darkest = fmax(darkest, graph->comparison ? fabs(change_of(graph, function))
                                                  : function->weight.self);
    }
    return darkest;
}

/* `part` is of the darkest self. A highlight must stand out, so then the scale ends earlier. */
static Paint self_paint(const Painting *painting, double part)
{
    const Theme *theme = painting->style->theme;
    const double amount = pow(fmin(part, 1), 0.65) * (painting->is_muted ? 0.55 : 1);
    const Color faintest = color_mix(theme->background, theme->total, 0.17);
    return (Paint){amount < 0.5 ? color_mix(faintest, theme->total, 2 * amount)
                                : color_mix(theme->total, theme->self, 2 * amount - 1),
                   HATCH_NONE};
}

static Paint paint_of(const Painting *painting, const GraphFunction *function)
{
    const Theme *theme = painting->style->theme;
    const CallGraph *graph = painting->diagram->graph;
    if (function->is_highlighted)
        return (Paint){theme->highlight, HATCH_NONE};
    if (graph->comparison) {
        Paint paint = theme_change_paint(theme, change_of(graph, function), painting->darkest);
        if (function->before.total == 0) {
            paint.hatch = HATCH_RISING;
            plot_add_legend(painting->plot, "new",
                            (Paint){theme_change_paint(theme, 40, 100).fill, HATCH_RISING});
        }
        return paint;
    }
    if (function->symbol->kind != KIND_COMMAND || function->weight.self > 0)
        return self_paint(painting, function->weight.self / painting->darkest);
    /* In grey, any shade would read as self. */
    const Paint paint = theme->is_grey ? (Paint){theme->background, HATCH_FALLING}
                                       : (Paint){theme->kinds[KIND_COMMAND].from, HATCH_NONE};
    plot_add_legend(painting->plot, kind_name(KIND_COMMAND), paint);
    return paint;
}

/* Returns the label. */
static ItemId draw_row_text(const Painting *painting, const BoxText *text, Box row, Color fill,
                            bool is_alone)
{
    const Style *style = painting->style;
    const Color ink = theme_ink_on(style->theme, fill);
    const Color softer = color_mix(ink, fill, 0.28);
    const bool is_centered = is_alone && row.height > style->row;
    const double inset = is_centered ? row.width / 2 : BOX_PADDING * style->font_size;
    draw_text(painting->drawing, style,
              (Point){row.x + row.width - inset, row.y + row.height - style->row / 2},
              (Pen){color_contrast(softer, fill) >= 4.6 ? softer : ink,
                    .align = is_centered ? ALIGN_CENTER : ALIGN_RIGHT},
              text->figures.text);
    return draw_text(painting->drawing, style, (Point){row.x + inset, row.y + style->row / 2},
                     (Pen){ink, text->face, .align = is_centered ? ALIGN_CENTER : ALIGN_LEFT},
                     text->label);
}

static void draw_box(const Painting *painting, size_t box)
{
    const Diagram *diagram = painting->diagram;
    const Style *style = painting->style;
    const Theme *theme = style->theme;
    Box row = diagram_box(diagram, box);
    const bool is_alone = diagram->next_in_box[diagram->spots[box].first_function] == NO_INDEX;
    for (size_t at = diagram->spots[box].first_function; at != NO_INDEX;
         at = diagram->next_in_box[at]) {
        const GraphFunction *function = &diagram->graph->functions[at];
        const Paint paint = paint_of(painting, function);
        row.height = box_text_height(style, &diagram->texts[at], row.width);
        /* Two rows share the line between them. */
        Box area = row;
        area.height += diagram->next_in_box[at] == NO_INDEX ? 0 : style->hairline;
        draw_area(painting->drawing, style, area, paint);
        if (!theme->is_grey)
            draw_outline(painting->drawing, style, area, color_mix(paint.fill, theme->ink, 0.24));
        const ItemId label =
            draw_row_text(painting, &diagram->texts[at], row, paint.fill, is_alone);
        draw_tooltip(painting->drawing, diagram->graph->profile, function->symbol->name,
                     function->weight.total, row, label);
        row.y += row.height;
    }
}

static Color color_of(const Painting *painting, const GraphCall *call)
{
    const Theme *theme = painting->style->theme;
    const double part = fmin(call->weight / painting->diagram->full_weight, 1);
    return color_mix(theme->rule, theme->muted, 0.4 + 0.6 * sqrt(part));
}

/* `way` is the unit vector in which it points. */
static void draw_head(const Painting *painting, Point tip, Point way, double size, Color color)
{
    const Point base = {tip.x - size * way.x, tip.y - size * way.y};
    const Point side = {way.y * size / 2, way.x * size / 2};
    const PathStep steps[] = {{STEP_MOVE, .to = tip},
                              {STEP_LINE, .to = {base.x + side.x, base.y + side.y}},
                              {STEP_LINE, .to = {base.x - side.x, base.y - side.y}},
                              {.kind = STEP_CLOSE}};
    drawing_add_path(painting->drawing, steps, G_N_ELEMENTS(steps), (Stroke){0}, color);
}

static void draw_arrow(const Painting *painting, const Arrow *arrow)
{
    const Diagram *diagram = painting->diagram;
    const Color color = color_of(painting, arrow->call);
    g_autoptr(GArray) steps = curves_trace(diagram, arrow);
    drawing_add_path(painting->drawing, &g_array_index(steps, PathStep, 0), steps->len,
                     (Stroke){arrow->thickness, arrow->call->is_indirect}, color);
    draw_head(painting, curves_tip(diagram, arrow), (Point){0, arrow->points_up ? -1 : 1},
              diagram_head(diagram, arrow->thickness), color);
}

/* It has to fit beside a single row, so it is never as thick as the heaviest arrows. */
static void draw_loop(const Painting *painting, size_t index)
{
    const Diagram *diagram = painting->diagram;
    const GraphCall *call = diagram->spots[index].loop;
    const Box box = diagram_box(diagram, index);
    const double thickness = fmin(diagram_thickness(diagram, call), diagram_ems(diagram, 0.18));
    const double head = diagram_head(diagram, thickness);
    const double side = box.x + box.width;
    const double turn = side + 0.9 * head;
    const double far = turn + (side + diagram_ems(diagram, LOOP_REACH) - turn) * 4 / 3;
    const double top = box.y + box.height / 2 - diagram_ems(diagram, 0.42);
    const double bottom = top + diagram_ems(diagram, 0.84);
    const PathStep steps[] = {{STEP_MOVE, .to = {side, bottom}},
                              {STEP_LINE, .to = {turn, bottom}},
                              {STEP_CURVE, {turn, top}, {{far, bottom}, {far, top}}}};
    drawing_add_path(painting->drawing, steps, G_N_ELEMENTS(steps),
                     (Stroke){thickness, call->is_indirect}, color_of(painting, call));
    draw_head(painting, (Point){side, top}, (Point){-1, 0}, head, color_of(painting, call));
}

void picture_draw(const Diagram *diagram, const ChartRequest *request, Drawing *drawing, Plot *plot)
{
    const CallGraph *graph = diagram->graph;
    const Painting painting = {diagram,
                               diagram->style,
                               drawing,
                               plot,
                               find_darkest(diagram, request),
                               graph->functions[0].is_highlighted};
    if (graph->comparison) {
        plot_add_change_legend(plot, diagram->style->theme);
    } else {
        plot_add_legend(plot, "low self", self_paint(&painting, 0));
        plot_add_legend(plot, "medium", self_paint(&painting, 0.3));
        plot_add_legend(plot, "high", self_paint(&painting, 1));
    }
    /* The main calls come first, and should lie on top. */
    for (size_t i = diagram->arrow_count; i-- > 0;)
        draw_arrow(&painting, &diagram->arrows[i]);
    chart_begin_tooltips(drawing, "graph", graph->profile);
    for (size_t box = 0; box < diagram->box_count; box++) {
        if (diagram->spots[box].loop)
            draw_loop(&painting, box);
        draw_box(&painting, box);
    }
}
