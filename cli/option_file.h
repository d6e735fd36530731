/* Reads the file of --options. */
#pragma once

#include "cli/options.h"

typedef struct {
    const Option *option;
    const char *value; /* or NULL */
    const char *path;
    size_t number; /* of its line */
} FileOption;

/* FileOption, whose values lie in `strings`. A line is an option and then its value, which runs to
 * the end of the line; only one that starts with a quote is unquoted as by a shell, so a pattern
 * keeps its backslashes. Empty lines and those that start with `#` are passed over. */
GArray *option_file_read(const char *path, GStringChunk *strings, GError **error);
