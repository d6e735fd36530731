#include "layout/flame/frame_text.h"

#include <math.h>

/* In ems. */
#define FIGURE_GAP 0.6
#define MIN_PADDING 0.12
#define MIN_CUT_LENGTH 9
#define MAX_OUTSIDE_LENGTH 16
#define MAX_UPRIGHT_LENGTH 15
/* A name that has this much room gives up some of it to the share. */
#define AMPLE_LENGTH 20

/* A figure within this part of its caller's is left out. */
#define MIN_DIFFERENCE 0.04

static double room_in(const FlameLayout *layout, const FlameFrame *frame, double padding)
{
    return frame->width - layout->style->hairline - 2 * flame_ems(layout, padding);
}

/* NULL where there is no change to speak of. */
static const char *figure_of(const FlameLayout *layout, const FlameFrame *frame)
{
    if (layout->is_over_time || (layout->comparison && !frame->symbol))
        return NULL;
    if (!layout->comparison) {
        const NumberText share = number_percent(profile_share(layout->profile, frame->weight));
        return g_string_chunk_insert_const(layout->strings, share.text);
    }
    const Change change = comparison_of_node(layout->comparison, frame->node);
    const NumberText text = comparison_change_text(layout->comparison, change);
    return change.stands_out ? g_string_chunk_insert_const(layout->strings, text.text) : NULL;
}

static double figure_width(const FlameLayout *layout, const FlameFrame *frame, const char *figure)
{
    return text_width(layout->style, figure, figure_face(frame));
}

static double figure_room(const FlameLayout *layout, const FlameFrame *frame, const char *figure)
{
    return figure ? figure_width(layout, frame, figure) + flame_ems(layout, FIGURE_GAP) : 0;
}

static bool figure_fits(const FlameLayout *layout, const FlameFrame *frame, const char *figure)
{
    return frame->label.last_width + figure_room(layout, frame, figure) <=
           room_in(layout, frame, TEXT_PADDING) + 1e-6;
}

static bool figure_fits_alone(const FlameLayout *layout, const FlameFrame *frame,
                              const char *figure)
{
    return figure && figure_width(layout, frame, figure) <= room_in(layout, frame, 0);
}

static Label whole_label(const FlameLayout *layout, const FlameFrame *frame, double width,
                         unsigned max_lines)
{
    if (frame->symbol)
        return label_whole(layout->request->labeler, frame->symbol, frame_face(frame), width,
                           max_lines);
    g_autofree char *text =
        layout->is_over_time
            ? g_strdup("short calls")
            : g_strdup_printf("%s smaller", number_grouped(frame->thin_count).text);
    const double needed = text_width(layout->style, text, FACE_REGULAR);
    return needed <= width
               ? (Label){g_string_chunk_insert_const(layout->strings, text), 1, needed, needed}
               : (Label){0};
}

void text_clear(FlameFrame *frame)
{
    frame->place = LABEL_NONE;
    frame->label = (Label){0};
    frame->figure_has_line = false;
    frame->min_height = 0;
}

static bool set_inside(const FlameLayout *layout, FlameFrame *frame, Label label)
{
    if (label.text) {
        frame->place = LABEL_INSIDE;
        frame->label = label;
        frame->figure_has_line = false;
        frame->min_height = layout->style->row + label_extra_height(layout->style, label);
    }
    return label.text != NULL;
}

bool text_set_level(const FlameLayout *layout, FlameFrame *frame, unsigned max_lines,
                    double max_height, bool needs_figure)
{
    const Style *style = layout->style;
    max_lines = (unsigned)fmin(max_lines, 1 + (max_height - style->row) / style->label_line);
    if (max_lines <= frame->too_few_lines)
        return false;
    const double room = room_in(layout, frame, TEXT_PADDING);
    const char *figure = room > flame_ems(layout, 1.5) ? figure_of(layout, frame) : NULL;
    const double shared = room - figure_room(layout, frame, figure);
    Label label = {0};
    if (figure && (needs_figure || layout->comparison || shared >= flame_ems(layout, AMPLE_LENGTH)))
        label = whole_label(layout, frame, shared, 1);
    label = label.text ? label : whole_label(layout, frame, room, max_lines);
    /* Little space around a name is better than a further line, or than none. */
    if (label.line_count != 1) {
        const Label tight =
            whole_label(layout, frame, room_in(layout, frame, MIN_PADDING), max_lines);
        label = tight.text && (!label.text || tight.line_count < label.line_count) ? tight : label;
    }
    if (!set_inside(layout, frame, label)) {
        frame->too_few_lines = max_lines;
        return false;
    }
    frame->figure_has_line = needs_figure && figure_fits_alone(layout, frame, figure) &&
                             !figure_fits(layout, frame, figure) &&
                             frame->min_height + style->label_line <= max_height;
    frame->min_height += frame->figure_has_line ? style->label_line : 0;
    return true;
}

