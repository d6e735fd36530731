/* Markdown in which other people's text stays text. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Appends `text` so that it makes no markup, link or mention, and returns `out`. */
GString *markdown_append(GString *out, const char *text);
