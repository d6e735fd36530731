#include "layout/graph/picture.h"

#include "layout/graph/curves.h"

#include <math.h>

typedef struct {
    const GraphLayout *layout;
    const Style *style;
    Drawing *drawing;
    Plot *plot;
    double darkest; /* the self, or in a comparison the change, that has the full colour */
    bool is_muted;  /* something is highlighted */
} Painter;

/* The largest self weight, but at least 15% of the whole, so that a hottest function of 2% stays
 * pale. Panels all take 50%, so that a shade means the same in each. In a comparison, the largest
 * change. */
static double find_darkest(const GraphLayout *layout, const ChartRequest *request)
{
    const CallGraph *graph = layout->graph;
    const bool is_panel = request->options.axis_max > 0 || request->options.normalize;
    if (is_panel && !graph->comparison)
        return 0.5 * layout->full_weight;
    double darkest = graph->comparison ? 0 : 0.15 * layout->full_weight;
    for (size_t i = 0; i < graph->function_count; i++) {
        const GraphFunction *function = &graph->functions[i];
        darkest = fmax(darkest, graph->comparison ? fabs(graph_function_real_change(function))
                                                  : function->weight.self);
    }
    return darkest;
}

/* `part` is of the darkest self. Beside a highlight, which is dark, only the paler half of the
 * shades is used. */
static Paint self_paint(const Painter *painter, double part)
{
    const Theme *theme = painter->style->theme;
    const double amount = pow(fmin(part, 1), 0.65) * (painter->is_muted ? 0.55 : 1);
    const Color faintest = color_mix(theme->background, theme->total, 0.17);
    return (Paint){amount < 0.5 ? color_mix(faintest, theme->total, 2 * amount)
                                : color_mix(theme->total, theme->self, 2 * amount - 1),
                   HATCH_NONE};
}

static Paint wait_paint(const Painter *painter, FrameKind kind)
{
    const Theme *theme = painter->style->theme;
    const Paint paint = theme_kind_paint(theme, kind);
    return painter->is_muted ? theme_muted(theme, paint) : paint;
}

static void add_waits_to_legend(const Painter *painter)
{
    const CallGraph *graph = painter->layout->graph;
    for (FrameKind kind = KIND_ASLEEP; kind <= KIND_RUNNABLE && !graph->comparison; kind++) {
        for (size_t i = 0; i < graph->function_count; i++) {
            if (graph->functions[i].symbol->kind == kind)
                plot_add_legend(painter->plot, kind_name(kind), wait_paint(painter, kind));
        }
    }
}

static Paint paint_of(const Painter *painter, const GraphFunction *function)
{
    const Theme *theme = painter->style->theme;
    const CallGraph *graph = painter->layout->graph;
    if (function->is_highlighted)
        return (Paint){theme->highlight, HATCH_NONE};
    if (graph->comparison) {
        const Paint paint =
            theme_change_paint(theme, graph_function_real_change(function), painter->darkest);
        return graph_function_is_new(function) ? plot_mark_new(painter->plot, theme, paint) : paint;
    }
    const FrameKind kind = function->symbol->kind;
    if (kind_is_wait(kind))
        return wait_paint(painter, kind);
    if (kind != KIND_COMMAND ||
        painter->layout->texts[function - graph->functions].has_notable_self)
        return self_paint(painter, function->weight.self / painter->darkest);
    /* In grey, any shade would read as self. */
    const Paint paint =
        theme->is_grey ? (Paint){theme->background, HATCH_FALLING} : theme_neutral_paint(theme);
    plot_add_legend(painter->plot, kind_name(KIND_COMMAND), paint);
    return paint;
}

/* Returns the label. */
static ItemId draw_row_text(const Painter *painter, const BoxText *text, Box row, Paint paint,
                            bool is_alone)
{
    const Style *style = painter->style;
    const Color ink = theme_ink_on(style->theme, paint.fill);
    const bool is_centered = is_alone && row.height > style->row;
    const double inset = is_centered ? row.width / 2 : BOX_PADDING * style->font_size;
    draw_text_on(painter->drawing, style,
                 (Point){row.x + row.width - inset, row.y + row.height - style->row / 2},
                 (Pen){theme_soft_ink_on(style->theme, paint.fill),
                       .align = is_centered ? ALIGN_CENTER : ALIGN_RIGHT},
                 text->numbers.text, row, paint);
    return draw_text_on(painter->drawing, style, (Point){row.x + inset, row.y + style->row / 2},
                        (Pen){ink, text->face, .align = is_centered ? ALIGN_CENTER : ALIGN_LEFT},
                        text->label.text, row, paint);
}

static void draw_cause_outline(const Painter *painter, Box box)
{
    const Style *style = painter->style;
    const double thickness = 0.14 * style->font_size;
    const Point from = {box.x + thickness / 2, box.y + thickness / 2};
    const Point to = {from.x + box.width - thickness, from.y + box.height - thickness};
    const PathStep steps[] = {{STEP_MOVE, .to = from},
                              {STEP_LINE, .to = {to.x, from.y}},
                              {STEP_LINE, .to = to},
                              {STEP_LINE, .to = {from.x, to.y}},
                              {.kind = STEP_CLOSE}};
    drawing_add_path(painter->drawing, steps, G_N_ELEMENTS(steps), (Stroke){thickness, DASH_NONE},
                     style->theme->ink);
}

