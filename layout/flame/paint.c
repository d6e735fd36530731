#include "layout/flame/paint.h"

#include "layout/common/coloring.h"
#include "layout/flame/frames.h"
#include "layout/flame/outside_labels.h"

#include <math.h>

/* In percent of the width: a flat profile has no frame at full strength. */
#define MIN_STRONGEST_SELF 20.0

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
        frame->symbol->kind > KIND_COMMAND)
        return paint;
    if (frame->symbol->kind == KIND_COMMAND)
        return theme_with_strength(theme, paint, 0);
    /* A long name makes a small frame tall, which must not make it loud too. */
    const double loudness =
        frame->is_emphasized ? 1 : fmin(2 * painter->style->row / frame->height, 1);
    const double strength =
        pow(loudness * frame_own_width(painter->layout, frame) / painter->strongest, 0.7);
    painter->has_hot_spot |= strength >= HOT_STRENGTH;
    /* The gaps between stripes make them look paler than they are. */
    return theme_with_strength(theme, paint,
                               is_stripe(painter, frame) ? fmax(strength, 0.2) : strength);
}

static void draw_stripe(const FramePainter *painter, Box body, Color fill)
{
    const Theme *theme = painter->style->theme;
    /* With no outline, the palest fills would vanish. */
    const bool is_faint = color_contrast(fill, theme->background) < (theme->is_grey ? 1.6 : 1.25);
    drawing_add_rect(painter->drawing, body,
                     is_faint ? color_mix(fill, theme->ink, theme->is_grey ? 0.2 : 0.07) : fill);
}

/* A frame that is being labelled. */
typedef struct {
    const FlameFrame *frame;
    Box body;
    Paint paint;
    Pen pen;
} PaintedFrame;

/* At the right, or in the middle of a frame with no room to spare. */
static void draw_figure(const FramePainter *painter, const PaintedFrame *painted, double y)
{
    const Style *style = painter->style;
    const FlameFrame *frame = painted->frame;
    const bool is_soft = frame->symbol && !frame->is_emphasized;
    const Pen pen = {is_soft ? theme_soft_ink_on(style->theme, painted->paint.fill)
                             : painted->pen.color,
                     figure_face(frame), .align = ALIGN_RIGHT};
    const double width = frame->width - style->hairline;
    const double centred = (width - pen_width(style, pen, frame->figure)) / 2;
    const double padding = frame->place != LABEL_INSIDE
                               ? centred
                               : fmin(flame_ems(painter->layout, TEXT_PADDING), centred);
    draw_text_on(painter->drawing, style, (Point){frame->x + width - padding, y}, pen,
                 frame->figure, painted->body, painted->paint);
}

static ItemId draw_inside(const FramePainter *painter, const PaintedFrame *painted)
{
    const Style *style = painter->style;
    const FlameFrame *frame = painted->frame;
    const double extra =
        label_extra_height(style, frame->label) + (frame->figure_has_line ? style->label_line : 0);
    const double first_middle = painted->body.y + (painted->body.height - extra) / 2;
    const double padding = fmin(flame_ems(painter->layout, TEXT_PADDING),
                                (frame->width - style->hairline - frame->label.width) / 2);
    const ItemId label =
        draw_text_on(painter->drawing, style, (Point){frame->x + padding, first_middle},
                     painted->pen, frame->label.text, painted->body, painted->paint);
    if (frame->figure)
        draw_figure(painter, painted, first_middle + extra);
    return label;
}

/* The figure is at the caller's end, and the name starts there in a flame graph and ends there in
 * an icicle. */
static ItemId draw_upright(const FramePainter *painter, const PaintedFrame *painted)
{
    const Style *style = painter->style;
    const FlameFrame *frame = painted->frame;
    const Box body = painted->body;
    const bool is_icicle = painter->layout->is_icicle;
    const double inset =
        flame_ems(painter->layout, TEXT_PADDING) + (frame->figure ? style->label_line : 0);
    const Point at = {body.x + (body.width - label_extra_height(style, frame->label)) / 2,
                      is_icicle ? body.y + inset + frame->label.width
                                : body.y + body.height - inset};
    Pen pen = painted->pen;
    pen.is_upright = true;
    const ItemId label =
        draw_text_on(painter->drawing, style, at, pen, frame->label.text, body, painted->paint);
    const double middle = 0.55 * style->label_line;
    if (frame->figure)
        draw_figure(painter, painted, body.y + (is_icicle ? middle : body.height - middle));
    return label;
}

static ItemId draw_label(const FramePainter *painter, const FlameFrame *frame, Paint paint)
{
    const Theme *theme = painter->style->theme;
    if (frame->place == LABEL_NONE && !frame->figure)
        return NO_ITEM;
    if (frame->place == LABEL_OUTSIDE)
        return outside_label_draw(painter->layout, frame, painter->drawing);
    const Pen pen = {frame->symbol ? theme_ink_on(theme, paint.fill) : theme->muted,
                     .face = frame_face(frame)};
    const PaintedFrame painted = {frame, body_of(painter, frame), paint, pen};
    if (frame->place == LABEL_NONE) {
        draw_figure(painter, &painted, painted.body.y + painted.body.height / 2);
        return NO_ITEM;
    }
    return frame->place == LABEL_INSIDE ? draw_inside(painter, &painted)
                                        : draw_upright(painter, &painted);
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

/* Frames that are nearly the colour of the background would run together, gaps and all. */
static bool needs_edge(const FramePainter *painter, const FlameFrame *frame, Paint paint)
{
    const Theme *theme = painter->style->theme;
    return !theme->is_grey && painter->layout->comparison && frame->symbol &&
           paint.fill == theme->same;
}

static Paint draw_frame(FramePainter *painter, const FlameFrame *frame)
{
    const Style *style = painter->style;
    const Box body = body_of(painter, frame);
    const Paint paint = paint_of(painter, frame);
    if (!frame->symbol && frame->width < frames_min_width(style))
        return paint;
    if (is_stripe(painter, frame)) {
        draw_stripe(painter, body,
                    needs_edge(painter, frame, paint)
                        ? color_mix(paint.fill, style->theme->rule, 0.6)
                        : paint.fill);
    } else {
        draw_area(painter->drawing, style, body, paint);
        if (needs_edge(painter, frame, paint))
            draw_outline(painter->drawing, style, body, style->theme->rule);
    }
    if (frame->is_cause)
        draw_outline(painter->drawing, style, body, style->theme->ink);
    if (frame->is_cut)
        draw_cut_mark(painter, body);
    return paint;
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
    g_autofree Paint *paints = g_new(Paint, layout->frames->len + 1);
    for (FrameId id = 0; id < layout->frames->len; id++)
        paints[id] = draw_frame(&painter, flame_frame(layout, id));
    for (FrameId id = 0; id < layout->frames->len; id++) {
        if (flame_frame(layout, id)->is_match)
            redraw_thin_match(&painter, flame_frame(layout, id));
    }
    /* The line of a label outside runs over the frames above its own. */
    for (FrameId id = 0; id < layout->frames->len; id++) {
        const FlameFrame *frame = flame_frame(layout, id);
        add_tooltip(&painter, frame, draw_label(&painter, frame, paints[id]));
    }
    coloring_add_legend(&painter.coloring, plot);
    coloring_clear(&painter.coloring);
    if (painter.has_hot_spot)
        explain_strength(layout->style, plot);
}