bool text_set_upright(const FlameLayout *layout, FlameFrame *frame, double max_height,
                      bool needs_figure)
{
    const Style *style = layout->style;
    const bool has_figure =
        needs_figure && figure_fits_alone(layout, frame, figure_of(layout, frame));
    const double lines = floor(room_in(layout, frame, 0) / style->label_line);
    const double margins = 2 * flame_ems(layout, TEXT_PADDING) + style->hairline +
                           (has_figure ? style->label_line : 0);
    const double max_length = fmin(max_height - margins, flame_ems(layout, MAX_UPRIGHT_LENGTH));
    if (lines < 1 || !whole_label(layout, frame, max_length, (unsigned)fmin(lines, 3)).text)
        return false;
    Label label = {0};
    for (int ems = 4; !label.text; ems++)
        label = whole_label(layout, frame, fmin(flame_ems(layout, ems), max_length),
                            (unsigned)fmin(lines, 3));
    frame->place = LABEL_UPRIGHT;
    frame->label = label;
    frame->figure_has_line = has_figure;
    frame->min_height = fmax(style_snap(style, label.width + margins), style->row);
    return true;
}

bool text_set_outside(const FlameLayout *layout, FlameFrame *frame, bool is_needed)
{
    const Style *style = layout->style;
    Label label = {0};
    for (int ems = MAX_OUTSIDE_LENGTH / 2; ems <= MAX_OUTSIDE_LENGTH && !label.text; ems += 2)
        label = whole_label(layout, frame, flame_ems(layout, ems), 1);
    if (!set_inside(layout, frame, label))
        return false;
    frame->place = LABEL_OUTSIDE;
    frame->outside = (OutsideLabel){.is_needed = is_needed};
    /* One that may be dropped must not leave a block behind. */
    const bool is_stripe = frame->role == ROLE_SCHEDULER || !is_needed;
    frame->min_height = style_snap(style, style->row * (frame_leads(frame) ? 1
                                                        : is_stripe        ? 0.3
                                                                           : 0.6));
    return true;
}

bool text_set_cut(const FlameLayout *layout, FlameFrame *frame, unsigned max_lines)
{
    const double room = room_in(layout, frame, TEXT_PADDING);
    if (!frame->symbol || room * max_lines < flame_ems(layout, MIN_CUT_LENGTH) ||
        room < flame_ems(layout, MIN_CUT_LENGTH) / 2)
        return false;
    return set_inside(
        layout, frame,
        label_wrapped(layout->request->labeler, frame->symbol, frame_face(frame), room, max_lines));
}

/* What the figure of a frame counts. */
static double figure_value(const FlameLayout *layout, const FlameFrame *frame)
{
    return layout->comparison ? comparison_of_node(layout->comparison, frame->node).percent
                              : frame->weight;
}

void text_add_figures(const FlameLayout *layout)
{
    /* By FrameId, the value of the last figure on the way from the root. */
    g_autofree double *shown = g_new0(double, layout->frames->len + 1);
    for (FrameId id = 0; id < layout->frames->len; id++) {
        FlameFrame *frame = flame_frame(layout, id);
        const bool is_bare_wait = frame->place == LABEL_NONE && frame_is_wait(frame) &&
                                  frame->height >= layout->style->row &&
                                  !layout->style->theme->is_grey;
        const char *figure =
            frame->place != LABEL_NONE || is_bare_wait ? figure_of(layout, frame) : NULL;
        shown[id] = frame->parent == NO_FRAME ? 0 : shown[frame->parent];
        frame->figure = NULL;
        if (!figure)
            continue;
        const double value = figure_value(layout, frame);
        const bool differs = fabs(value - shown[id]) > MIN_DIFFERENCE * fabs(value) ||
                             frame_face(frame) == FACE_BOLD || frame->is_emphasized ||
                             frame_own_width(layout, frame) > frame->width / 2;
        if (frame->figure_has_line || frame->place == LABEL_OUTSIDE ||
            (is_bare_wait && figure_fits_alone(layout, frame, figure)) ||
            (frame->place == LABEL_INSIDE && differs && figure_fits(layout, frame, figure))) {
            frame->figure = figure;
            shown[id] = value;
        }
    }
}
