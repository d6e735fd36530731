#include "layout/flame/paint.h"

#include "layout/common/coloring.h"
#include "layout/flame/frames.h"

#include <math.h>

/* In percent of the width: a flat profile has no frame at full strength. */
#define MIN_STRONGEST_SELF 15.0

typedef struct {
    const FlameLayout *layout;
    const Style *style;
    Drawing *drawing;
    Plot *plot;
    Coloring coloring;
    double strongest; /* the own width, or the change, that has the full colour */
    bool has_hot_spot;
} FramePainter;

/* The whole of a frame's place, gaps included. */
static Box place_of(const FlameLayout *layout, const FlameFrame *frame)
{
    return (Box){frame->x, flame_y(layout, layout->is_icicle ? frame->level : frame_top(frame)),
                 frame->width, frame->height};
}

static bool is_stripe(const FramePainter *painter, const FlameFrame *frame)
{
    return frame->height < painter->style->row / 2;
}

/* Gaps part the frames. Where a grey theme outlines them, each outline lies on its neighbour's. */
static Box body_of(const FramePainter *painter, const FlameFrame *frame)
{
    const FlameLayout *layout = painter->layout;
    const double line = painter->style->hairline;
    const bool is_outlined = painter->style->theme->is_grey && !is_stripe(painter, frame);
    Box box = place_of(layout, frame);
    if (box.x + box.width <= layout->request->width - line)
        box.width += is_outlined ? line : -line;
    box.width = fmax(box.width, line);
    box.x = fmin(box.x, layout->request->width - box.width);
    const double gap = is_outlined ? -line : frame->height > 1.99 * line ? line : 0;
    box.y += layout->is_icicle ? gap : 0;
    box.height -= gap;
    return box;
}

/* 0 for one within noise. */
static double change_of(const FlameLayout *layout, const FlameFrame *frame)
{
    const Change change = comparison_of_node(layout->comparison, frame->node);
    return change.stands_out ? change.percent : 0;
}

static Paint change_paint(FramePainter *painter, const FlameFrame *frame)
{
    const Theme *theme = painter->style->theme;
    const double change = change_of(painter->layout, frame);
    /* Grey is for noise alone, so even a small change has a tint. */
    const double tinted = copysign(fmax(fabs(change), 0.1 * fmax(painter->strongest, 10)), change);
    const Paint paint = theme_change_paint(theme, change != 0 ? tinted : 0, painter->strongest);
    if (change > 0 && !is_stripe(painter, frame) &&
        comparison_total_before(painter->layout->comparison, frame->node) == 0)
        return plot_mark_new(painter->plot, theme, paint);
    return paint;
}

static Paint paint_of(FramePainter *painter, const FlameFrame *frame)
{
    const Theme *theme = painter->style->theme;
    if (!frame->symbol)
        return (Paint){theme->pale, HATCH_NONE};
    if (frame->is_match)
        return (Paint){theme->highlight, HATCH_NONE};
    if (painter->layout->comparison)
        return change_paint(painter, frame);
    const Paint paint = coloring_paint(&painter->coloring, frame->symbol, frame->node);
    if (painter->layout->matches || painter->layout->is_over_time || painter->coloring.categories ||
        frame->symbol->kind >= KIND_COMMAND)
        return paint;
    const double strength = pow(frame_own_width(painter->layout, frame) / painter->strongest, 0.6);
    painter->has_hot_spot |= strength >= HOT_STRENGTH;
    /* The gaps between stripes make them look paler than they are. */
    return theme_with_strength(theme, paint,
                               is_stripe(painter, frame) ? fmax(strength, 0.3) : strength);
}

static void draw_stripe(const FramePainter *painter, Box body, Color fill)
{
    const Theme *theme = painter->style->theme;
    /* With no outline, the palest fills would vanish. */
    const bool is_faint = color_contrast(fill, theme->background) < (theme->is_grey ? 1.6 : 1.25);
    drawing_add_rect(painter->drawing, body,
                     is_faint ? color_mix(fill, theme->ink, theme->is_grey ? 0.2 : 0.07) : fill);
}

