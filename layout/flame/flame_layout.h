/* What the steps of drawing a flame graph share. Lengths are in points. A level is a distance from
 * the root's outer edge: upwards in a flame graph, downwards in an icicle. */
#pragma once

#include "layout/common/matches.h"

typedef uint32_t FrameId;
#define NO_FRAME UINT32_MAX

typedef enum {
    LABEL_NONE,
    LABEL_INSIDE,
    LABEL_UPRIGHT,
    LABEL_AT_RIGHT, /* level, in the free space beside the frame */
    LABEL_AT_LEFT,
} LabelPlace;

typedef struct {
    const Symbol *symbol; /* NULL for the pale block that stands for thin siblings */
    NodeId node;          /* the heaviest of those that it stands for */
    uint32_t thin_count;  /* of the siblings in a pale block */
    uint32_t depth;
    FrameId parent;
    FrameId end; /* past the last of its callees, which follow it */
    double weight;
    double self;
    double x;
    double width;
    bool is_match;
    bool is_cause;  /* of a comparison */
    bool is_joined; /* it stands for numbered threads, or for several frames with no symbol */
    bool is_cut;    /* its callees are left out */

    LabelPlace place;
    Label label;
    const char *figure;   /* its share or its change, at the right of the last line; or NULL */
    bool figure_has_line; /* the last line is the figure's alone */
    double text_height;   /* the least that the label needs; 0 with none */
    double level;
    double height;
} FlameFrame;

typedef struct {
    const ChartRequest *request;
    const Style *style;
    const Profile *profile;
    const Comparison *comparison; /* or NULL */
    const Matches *matches;       /* or NULL */
    bool is_icicle;
    bool is_over_time; /* a flame chart, in which a frame is a stretch of time */

    GArray *frames;     /* FlameFrame, depth first, siblings from left to right */
    GPtrArray *symbols; /* Symbol *, made for joined frames */
    GStringChunk *strings;
    double root_y;
} FlameLayout;

static inline FlameFrame *flame_frame(const FlameLayout *layout, FrameId id)
{
    return &g_array_index(layout->frames, FlameFrame, id);
}

static inline double frame_top(const FlameFrame *frame)
{
    return frame->level + frame->height;
}

static inline Face frame_face(const FlameFrame *frame)
{
    return frame->is_match || frame->is_cause ? FACE_BOLD : FACE_REGULAR;
}

/* The part of its width that a frame spends in itself. In reversed stacks that is the whole of the
 * first frame. */
static inline double frame_own_width(const FlameLayout *layout, const FlameFrame *frame)
{
    if (!frame->symbol || frame->weight <= 0)
        return 0;
    if (layout->profile->is_reversed)
        return frame->depth == 0 ? frame->width : 0;
    return frame->width * frame->self / frame->weight;
}

static inline double flame_y(const FlameLayout *layout, double level)
{
    return layout->root_y + (layout->is_icicle ? level : -level);
}

static inline double flame_ems(const FlameLayout *layout, double ems)
{
    return ems * layout->style->font_size;
}

/* In ems: between a frame's edge and its text, and between a frame and a label beside it. */
#define TEXT_PADDING 0.3
#define SIDE_GAP 0.75

/* The left edge of a label that stands beside its frame. */
static inline double side_label_x(const FlameLayout *layout, const FlameFrame *frame)
{
    const double gap = flame_ems(layout, SIDE_GAP);
    return frame->place == LABEL_AT_RIGHT ? frame->x + frame->width + gap
                                          : frame->x - gap - frame->label.width;
}

/* What the dash over a cut frame takes, with the gap under it. */
static inline double cut_mark_height(const FlameLayout *layout)
{
    return 3 * layout->style->hairline;
}
