/* Where results go, and in which format. */
#pragma once

#include "cli/settings.h"

typedef struct {
    const char *path; /* NULL for standard output */
    OutputFormat format;
    GString *bytes;
} Output;

/* An array of Output with no bytes yet. It fails, before any input is read, for a format that the
 * command cannot give, an output that is an input or cannot be created, and a figure for a
 * terminal. */
GArray *outputs_plan(const Settings *settings, GError **error);

/* True for standard output (NULL), a device or a pipe, which no file can be renamed over. */
bool output_is_stream(const char *path);

/* Fails with the reason in errno. NULL is standard output. */
bool output_fail(const char *path, GError **error);