static ItemId draw_inside(const FramePainter *painter, const FlameFrame *frame, Box body, Pen pen,
                          Color fill)
{
    const Style *style = painter->style;
    const double extra =
        label_extra_height(style, frame->label) + (frame->figure_has_line ? style->label_line : 0);
    const double first_middle = body.y + (body.height - extra) / 2;
    const double width = frame->width - style->hairline;
    const double padding =
        fmin(flame_ems(painter->layout, TEXT_PADDING), (width - frame->label.width) / 2);
    const ItemId label = draw_text(
        painter->drawing, style, (Point){frame->x + padding, first_middle}, pen, frame->label.text);
    if (frame->figure) {
        const Pen figure_pen = {frame->symbol ? theme_soft_ink_on(style->theme, fill) : pen.color,
                                .align = ALIGN_RIGHT};
        const double right = frame->x + width - flame_ems(painter->layout, TEXT_PADDING);
        draw_text(painter->drawing, style, (Point){right, first_middle + extra}, figure_pen,
                  frame->figure);
    }
    return label;
}

/* It starts at the caller's end in a flame graph, and ends there in an icicle. */
static ItemId draw_upright(const FramePainter *painter, const FlameFrame *frame, Box body, Pen pen)
{
    const Style *style = painter->style;
    const double padding = flame_ems(painter->layout, TEXT_PADDING);
    const Point at = {body.x + (body.width - label_extra_height(style, frame->label)) / 2,
                      painter->layout->is_icicle ? body.y + padding + frame->label.width
                                                 : body.y + body.height - padding};
    pen.is_upright = true;
    return draw_text(painter->drawing, style, at, pen, frame->label.text);
}

static ItemId draw_beside(const FramePainter *painter, const FlameFrame *frame, Box body)
{
    const Style *style = painter->style;
    const double middle = body.y + body.height / 2;
    const double length = flame_ems(painter->layout, 0.7 * SIDE_GAP);
    const double left = frame->place == LABEL_AT_RIGHT ? body.x + body.width : body.x - length;
    draw_horizontal_rule(painter->drawing, style, left, left + length, middle, style->theme->muted);
    return draw_text(painter->drawing, style, (Point){side_label_x(painter->layout, frame), middle},
                     (Pen){style->theme->ink, .face = frame_face(frame)}, frame->label.text);
}

static ItemId draw_label(const FramePainter *painter, const FlameFrame *frame, Box body, Color fill)
{
    const Theme *theme = painter->style->theme;
    if (frame->place == LABEL_NONE)
        return NO_ITEM;
    const Pen pen = {frame->symbol ? theme_ink_on(theme, fill) : theme->muted,
                     .face = frame_face(frame)};
    if (frame->place == LABEL_INSIDE)
        return draw_inside(painter, frame, body, pen, fill);
    return frame->place == LABEL_UPRIGHT ? draw_upright(painter, frame, body, pen)
                                         : draw_beside(painter, frame, body);
}

static void add_tooltip(const FramePainter *painter, const FlameFrame *frame, ItemId label)
{
    const FlameLayout *layout = painter->layout;
    Drawing *drawing = painter->drawing;
    draw_tooltip(drawing, layout->profile, frame->symbol ? frame->symbol->name : "[smaller]",
                 frame->weight, place_of(layout, frame), label);
    drawing_add_datum(drawing, "depth", number_plain(frame->depth).text);
    drawing_add_datum(drawing, "weight", number_plain(frame->weight).text);
    if (!frame->symbol) {
        drawing_add_datum(drawing, "pale", number_plain(frame->thin_count).text);
        return;
    }
    if (frame->symbol->kind != KIND_UNSTATED)
        drawing_add_datum(drawing, "kind", kind_name(frame->symbol->kind));
    if (frame->symbol->qualifier)
        drawing_add_datum(drawing, "in", frame->symbol->qualifier);
    if (frame->is_joined)
        drawing_add_datum(drawing, "joined", "1");
    if (frame->is_cut) {
        drawing_add_datum(drawing, "cut", "1");
        drawing_add_datum(drawing, "self", number_plain(frame->self).text);
    }
}

