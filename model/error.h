/* The one error domain. A message says what is wrong and, after a semicolon, what to do. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#define FLAMEPRESS_ERROR (g_quark_from_static_string("flamepress"))

typedef enum {
    ERROR_INPUT,
    ERROR_OUTPUT,
    ERROR_USAGE,
} ErrorCode;

/* Sets `error` and returns false, so that a check can be `return fail(...)`. */
bool fail(GError **error, ErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);
