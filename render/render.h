/* A scene as the bytes of a file. The same scene, fonts and libraries give the same bytes. */
#pragma once

#include "fonts/fonts.h"
#include "layout/scene.h"

typedef struct {
    double dpi;       /* PNG */
    bool svg_text;    /* SVG: real text in the place of outlines */
    const char *date; /* PDF: in ISO 8601, or NULL for none */
} RenderOptions;

/* Each appends to `out`, and returns NULL or the reason why it could not. SVG and PNG take the
 * first page only. */
const char *render_svg(const Scene *scene, Fonts *fonts, const RenderOptions *options,
                       GString *out);
const char *render_pdf(const Scene *scene, Fonts *fonts, const RenderOptions *options,
                       GString *out);
const char *render_png(const Scene *scene, Fonts *fonts, const RenderOptions *options,
                       GString *out);
