/* What an SVG shows: shapes, and text as outlines. Cairo's own SVG is several times the size, and
 * its ids, which differ between versions, clash when two figures are inlined in one page. */
#pragma once

#include "render/render.h"

/* `fonts` may be NULL, which leaves the text out. */
void svg_append_picture(GString *out, const Scene *scene, Fonts *fonts);

/* `before`, and then `value` to two decimals with no idle zeros. */
void svg_append_number(GString *out, const char *before, double value);
