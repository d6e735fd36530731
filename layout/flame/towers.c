#include "layout/flame/towers.h"

#include "layout/flame/frames.h"

#include <math.h>

/* The most of the height that names must leave to the stripes of a deep tower. */
#define MAX_STRIPES_PART 0.2

/* In hairlines, of which one is the gap. */
enum { STRIPE_LINES = 3, MIN_STRIPE_LINES = 2 };

typedef struct {
    double height;         /* of those whose height is settled */
    uint32_t stripe_count; /* the others */
} Tower;

struct Towers {
    const FlameLayout *layout;
    double max_height;
    Tower *items; /* from left to right */
    uint32_t count;
    uint32_t *first; /* by FrameId: a frame is in the towers from its first to its `end`'s first */
};

/* A pale block too thin to see is in the picture only for a program that reads it. */
static bool is_visible(const FlameLayout *layout, const FlameFrame *frame)
{
    return frame->symbol || frame->width >= frames_min_width(layout->style);
}

static bool is_stripe(const FlameLayout *layout, const FlameFrame *frame)
{
    return frame->min_height == 0 && is_visible(layout, frame);
}

static bool has_visible_callee(const FlameLayout *layout, FrameId id)
{
    for (FrameId at = id + 1; at < flame_frame(layout, id)->end;
         at = flame_frame(layout, at)->end) {
        if (is_visible(layout, flame_frame(layout, at)))
            return true;
    }
    return false;
}

static void measure(Towers *towers)
{
    const FlameLayout *layout = towers->layout;
    g_autofree Tower *paths = g_new0(Tower, layout->frames->len + 1);
    towers->count = 0;
    for (FrameId id = 0; id < layout->frames->len; id++) {
        const FlameFrame *frame = flame_frame(layout, id);
        paths[id] = frame->parent == NO_FRAME ? (Tower){0} : paths[frame->parent];
        paths[id].height += frame_claim(layout, frame) + frame_mark_height(layout, frame);
        paths[id].stripe_count += is_stripe(layout, frame);
        towers->first[id] = towers->count;
        if (is_visible(layout, frame) && !has_visible_callee(layout, id))
            towers->items[towers->count++] = paths[id];
    }
    towers->first[layout->frames->len] = towers->count;
}

Towers *towers_new(const FlameLayout *layout, double max_height)
{
    const guint count = layout->frames->len + 1;
    Towers *towers = g_new(Towers, 1);
    *towers = (Towers){layout, max_height, g_new(Tower, count), 0, g_new(uint32_t, count)};
    measure(towers);
    return towers;
}

void towers_free(Towers *towers)
{
    g_free(towers->items);
    g_free(towers->first);
    g_free(towers);
}

static double min_tower_height(const Towers *towers, Tower tower)
{
    return tower.height +
           fmin(tower.stripe_count * MIN_STRIPE_LINES * towers->layout->style->hairline,
                MAX_STRIPES_PART * towers->max_height);
}

void towers_settle(Towers *towers, FrameId id, double height)
{
    const uint32_t end = towers->first[flame_frame(towers->layout, id)->end];
    for (uint32_t i = towers->first[id]; i < end; i++) {
        towers->items[i].height += height;
        towers->items[i].stripe_count--;
    }
}

double towers_spare_height(const Towers *towers, FrameId id)
{
    const uint32_t end = towers->first[flame_frame(towers->layout, id)->end];
    double tallest = 0;
    for (uint32_t i = towers->first[id]; i < end; i++) {
        const Tower others = {towers->items[i].height, towers->items[i].stripe_count - 1};
        tallest = fmax(tallest, min_tower_height(towers, others));
    }
    return towers->max_height - tallest + 1e-6;
}

static double useful_height(const Towers *towers)
{
    double named = 0;
    double needed = 0;
    for (uint32_t i = 0; i < towers->count; i++) {
        named = fmax(named, towers->items[i].height);
        needed = fmax(needed, min_tower_height(towers, towers->items[i]));
    }
    return fmin(fmax(needed, max_useful_height(towers->layout->style, named)), towers->max_height);
}

/* The stripes of each tower share what its names leave. */
static double stripe_height(Towers *towers, FrameId id, double limit)
{
    const Style *style = towers->layout->style;
    const uint32_t end = towers->first[flame_frame(towers->layout, id)->end];
    const double pixel = style_pixel(style);
    double height = STRIPE_LINES * style->hairline;
    for (uint32_t i = towers->first[id]; i < end; i++)
        height = fmin(height, (limit - towers->items[i].height) / towers->items[i].stripe_count);
    height = height > pixel ? floor(height / pixel + 1e-6) * pixel : fmax(height, 0);
    towers_settle(towers, id, height);
    return height;
}

/* A tall frame ends where a row would, if that costs little, so that the rows of neighbouring
 * towers line up. */
static double aligned_height(Towers *towers, FrameId id, double limit)
{
    const Style *style = towers->layout->style;
    const FlameFrame *frame = flame_frame(towers->layout, id);
    const double top = frame->level + frame->min_height;
    const double added = ceil(top / style->row - 1e-6) * style->row - top;
    const uint32_t first = towers->first[id];
    const uint32_t end = towers->first[frame->end];
    bool is_cheap = frame->min_height > style->row + 1e-6 && added <= 0.6 * style->row;
    for (uint32_t i = first; i < end && is_cheap; i++)
        is_cheap = min_tower_height(towers, towers->items[i]) + added <= limit;
    for (uint32_t i = first; i < end && is_cheap; i++)
        towers->items[i].height += added;
    return frame->min_height + (is_cheap ? added : 0);
}

void towers_stack(Towers *towers)
{
    measure(towers);
    const FlameLayout *layout = towers->layout;
    const double limit = useful_height(towers);
    for (FrameId id = 0; id < layout->frames->len; id++) {
        FlameFrame *frame = flame_frame(layout, id);
        frame->level =
            frame->parent == NO_FRAME ? 0 : frame_top(flame_frame(layout, frame->parent));
        frame->height = is_stripe(layout, frame) ? stripe_height(towers, id, limit)
                                                 : aligned_height(towers, id, limit);
    }
}
