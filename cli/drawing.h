/* The commands that draw: the charts and the report. */
#pragma once

#include "cli/outputs.h"
#include "fonts/fonts.h"

/* A --font that is not installed is a usage error. */
Fonts *drawing_open_fonts(const Settings *settings, GError **error);

/* Fills the bytes of each of `outputs` (Output). */
bool drawing_run(Settings *settings, Fonts *fonts, ChartInput input, GArray *outputs,
                 GError **error);
