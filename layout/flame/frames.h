/* The frames of a flame graph with their widths, before any has a height or a label. */
#pragma once

#include "layout/flame/flame_layout.h"

/* A layout with no frames yet. It borrows `matches`, which may be NULL. */
FlameLayout *flame_layout_new(const ChartRequest *request, const Matches *matches, bool is_icicle);
void flame_layout_free(FlameLayout *layout);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlameLayout, flame_layout_free)

/* The width under which a frame cannot be seen. */
double frames_min_width(const Style *style);

/* Whether it is as wide as one line of upright text. */
bool frame_has_room_for_text(const FlameLayout *layout, const FlameFrame *frame);

/* Of those that are no pale block; or NULL. */
FlameFrame *frames_widest_callee(const FlameLayout *layout, const FlameFrame *frame);

/* Fills `layout->frames` from the call tree. `scale` is in points for each unit of weight. */
void frames_from_tree(FlameLayout *layout, double scale);

/* Sets `end` in all frames, from their parents, and the layout's `drawn_width`. */
void frames_link(FlameLayout *layout);

/* Drops the frames at `depth` and beyond, and marks their callers. */
void frames_cut(FlameLayout *layout, uint32_t depth);

/* The highest level that frames reach. */
double frames_top(const FlameLayout *layout);
