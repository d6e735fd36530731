#include "layout/flame/heights.h"

#include "layout/flame/frame_text.h"
#include "layout/flame/frames.h"
#include "layout/flame/naming.h"
#include "layout/flame/outside_labels.h"
#include "layout/flame/ranking.h"
#include "layout/flame/roles.h"
#include "layout/flame/towers.h"

#include <math.h>

/* Equal rows stay if this much of their area has a label. */
#define MIN_LABELLED_PART 0.7
#define MAX_ROW_GROWTH 1.5

static double stack_frames(const FlameLayout *layout)
{
    for (FrameId id = 0; id < layout->frames->len; id++) {
        FlameFrame *frame = flame_frame(layout, id);
        frame->level =
            frame->parent == NO_FRAME ? 0 : frame_top(flame_frame(layout, frame->parent));
    }
    return frames_top(layout);
}

static double set_equal_rows(const FlameLayout *layout, bool cuts_names)
{
    for (FrameId id = 0; id < layout->frames->len; id++) {
        FlameFrame *frame = flame_frame(layout, id);
        text_clear(frame);
        if (frame->width > flame_ems(layout, 1) &&
            !text_set_level(layout, frame, 1, layout->style->row, false) && cuts_names)
            text_set_cut(layout, frame, 1);
        frame->height = layout->style->row;
    }
    return stack_frames(layout);
}

static bool equal_rows_suffice(const FlameLayout *layout, const GArray *candidates,
                               double max_height)
{
    for (FrameId id = 0; id < layout->frames->len; id++) {
        const FlameFrame *frame = flame_frame(layout, id);
        if ((frame->depth + 1) * layout->style->row > max_height || role_is_stripe(frame->role))
            return false;
    }
    const double height = set_equal_rows(layout, false);
    double labelled_height = 0;
    double area = 0;
    double labelled = 0;
    for (FrameId id = 0; id < layout->frames->len; id++) {
        const FlameFrame *frame = flame_frame(layout, id);
        area += frame->width;
        if (frame->place != LABEL_NONE) {
            labelled += frame->width;
            labelled_height = fmax(labelled_height, frame_top(frame));
        }
    }
    text_add_figures(layout);
    return naming_is_complete(layout, candidates) && labelled >= MIN_LABELLED_PART * area &&
           height <= max_useful_height(layout->style, labelled_height);
}

static void plan_heights(FlameLayout *layout, double max_height)
{
    g_autoptr(GArray) candidates = rank_frames(layout);
    if (layout->request->options.compacting != COMPACT_AS_NEEDED ||
        !equal_rows_suffice(layout, candidates, max_height))
        naming_plan(layout, candidates, max_height);
}

static double figure_top(const FlameLayout *layout)
{
    return fmax(frames_top(layout), outside_labels_top(layout));
}

/* Leaves the rows as they were if a label outside would lose its place. */
static void grow_rows(FlameLayout *layout, double max_height)
{
    const double factor = fmin(max_height / figure_top(layout), MAX_ROW_GROWTH);
    const double pixel = style_pixel(layout->style);
    const size_t size = layout->frames->len * sizeof(FlameFrame);
    g_autofree FlameFrame *before = g_memdup2(layout->frames->data, size);
    for (FrameId id = 0; id < layout->frames->len; id++) {
        FlameFrame *frame = flame_frame(layout, id);
        frame->height = fmax(floor(frame->height * factor / pixel) * pixel, frame->height);
    }
    stack_frames(layout);
    if (outside_labels_place(layout, max_height) > 0)
        memcpy(layout->frames->data, before, size);
}

double heights_assign(FlameLayout *layout, double max_height, bool fills)
{
    const bool is_equal = layout->request->options.compacting == COMPACT_NEVER;
    if (is_equal)
        frames_cut(layout,
                   (uint32_t)fmax((max_height - cut_mark_height(layout)) / layout->style->row, 1));
    roles_assign(layout);
    if (is_equal)
        set_equal_rows(layout, true);
    else
        plan_heights(layout, max_height);
    text_add_figures(layout);
    if (fills && figure_top(layout) > 0)
        grow_rows(layout, max_height);
    return figure_top(layout);
}
