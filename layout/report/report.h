/* One document of several pages with all that the inputs support. */
#pragma once

#include "layout/figure.h"

/* `figure->chart` is not used. `options` are those of the command line, for the last section. */
Scene *report_layout(const Figure *figure, const char *options, GError **error);
