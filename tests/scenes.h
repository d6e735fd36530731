/* Laying out and checking scenes, with no fonts. */
#pragma once

#include "layout/figure.h"
#include "tests/support.h"

/* Every character is half an em wide. */
Style fixed_style(const char *size_name, const Theme *theme);

/* Lays out `figure`, which must work, and checks it with assert_sound_scene(). */
Scene *layout_checked(Figure figure);

/* One profile at a named size, in the default theme. */
Scene *layout_simply(const Chart *chart, const Profile *profile, const char *size_name,
                     ChartOptions options);

/* All is finite and on the page; no text is smaller than `type` or overlaps another; text has a
 * contrast of 4.5:1 with the rectangle under it; no label stands for two names. */
void assert_sound_scene(const Scene *scene, double type);

/* The first text on any page that contains `part`, or NULL. */
const TextItem *find_text(const Scene *scene, const char *part);

/* The first tooltip on any page for that name, which must exist. */
const Tooltip *tooltip_of(const Scene *scene, const char *name);

/* By more than rounding. */
bool boxes_overlap(Box a, Box b);

/* What a line of text covers. */
Box text_box(const TextItem *text);

/* The lines of the text that starts at `first`, with nothing between them. */
char *joined_lines(const Drawing *page, ItemId first);

/* All texts, each with its lines joined and a space after it. */
char *scene_text(const Scene *scene);