static void draw_cut_mark(const FramePainter *painter, Box body)
{
    const double line = painter->style->hairline;
    const double thickness = cut_mark_height(painter->layout) - line;
    const double y =
        painter->layout->is_icicle ? body.y + body.height + line : body.y - line - thickness;
    drawing_add_rect(painter->drawing, (Box){body.x, y, body.width, thickness},
                     painter->style->theme->muted);
    plot_explain(painter->plot, "Stacks continue past the dashes.");
}

static void draw_frame(FramePainter *painter, const FlameFrame *frame)
{
    const Box body = body_of(painter, frame);
    const Paint paint = paint_of(painter, frame);
    if (frame->symbol || frame->width >= frames_min_width(painter->style)) {
        if (is_stripe(painter, frame))
            draw_stripe(painter, body, paint.fill);
        else
            draw_area(painter->drawing, painter->style, body, paint);
    }
    if (frame->is_cause)
        draw_outline(painter->drawing, painter->style, body, painter->style->theme->ink);
    if (frame->is_cut)
        draw_cut_mark(painter, body);
    add_tooltip(painter, frame, draw_label(painter, frame, body, paint.fill));
}

/* A thin match lies under the gaps of its neighbours, so it is painted again, a little larger. */
static void redraw_thin_match(const FramePainter *painter, const FlameFrame *frame)
{
    const double min_side = 2 * painter->style->hairline;
    Box body = body_of(painter, frame);
    if (body.width >= 2 * min_side && body.height >= 2 * min_side)
        return;
    body.width = fmax(body.width, min_side);
    body.y -= fmax(1.5 * min_side - body.height, 0) / 2;
    body.height = fmax(body.height, 1.5 * min_side);
    body.x = fmin(body.x, painter->layout->request->width - body.width);
    drawing_add_rect(painter->drawing, body, painter->style->theme->highlight);
}

static double find_strongest(const FlameLayout *layout)
{
    double strongest = layout->comparison ? 0 : layout->request->width * MIN_STRONGEST_SELF / 100;
    for (FrameId id = 0; id < layout->frames->len; id++) {
        const FlameFrame *frame = flame_frame(layout, id);
        if (frame->is_cause)
            return fabs(change_of(layout, frame));
        if (frame->symbol)
            strongest = fmax(strongest, layout->comparison ? fabs(change_of(layout, frame))
                                                           : frame_own_width(layout, frame));
    }
    return strongest;
}

/* Under a caption every line counts, and a stronger colour is understood without words. */
static void explain_strength(const Style *style, Plot *plot)
{
    if (style->theme->is_grey)
        plot_add_legend(plot, "hot spot", theme_with_strength(style->theme, (Paint){0}, 1));
    else if (!style->size.is_captioned)
        plot_explain(plot, "A stronger colour means more weight in the frame itself.");
}

void paint_frames(const FlameLayout *layout, Drawing *drawing, Plot *plot)
{
    FramePainter painter = {
        layout, layout->style, drawing, plot, coloring_new(layout->request), find_strongest(layout),
        false};
    painter.coloring.is_muted = layout->matches != NULL;
    if (layout->comparison)
        plot_add_change_legend(plot, layout->style->theme);
    for (FrameId id = 0; id < layout->frames->len; id++)
        draw_frame(&painter, flame_frame(layout, id));
    for (FrameId id = 0; id < layout->frames->len; id++) {
        if (flame_frame(layout, id)->is_match)
            redraw_thin_match(&painter, flame_frame(layout, id));
    }
    coloring_add_legend(&painter.coloring, plot);
    coloring_clear(&painter.coloring);
    if (painter.has_hot_spot)
        explain_strength(layout->style, plot);
}
