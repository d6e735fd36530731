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
    LABEL_OUTSIDE, /* level, in free space, with a line to the frame */
} LabelPlace;

typedef enum {
    ROLE_PLAIN,
    ROLE_MAIN,         /* it names one of the few branches into which the whole splits */
    ROLE_WAITING_CALL, /* the program's own call that a wait lies under */
    /* These are stripes, as a rule. */
    ROLE_SHARED,  /* one of many that nearly every stack passes through */
    ROLE_PASSAGE, /* on the way into the kernel, or from a waiting call to its wait */
    ROLE_START_UP,
    ROLE_SCHEDULER,
} FrameRole;

static inline bool role_is_stripe(FrameRole role)
{
    return role >= ROLE_SHARED;
}

typedef struct {
    bool is_needed; /* and so worth a long line */

    bool is_placed;
    double width; /* of the name, and of the figure if there is room for that too */
    double left;
    double level; /* of the text's edge that is nearer the root */
    Point anchor; /* where the line starts, with a level for y */
    bool rises;   /* from within the frame; else the line is level, from its side */
} OutsideLabel;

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

    FrameId branch; /* the first of its run of frames of about one width, from a fork to the next */
    FrameRole role;
    bool is_emphasized; /* its share is one of the first things to read */

    LabelPlace place;
    Label label;
    const char *figure;   /* its share or its change, at the right of the last line; or NULL */
    bool figure_has_line; /* the last line is the figure's alone */
    OutsideLabel outside;
    unsigned too_few_lines; /* its name is known not to fit across it in so many */
    double min_height;      /* for its label, or to be seen as a block; 0 for a stripe */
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
    double drawn_width; /* of the outermost frames together; in a flame chart, of the axis */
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

/* NULL for a root. */
static inline FlameFrame *frame_caller(const FlameLayout *layout, const FlameFrame *frame)
{
    return frame->parent == NO_FRAME ? NULL : flame_frame(layout, frame->parent);
}

static inline bool frame_is_wait(const FlameFrame *frame)
{
    return frame->symbol && kind_is_wait(frame->symbol->kind);
}

static inline Face frame_face(const FlameFrame *frame)
{
    const bool is_waiting_call = frame->role == ROLE_WAITING_CALL && frame->is_emphasized;
    return frame->is_match || frame->is_cause || is_waiting_call ? FACE_BOLD : FACE_REGULAR;
}

/* It is one of the few that the figure is about. */
static inline bool frame_leads(const FlameFrame *frame)
{
    return frame->role == ROLE_MAIN || frame->is_emphasized || frame->is_match || frame->is_cause;
}

static inline Face figure_face(const FlameFrame *frame)
{
    return frame->is_emphasized ? FACE_BOLD : FACE_REGULAR;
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

/* In ems, between a frame's edge and its text. */
#define TEXT_PADDING 0.3

/* What the dash over a cut frame takes, with the gap under it. */
static inline double cut_mark_height(const FlameLayout *layout)
{
    return 3 * layout->style->hairline;
}

/* That, or 0 for a frame that is not cut. */
static inline double frame_mark_height(const FlameLayout *layout, const FlameFrame *frame)
{
    return frame->is_cut ? cut_mark_height(layout) : 0;
}