static void draw_box(const Painter *painter, size_t box)
{
    const GraphLayout *layout = painter->layout;
    const Style *style = painter->style;
    const Theme *theme = style->theme;
    Box row = layout_box(layout, box);
    const bool is_alone = layout->next_in_box[layout->nodes[box].first_function] == NO_INDEX;
    for (size_t at = layout->nodes[box].first_function; at != NO_INDEX;
         at = layout->next_in_box[at]) {
        const GraphFunction *function = &layout->graph->functions[at];
        const Paint paint = paint_of(painter, function);
        row.height = box_text_height(style, &layout->texts[at], row.width);
        /* Two rows share the line between them. */
        Box area = row;
        area.height += layout->next_in_box[at] == NO_INDEX ? 0 : style->hairline;
        draw_area(painter->drawing, style, area, paint);
        if (function->is_cause)
            draw_cause_outline(painter, area);
        else if (!theme->is_grey)
            draw_outline(painter->drawing, style, area, color_mix(paint.fill, theme->ink, 0.24));
        const ItemId label = draw_row_text(painter, &layout->texts[at], row, paint, is_alone);
        draw_tooltip(painter->drawing, layout->graph->profile, function->symbol->name,
                     function->weight.total, row, label);
        row.y += row.height;
    }
}

static Color color_of(const Painter *painter, const GraphCall *call)
{
    const Theme *theme = painter->style->theme;
    const GraphFunction *callee = &painter->layout->graph->functions[call->callee];
    if (callee->is_cause && call_graph_carries_change(painter->layout->graph, call))
        return theme_change_ink(theme, callee->change.percent);
    const double part = fmin(call->weight / painter->layout->full_weight, 1);
    return color_mix(theme->rule, theme->muted, 0.4 + 0.6 * sqrt(part));
}

/* `way` is the unit vector in which it points. */
static void draw_head(const Painter *painter, Point tip, Point way, double size, Color color)
{
    const Point base = {tip.x - size * way.x, tip.y - size * way.y};
    const Point side = {way.y * size / 2, way.x * size / 2};
    const PathStep steps[] = {{STEP_MOVE, .to = tip},
                              {STEP_LINE, .to = {base.x + side.x, base.y + side.y}},
                              {STEP_LINE, .to = {base.x - side.x, base.y - side.y}},
                              {.kind = STEP_CLOSE}};
    drawing_add_path(painter->drawing, steps, G_N_ELEMENTS(steps), (Stroke){0}, color);
}

static void draw_edge(const Painter *painter, const GraphEdge *edge)
{
    const GraphLayout *layout = painter->layout;
    const Color color = color_of(painter, edge->call);
    g_autoptr(GArray) steps = curves_trace(layout, edge);
    draw_path(painter->drawing, steps,
              (Stroke){edge->thickness, edge->call->is_indirect ? DASH_DOTTED : DASH_NONE}, color);
    draw_head(painter, curves_tip(layout, edge), (Point){0, edge->points_up ? -1 : 1},
              layout_head(layout, edge->thickness), color);
}

/* It has to fit beside a single row, so it is never as thick as the heaviest edges. */
static void draw_loop(const Painter *painter, size_t index)
{
    const GraphLayout *layout = painter->layout;
    const GraphCall *call = layout->nodes[index].loop;
    const Box box = layout_box(layout, index);
    const double thickness = fmin(layout_thickness(layout, call), layout_ems(layout, 0.18));
    const double head = layout_head(layout, thickness);
    const double side = box.x + box.width;
    const double turn = side + 0.9 * head;
    const double far = turn + (side + layout_ems(layout, LOOP_REACH) - turn) * 4 / 3;
    const double top = box.y + box.height / 2 - layout_ems(layout, 0.42);
    const double bottom = top + layout_ems(layout, 0.84);
    const PathStep steps[] = {{STEP_MOVE, .to = {side, bottom}},
                              {STEP_LINE, .to = {turn, bottom}},
                              {STEP_CURVE, {turn, top}, {{far, bottom}, {far, top}}}};
    drawing_add_path(painter->drawing, steps, G_N_ELEMENTS(steps),
                     (Stroke){thickness, call->is_indirect ? DASH_DOTTED : DASH_NONE},
                     color_of(painter, call));
    draw_head(painter, (Point){side, top}, (Point){-1, 0}, head, color_of(painter, call));
}

void picture_draw(const GraphLayout *layout, const ChartRequest *request, Drawing *drawing,
                  Plot *plot)
{
    const CallGraph *graph = layout->graph;
    const Painter painter = {layout,
                             layout->style,
                             drawing,
                             plot,
                             find_darkest(layout, request),
                             graph->functions[0].is_highlighted};
    if (graph->comparison) {
        plot_add_change_legend(plot, layout->style->theme);
    } else {
        plot_add_legend(plot, "low self", self_paint(&painter, 0));
        plot_add_legend(plot, "medium", self_paint(&painter, 0.3));
        plot_add_legend(plot, "high", self_paint(&painter, 1));
    }
    /* The main calls come first, and should lie on top. */
    for (size_t i = layout->edge_count; i-- > 0;)
        draw_edge(&painter, &layout->edges[i]);
    chart_begin_tooltips(drawing, "graph", graph->profile);
    for (size_t box = 0; box < layout->box_count; box++) {
        if (layout->nodes[box].loop)
            draw_loop(&painter, box);
        draw_box(&painter, box);
    }
    add_waits_to_legend(&painter);
}
